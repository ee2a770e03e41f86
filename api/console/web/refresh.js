// Keeps the displayed page up to date.

import { Refusal } from './api.js';
import { find, patch } from './dom.js';
import { empty } from './parts/layout.js';

// A server that has hung keeps its connections open, so no request fails.
const SILENCE_MS = 10_000;

const changes = new EventTarget();

/** Makes everything that polls refresh at once. */
export const refresh = () => changes.dispatchEvent(new Event('change'));

document.addEventListener('visibilitychange', refresh);

/**
 * Draws at once and then repeatedly, until the view's signal aborts. If the server refuses,
 * its error replaces the view. If it does not answer, the last drawing stays.
 * @param {View} view @param {() => Promise<Child>} draw
 */
export async function poll({ root, signal }, draw, intervalMs = 1000) {
  while (!signal.aborted) {
    const round = new AbortController();
    const woken = new Promise((wake) => changes.addEventListener('change', wake, { signal: round.signal }));
    const silence = setTimeout(() => signal.aborted || showOutage(), SILENCE_MS);
    try {
      const drawn = await draw();
      if (!signal.aborted) patch(root, drawn);
      find('#outage').hidden = true;
    } catch (error) {
      if (!signal.aborted) showFailure(root, error);
    }
    clearTimeout(silence);
    await Promise.race([woken, new Promise((wake) => setTimeout(wake, intervalMs))]);
    round.abort();
  }
}

/** @param {HTMLElement} root @param {unknown} error */
export function showFailure(root, error) {
  if (error instanceof Refusal) {
    patch(root, error.status === 404
      ? empty('This is no longer here', 'It was deleted, or it ended with its agent’s session.')
      : empty('This cannot be shown', error.message));
    return;
  }
  showOutage();
  console.warn(error);
}

function showOutage() {
  find('#outage').hidden = false;
}
