// An agent's tab as a picture, which passes on the owner's mouse and keyboard while they have the browser.

import { path, send } from '../api.js';
import { h } from '../dom.js';
import { toast } from './actions.js';

const MOUSE_FIELDS = ['type', 'button', 'buttons', 'detail', 'altKey', 'ctrlKey', 'metaKey', 'shiftKey'];
const KEY_FIELDS = ['type', 'key', 'code', 'keyCode', 'altKey', 'ctrlKey', 'metaKey', 'shiftKey'];
const PIXELS_PER_WHEEL_UNIT = [1, 16, 800]; // by deltaMode: pixels, lines, pages
const EVENTS_PER_REQUEST = 200;

/** @param {any} event @param {string[]} fields */
const copy = (event, fields) => Object.fromEntries(fields.map((name) => [name, event[name]]));

/** Input by agent. It outlives the agent's page. @type {Map<string, { waiting: Record<string, unknown>[], sending?: Promise<void>, lost?: boolean }>} */
const queues = new Map();

/** Sends events in order, one request at a time. @param {string} agent */
function inputQueue(agent) {
  const queue = queues.get(agent) ?? { waiting: [] };
  queues.set(agent, queue);
  const { waiting } = queue;
  async function drain() {
    while (waiting.length) {
      const events = waiting.splice(0, EVENTS_PER_REQUEST);
      await send('POST', path`agents/${agent}/input`, { events }).catch((error) => {
        // The rest of a password is never sent without its beginning.
        if ([...events, ...waiting.splice(0)].every(({ type }) => type === 'mousemove' || type === 'keyup')) return;
        queue.lost = true;
        toast(`Your input did not arrive. ${error.message}`, 'bad');
      });
    }
    queue.sending = undefined;
  }
  return (/** @type {Record<string, unknown>} */ event) => {
    if (event.type === 'mousemove' && waiting.at(-1)?.type === 'mousemove') waiting.pop();
    waiting.push(event);
    queue.sending ??= drain();
  };
}

/** Resolves when all of the owner's input has arrived. It rejects, once, if some was lost. @param {string} agent */
export async function inputSettled(agent) {
  const queue = queues.get(agent);
  await queue?.sending;
  if (!queue?.lost) return;
  queue.lost = false;
  throw new Error('Some of your input did not arrive. Check the page, then try again.');
}

/** @param {string} agent @param {AbortSignal} signal */
export function liveScreen(agent, signal) {
  const enqueue = inputQueue(agent);
  const picture = h('img', { alt: 'The agent’s tab', draggable: 'false' });
  // A real text field, since only one gets pastes, input methods and a phone's keyboard.
  const keys = /** @type {HTMLInputElement} */ (h('input', {
    type: 'text', disabled: true, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false',
    'aria-label': 'Keyboard for the agent’s tab. Press Escape twice to leave.',
  }));
  const element = h('div.screen', { hidden: true }, picture, keys);
  let size = { width: 1, height: 1 };
  let pressing = false;
  let lastKey = '';

  /** @param {MouseEvent} event */
  function sendPointer(event, more = {}) {
    if (keys.disabled) return;
    event.preventDefault();
    const box = picture.getBoundingClientRect();
    const x = ((event.clientX - box.left) * size.width) / box.width;
    const y = ((event.clientY - box.top) * size.height) / box.height;
    enqueue({ ...copy(event, MOUSE_FIELDS), x, y, ...more });
  }

  /** @param {KeyboardEvent} event */
  function sendKey(event) {
    const pastes = ((event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === 'v') || (event.shiftKey && event.key === 'Insert');
    if (pastes || event.isComposing || ['Dead', 'Process', 'Unidentified'].includes(event.key)) return; // these arrive as text
    event.preventDefault();
    if (event.type === 'keydown') {
      const leaves = event.key === 'Escape' && lastKey === 'Escape';
      lastKey = leaves ? '' : event.key;
      if (leaves) return element.closest('main')?.focus({ preventScroll: true });
    }
    enqueue(copy(event, KEY_FIELDS));
  }

  /** @param {Event} event */
  function sendText(event) {
    if ((event instanceof InputEvent && event.isComposing) || !keys.value) return;
    enqueue({ type: 'paste', text: keys.value });
    keys.value = '';
  }

  picture.addEventListener('mousedown', (event) => {
    pressing = true;
    keys.focus({ preventScroll: true });
    sendPointer(event);
  });
  // A drag may leave the picture before it ends.
  addEventListener('mousemove', (event) => (pressing || event.target === picture) && sendPointer(event), { signal });
  addEventListener('mouseup', (event) => {
    if (pressing) sendPointer(event);
    pressing = false;
  }, { signal });
  picture.addEventListener('wheel', (event) => {
    const unit = PIXELS_PER_WHEEL_UNIT[event.deltaMode];
    sendPointer(event, { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  }, { passive: false });
  picture.addEventListener('contextmenu', (event) => keys.disabled || event.preventDefault());
  keys.addEventListener('keydown', sendKey);
  keys.addEventListener('keyup', sendKey);
  keys.addEventListener('input', sendText);
  keys.addEventListener('compositionend', sendText);

  return {
    element,
    /** @param {Frame} frame */
    draw(frame) {
      size = frame;
      picture.setAttribute('src', `data:image/jpeg;base64,${frame.jpeg}`);
    },
    /** @param {Agent} state */
    follow(state) {
      element.hidden = !state.tabs.length;
      keys.disabled = !state.taken_over || Boolean(state.dialog);
      element.classList.toggle('driven', state.taken_over);
    },
  };
}
