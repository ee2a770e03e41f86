// An agent's tab as a picture, which passes on the owner's mouse and keyboard while they have the browser.

import { h } from '../dom.js';
import { enqueue } from './input.js';
import { keyboard } from './keyboard.js';

const MOUSE_FIELDS = ['button', 'buttons', 'detail', 'altKey', 'ctrlKey', 'metaKey', 'shiftKey'];
const PIXELS_PER_WHEEL_UNIT = [1, 16, 800]; // by deltaMode: pixels, lines, pages
const TAP_PIXELS = 8; // a finger that moves less than this is tapping

/** @param {string} agent @param {AbortSignal} signal */
export function liveScreen(agent, signal) {
  const picture = h('img', { alt: 'The agent’s tab', draggable: 'false' });
  const { form, keys, takeFocus } = keyboard(agent);
  const element = h('div.screen', { hidden: true }, picture, form);
  let size = { width: 1, height: 1 };
  let pressing = false;
  /** Where a finger came down, and how far it has scrolled. @type {{ from: Point, last: Point, scrolls: boolean } | null} */
  let swipe = null;

  /** The point of the agent's page under a pointer. @param {MouseEvent} event @returns {Point} */
  function pointOf(event) {
    const box = picture.getBoundingClientRect();
    return { x: ((event.clientX - box.left) * size.width) / box.width, y: ((event.clientY - box.top) * size.height) / box.height };
  }

  /** @param {any} event */
  function sendPointer(event, more = {}) {
    if (keys.disabled) return;
    event.preventDefault();
    enqueue(agent, { type: event.type, ...Object.fromEntries(MOUSE_FIELDS.map((name) => [name, event[name]])), ...pointOf(event), ...more });
  }

  /** A swipe scrolls what is under its start. A tap needs nothing, since the browser repeats it as mouse events. @param {PointerEvent} event */
  function followSwipe(event) {
    if (!swipe || !event.isPrimary || keys.disabled) return;
    const at = pointOf(event);
    const [deltaX, deltaY] = [swipe.last.x - at.x, swipe.last.y - at.y];
    swipe.scrolls ||= Math.hypot(deltaX, deltaY) > (TAP_PIXELS * size.width) / picture.clientWidth;
    if (!swipe.scrolls) return;
    swipe.last = at;
    enqueue(agent, { type: 'wheel', ...swipe.from, deltaX, deltaY });
  }

  picture.addEventListener('pointerdown', (event) => {
    swipe = event.pointerType !== 'mouse' && event.isPrimary ? { from: pointOf(event), last: pointOf(event), scrolls: false } : null;
  });
  picture.addEventListener('pointermove', followSwipe);
  // Otherwise the browser counts the swipe as a fling, and takes the next tap for stopping it.
  picture.addEventListener('touchmove', (event) => swipe?.scrolls && event.cancelable && event.preventDefault(), { passive: false });
  for (const type of ['pointerup', 'pointercancel']) picture.addEventListener(type, () => { swipe = null; });
  picture.addEventListener('mousedown', (event) => {
    pressing = true;
    takeFocus();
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
      keys.disabled = !state.taken_over || Boolean(state.dialog ?? state.challenge);
      element.classList.toggle('driven', state.taken_over);
    },
  };
}
