// How a page has changed, for a monitor's changes and a refresh's rows.

import { badge } from './layout.js';

/** @type {Record<string, [text: string, tone?: string]>} */
const KINDS = { new: ['New', 'good'], changed: ['Changed', 'busy'], same: ['Same'], removed: ['Removed', 'bad'] };

/** @param {string} change */
export const changeBadge = (change) => badge(...KINDS[change]);
