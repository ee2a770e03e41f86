// Shows a desktop notification for a waiting request while the console is not in view.

import { button, toast } from './actions.js';

const permission = () => (isSecureContext && 'Notification' in window ? Notification.permission : 'denied');

/** @type {Notification | undefined} */
let shown;

export const notifyButton = () => permission() === 'default' && button('Notify me on this desktop', async () => {
  if (await Notification.requestPermission() === 'granted') toast('You will be told of requests while this tab is in the background.');
});

/** One notification stands for all requests, so that an agent cannot flood the desktop. @param {string} text none of an agent's own words */
export function notify(text) {
  if (shown || document.hasFocus() || permission() !== 'granted') return;
  try {
    shown = new Notification('Swarmtab is waiting for you', { body: text, icon: 'icon.svg' });
    shown.onclick = () => window.focus();
  } catch {
    // Phones allow notifications only from a service worker. The approvals band and the title still show the request.
  }
}

export function withdrawNotification() {
  shown?.close();
  shown = undefined;
}

addEventListener('focus', withdrawNotification);
