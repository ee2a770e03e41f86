// The query of the address's fragment, which holds a page's filters and position through a reload.

import { refresh } from './refresh.js';

export const query = () => new URLSearchParams(location.hash.split('?')[1]);

/** Changes the query without leaving the page. An empty value removes its name. @param {Record<string, string | number>} changes */
export function setQuery(changes) {
  const changed = query();
  for (const [name, value] of Object.entries(changes)) {
    if (value === '') changed.delete(name);
    else changed.set(name, String(value));
  }
  history.replaceState(null, '', location.hash.split('?')[0] + (changed.size ? `?${changed}` : ''));
  refresh();
}

/** Where the page's list starts, as an offset. The address counts from 1. */
export function position() {
  const from = Number(query().get('from'));
  return Number.isInteger(from) && from > 0 && from < 2 ** 31 ? from - 1 : 0;
}

/** @param {number} offset */
export const setPosition = (offset) => setQuery({ from: offset > 0 ? offset + 1 : '' });
