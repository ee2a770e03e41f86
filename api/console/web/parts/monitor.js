// What the list of monitors and a monitor's own page both show.

import { badge } from './layout.js';

/** @param {Monitor} monitor */
export function monitorBadge({ state }) {
  if (state === 'cancelled') return badge('Cancelled');
  return state === 'active' ? badge('Watching', 'good') : badge('Failed', 'bad');
}
