// The unseen field that takes the owner's keys for an agent's tab. Only a real text field gets pastes, input methods
// and a phone's keyboard.

import { h } from '../dom.js';
import { enqueue } from './input.js';

const KEY_FIELDS = ['key', 'code', 'keyCode', 'altKey', 'ctrlKey', 'metaKey', 'shiftKey'];
// A phone's Backspace shows only as a change to the text, so the field always holds this character for it to delete.
const FILLER = '\u200b';

/** @param {string} agent */
export function keyboard(agent) {
  const keys = /** @type {HTMLInputElement} */ (h('input', {
    type: 'text', value: FILLER, disabled: true, autocomplete: 'off', autocapitalize: 'off', autocorrect: 'off', spellcheck: 'false', enterkeyhint: 'go',
    'aria-label': 'Keyboard for the agent’s tab. Press Escape twice to leave.',
  }));
  /** The characters of the field that the page has been sent. @type {string[]} */
  let sent = [];
  let lastKey = '';

  /** @param {string} key @param {number} keyCode */
  function press(key, keyCode) {
    for (const type of ['keydown', 'keyup']) enqueue(agent, { type, key, code: key, keyCode });
  }

  /** @param {KeyboardEvent} event */
  function sendKey(event) {
    const pastes = ((event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === 'v') || (event.shiftKey && event.key === 'Insert');
    if (pastes || event.isComposing || event.keyCode === 229 || ['Dead', 'Process', 'Unidentified'].includes(event.key)) return; // these arrive as text
    event.preventDefault();
    if (event.type === 'keydown') {
      const leaves = event.key === 'Escape' && lastKey === 'Escape';
      lastKey = leaves ? '' : event.key;
      if (leaves) return keys.closest('main')?.focus({ preventScroll: true });
    }
    enqueue(agent, { type: event.type, ...Object.fromEntries(KEY_FIELDS.map((name) => [name, Reflect.get(event, name)])) });
  }

  /** Sends the Backspaces and the text that bring the page's field level with this one. @param {Event} event */
  function sendText(event) {
    const edit = event instanceof InputEvent ? event : null;
    // A phone composes every word, so the page follows each letter. Elsewhere it gets only the result.
    if (edit?.isComposing && !matchMedia('(any-pointer: coarse)').matches) return;
    const text = [...keys.value.replace(FILLER, '')];
    const differs = sent.findIndex((character, i) => character !== text[i]);
    const kept = differs < 0 ? sent.length : differs;
    const fillerDeleted = edit?.inputType.startsWith('delete') && !sent.length && !keys.value;
    for (let left = sent.length - kept + (fillerDeleted ? 1 : 0); left > 0; left--) press('Backspace', 8);
    if (text.length > kept) enqueue(agent, { type: 'paste', text: text.slice(kept).join('') });
    sent = text;
    if (edit?.isComposing) return;
    sent = [];
    keys.value = FILLER;
  }

  keys.addEventListener('keydown', sendKey);
  keys.addEventListener('keyup', sendKey);
  keys.addEventListener('input', sendText);
  keys.addEventListener('compositionend', sendText);
  // A phone's Go key may come with no key code, but it always submits the field's form.
  const form = h('form', {
    onsubmit(event) {
      event.preventDefault();
      press('Enter', 13);
    },
  }, keys);

  /** Ends a word that is being composed, which belongs to the field that the owner is leaving. */
  function takeFocus() {
    if (keys.value !== FILLER) keys.blur();
    sent = [];
    keys.value = FILLER;
    keys.focus({ preventScroll: true });
    keys.setSelectionRange(FILLER.length, FILLER.length);
  }

  return { form, keys, takeFocus };
}
