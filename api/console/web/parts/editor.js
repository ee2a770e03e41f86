// A form over stored values. It follows the server until the owner edits, sends only what they edited, and never
// overwrites a change that they have not seen.

import { Refusal } from '../api.js';
import { h, patch } from '../dom.js';
import { LABELS } from '../labels.js';
import { button, form, toast } from './actions.js';

/**
 * The fields of one value that has a version of its own. read gives what to send for it, and describe says what is stored.
 * @template T
 * @typedef {{ name: string, draw: (stored: T) => Child, read: (fields: FormData, drawn: T) => unknown, describe: (stored: T) => string }} Part
 */

/**
 * The form stays hidden until show has given it what is stored.
 * @template {{ versions: Record<string, string> }} T
 * @param {{ load: () => Promise<T>, save: (edit: object) => Promise<T>, saved: string }} source
 * @param {Part<T>[]} parts @param {(...fields: HTMLElement[]) => Child} layout @param {Props} [saveProps]
 */
export function editor({ load, save, saved }, parts, layout, saveProps = {}) {
  const slots = parts.map((part) => ({ ...part, element: h('div.part'), drawn: /** @type {T | null} */ (null), untouched: '', version: '' }));
  const conflict = h('div', { role: 'alert' });
  const element = /** @type {HTMLFormElement} */ (form({ class: 'stack', hidden: true }, submit,
    layout(...slots.map((slot) => slot.element)), conflict, h('div.actions', {}, h('button', saveProps, 'Save'))));
  // The form starts nothing while it saves, so a press of Save in that time is acted on afterwards.
  let pressed = false;
  element.addEventListener('submit', () => { pressed = true; }, { capture: true });

  /** @typedef {typeof slots[number]} Slot */
  /** @param {Slot} slot */
  const valueOf = (slot) => slot.drawn && slot.read(new FormData(element), slot.drawn);
  /** @param {Slot} slot */
  const isEdited = (slot) => slot.drawn !== null && JSON.stringify(valueOf(slot)) !== slot.untouched;

  /** @param {Slot} slot @param {T} stored */
  function redraw(slot, stored) {
    const focused = slot.element.querySelector(':focus')?.getAttribute('name');
    slot.element.replaceChildren();
    patch(slot.element, slot.draw(stored));
    Object.assign(slot, { drawn: stored, version: stored.versions[slot.name] });
    slot.untouched = JSON.stringify(valueOf(slot));
    if (focused) /** @type {HTMLElement | null} */ (slot.element.querySelector(`[name=${focused}]`))?.focus();
  }

  /** @param {T} stored */
  function show(stored) {
    for (const slot of slots) if (slot.version !== stored.versions[slot.name] && !isEdited(slot)) redraw(slot, stored);
    element.hidden = false;
  }

  /** @returns {Promise<void>} */
  async function submit() {
    pressed = false;
    const edited = slots.filter(isEdited);
    patch(conflict);
    if (!edited.length) return toast('Nothing has changed.');
    const edit = Object.fromEntries(edited.map((slot) => [slot.name, valueOf(slot)]));
    try {
      const stored = await save({ ...edit, if_versions: Object.fromEntries(edited.map(({ name, version }) => [name, version])) });
      for (const slot of edited) {
        const sent = JSON.stringify(edit[slot.name]);
        if (JSON.stringify(valueOf(slot)) === sent) redraw(slot, stored);
        else Object.assign(slot, { untouched: sent, version: stored.versions[slot.name] }); // the owner has typed on
      }
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'stale')) throw error;
      return offerChoice(edited, await load());
    }
    return pressed && slots.some(isEdited) ? submit() : toast(saved);
  }

  /** @param {Slot[]} edited @param {T} stored */
  function offerChoice(edited, stored) {
    const changed = edited.filter(({ name, version }) => version !== stored.versions[name]);
    patch(conflict, h('div.notice.warn.stack', {},
      h('p', {}, h('strong', {}, 'Nothing was saved. '), 'This was changed elsewhere while you were editing, and is now:'),
      h('ul', {}, changed.map(({ name, describe }) => h('li', {}, `${LABELS.get(name)}: ${describe(stored)}`))),
      h('div.actions', {},
        button('Save mine instead', () => {
          for (const slot of changed) slot.version = stored.versions[slot.name];
          return element.reportValidity() && submit();
        }),
        button('Keep that', () => {
          for (const slot of changed) redraw(slot, stored);
          patch(conflict);
        }))));
    conflict.scrollIntoView({ block: 'nearest' });
  }

  return { element, show };
}

/** The text of a named field. @param {FormData} fields @param {string} name */
export const textOf = (fields, name) => String(fields.get(name) ?? '');
