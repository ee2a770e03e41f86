// One row in full, beside the page that it was read from.

import { query } from '../address.js';
import { get, path, Refusal } from '../api.js';
import { h } from '../dom.js';
import { count, shortURL } from '../format.js';
import { card, heading, notice, outsideLink } from '../parts/layout.js';
import { pageResult } from '../parts/result.js';
import { rowAddress } from '../parts/rows.js';
import { poll } from '../refresh.js';
import { teachingDesk } from '../teach/desk.js';

/** The address of the job's page that was left last, with its filter and position. */
let lastList = '';
addEventListener('hashchange', ({ oldURL }) => {
  const { hash } = new URL(oldURL);
  if (/^#\/jobs\/[^/?]+(\?|$)/.test(hash)) lastList = hash;
});

/** @param {View} view @param {string} id @param {number} number counted from 1 */
export async function rowPage({ root, signal }, id, number) {
  const route = path`jobs/${id}`;
  const outline = get(`${route}/outline`).catch((error) => (error instanceof Refusal ? {} : Promise.reject(error))); // a row outlasts damage to its job's arguments
  /** @type {[Job, Partial<Outline>, { row: Row, page?: KeptPage, note?: string }]} */
  const [job, { fields }, { row, page, note }] = await Promise.all([get(route), outline, get(`${route}/rows/${number - 1}`)]);
  const top = h('div.stack');
  root.append(top);
  root.classList.toggle('broad', Boolean(page));
  const follow = page && teachingDesk({ root, signal }, job, row.index, page);
  root.append(card(page ? 'The row as it is stored' : 'Result', {}, pageResult(row, fields)));

  await poll({ root: top, signal }, async () => {
    /** @type {Job} */
    const now = await get(route);
    follow?.(now);
    /** @param {string} label @param {number} to */
    const step = (label, to) => now.first_offset < to && to <= now.row_count && h('a.button', { key: label, href: rowAddress(id, to - 1, query().get('field') ?? '') }, label);
    return [
      heading(h('span.clip', { title: row.url }, row.title || shortURL(row.url)), {
        parent: [shortURL(job.url) || 'Job', lastList.startsWith(`#/${route}?`) ? lastList : `#/${route}`],
        about: [`Row ${count(number)} of ${count(now.row_count)} · `, outsideLink(row.url, shortURL(row.url))],
        actions: [step('Previous', number - 1), step('Next', number + 1)],
      }),
      note && notice('info', note),
    ];
  });
}
