// Buttons and forms that call the server, and what they tell the owner afterwards.

import { find, h } from '../dom.js';
import { refresh } from '../refresh.js';

const TOAST_MS = { good: 3000, bad: 12_000 };

// Some phones do not count taps, so a tap this soon after another and this near it is also a double click.
const DOUBLE_TAP = { ms: 400, px: 16 };

/** The last press that counted, if it was on a control. @type {MouseEvent | null} */
let firstPress = null;
let repeating = false;
let byMouse = true;

/**
 * Drops the rest of a double click on a control, since by then the opposite action or another row's may be under the pointer.
 * Only a pager's buttons may be pressed in quick succession.
 * @param {MouseEvent} event
 */
function dropRepeatedPress(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.type === 'mousedown') {
    repeating = firstPress !== null && (event.detail > 1 || (!byMouse && closeTo(firstPress, event))) && !(target === firstPress.target && target.closest('.pager'));
    if (!repeating) firstPress = target.closest('button, a, summary, .button, #toasts') && event;
  }
  if (!repeating || (event.type === 'click' && event.detail === 0)) return; // a key's click has no count
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} first @param {MouseEvent} second */
const closeTo = (first, second) => second.timeStamp - first.timeStamp < DOUBLE_TAP.ms && Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP.px;

addEventListener('pointerdown', ({ pointerType }) => { byMouse = pointerType === 'mouse'; }, { capture: true });
for (const type of /** @type {const} */ (['mousedown', 'mouseup', 'click', 'dblclick'])) addEventListener(type, dropRepeatedPress, { capture: true });

/** @param {string} message @param {'good' | 'bad'} [tone] */
export function toast(message, tone = 'good') {
  const shown = h('p', { class: tone, onclick: () => shown.remove() }, message);
  find('#toasts').replaceChildren(shown);
  setTimeout(() => shown.remove(), TOAST_MS[tone]);
}

/** Runs act, and shows any failure. While it runs, control is busy and starts nothing more. @param {() => unknown} act @param {Element} [control] */
export async function attempt(act, control) {
  if (control?.ariaBusy) return;
  if (control) control.ariaBusy = 'true';
  try {
    await act();
  } catch (error) {
    toast(error instanceof Error ? error.message : String(error), 'bad');
  }
  if (control) control.ariaBusy = null;
  refresh();
}

/** @param {string} label @param {() => unknown} act @param {Props} [props] */
export const button = (label, act, props) => h('button', { type: 'button', key: label, ...props, onclick: (event) => attempt(act, event.currentTarget) }, label);

/** A button for what cannot be undone, which asks first. @param {string} label @param {string} consequence @param {() => unknown} act @param {Props} [props] */
export const riskyButton = (label, consequence, act, props) => button(label, async () => (await confirmed(label, consequence)) && act(), { class: 'danger', ...props });

/** @param {string} label @param {string} consequence */
const confirmed = async (label, consequence) => 'yes' === await modal({ 'aria-label': label },
  h('h2', {}, `${label}?`),
  h('p.about', {}, consequence),
  h('form.actions', { method: 'dialog' },
    h('button', { autofocus: true }, 'Go back'),
    h('button.danger.primary', { value: 'yes' }, label)));

/** Shows a dialog, and gives the value of the button that closed it. @param {Props} props @param {...Child} content @returns {Promise<string>} */
export function modal(props, ...content) {
  const dialog = /** @type {HTMLDialogElement} */ (h('dialog', props, h('div.stack', {}, content)));
  find('main').append(dialog); // so it is removed with its page
  dialog.showModal();
  return new Promise((answer) => dialog.addEventListener('close', () => {
    dialog.remove();
    answer(dialog.returnValue);
  }));
}

/**
 * submit gets the text of each named field, and the name of the button that was pressed as "pressed".
 * @param {Props} props @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} submit @param {...Child} content
 */
export const form = (props, submit, ...content) => h('form', {
  autocomplete: 'off', ...props,
  onsubmit(event) {
    event.preventDefault();
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(event.target, event.submitter)));
    attempt(() => submit(values, event.target), event.submitter ?? event.target);
  },
}, content);

/** @param {string} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) => h('label.field', {}, h('span', {}, label), control, hint && h('small', {}, hint));

/** @param {string} name @param {[value: string, label: string][]} options @param {string} [chosen] */
export const select = (name, options, chosen) => h('select', { name }, options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));
