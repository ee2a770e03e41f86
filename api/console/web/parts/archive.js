// Dropping kept pages, from their list or from a job's page.

import { path, send } from '../api.js';
import { plural } from '../format.js';
import { riskyButton, toast } from './actions.js';

/** @param {string} route */
async function drop(route) {
  const { dropped } = await send('DELETE', route);
  toast(`Dropped ${plural(dropped, 'page')}.`);
}

const AFTERWARDS = 'Rows and changes stay. A reextract, refresh or check then downloads the pages again.';

/** @param {string} id A job's or a monitor's. */
export const dropButton = (id) => riskyButton('Drop pages', `The kept pages of ${id} are deleted. ${AFTERWARDS}`, () => drop(path`archive/${id}`));

export const dropAllButton = () => riskyButton('Drop all pages', `The kept pages of every job and monitor are deleted. ${AFTERWARDS}`, () => drop('archive'));
