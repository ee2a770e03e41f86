// One row in full.

import { get, path } from '../api.js';
import { shortURL } from '../format.js';
import { card, heading } from '../parts/layout.js';
import { pageResult } from '../parts/rows.js';

/** @param {View} view @param {string} id @param {number} number counted from 1 */
export async function rowPage({ root }, id, number) {
  /** @type {{ rows: Row[] }} */
  const { rows: [row] } = await get(path`jobs/${id}/rows?offset=${number - 1}&limit=1`);
  root.append(heading(shortURL(row.url), { parent: ['Job', path`#/jobs/${id}`] }), card(`Row ${number}`, {}, pageResult(row)));
}
