// A job's rows: those that the address chooses, with the ways to choose others and to save them.

import { position, query, setPosition, setQuery } from '../address.js';
import { get, path } from '../api.js';
import { h } from '../dom.js';
import { count, plural } from '../format.js';
import { remembering } from '../remember.js';
import { downloads, listChoice } from './downloads.js';
import { currentFilter, filterBar, rowsLink } from './filter.js';
import { isActive } from './job.js';
import { card, empty, lastWindow, pager } from './layout.js';
import { rowTable } from './rows.js';

const ROWS_PER_PAGE = 25;

/** @typedef {{ rows: Row[], offset: number, first: number, total: number, filtered: boolean }} Shown */

/** Returns a loader of the rows to show. A position past the end gives the last of them. @param {string} id */
export function rowLoader(id) {
  /** @type {ReturnType<typeof remembering<{ rows: Row[], matched?: number }>>} */
  const recall = remembering();
  /** @param {Job} job @param {number} wanted @returns {Promise<Shown>} */
  return async function load(job, wanted = position()) {
    const filter = new URLSearchParams(currentFilter());
    const filtered = filter.size > 0;
    const first = filtered ? 0 : job.first_offset;
    const offset = Math.max(first, Math.min(wanted, job.row_count));
    const route = `${path`jobs/${id}/rows?offset=${offset}&limit=${ROWS_PER_PAGE}`}&${filter}`;
    // A row never changes, so only new or released rows can change the answer.
    const version = `${job.first_offset} ${filtered ? job.row_count : Math.min(job.row_count, offset + ROWS_PER_PAGE)}`;
    const { rows, matched: total = job.row_count } = await recall(route, version, !filtered || !isActive(job), () => get(route));
    if (rows.length || offset === first || offset < total) return { rows, offset, first, total, filtered };
    const last = lastWindow(first, total, ROWS_PER_PAGE);
    setPosition(last);
    return load(job, last);
  };
}

/** @param {Job} job @param {Outline} outline @param {Shown} shown */
export function rowsCard(job, outline, { rows, offset, first, total, filtered }) {
  const held = job.row_count - job.first_offset;
  const each = outline.fields.find((field) => field.each && field.each === query().get('each'))?.each ?? outline.list ?? '';
  const about = [
    filtered && `${count(total)} of ${plural(held, 'row')} ${total === 1 ? 'matches' : 'match'}. A download has them all. `,
    currentFilter().only === 'failed' && job.keep_failures && 'The failed pages that have no row are listed above. ',
    !filtered && held > 0 && 'A row’s number opens it in full. ',
    job.first_offset > 0 && `The agent released the first ${plural(job.first_offset, 'row')}, so a download has only the other ${count(held)}.`,
  ];
  return h('div', { id: 'rows', key: 'rows' }, card('Rows', { about, actions: held > 0 && downloads(job, outline, each) },
    held > 0 && h('div.filters', { key: 'tools' }, filterBar(job), listChoice(outline, each)),
    rows.length
      ? rowTable(job.job, rows, { given: outline.fields, each, unfolded: Number(query().get('unfold')) - 1, unfold: (index) => setQuery({ unfold: index + 1 }) })
      : noRows(job, filtered && held > 0),
    pager({ offset, shown: rows.length, size: ROWS_PER_PAGE, first, total, more: offset + rows.length < total }, setPosition)));
}

/** @param {Job} job @param {boolean} filtered */
function noRows(job, filtered) {
  const counted = Object.values(job.changes ?? {}).reduce((sum, n) => sum + n, job.failed);
  const unlisted = counted > job.row_count ? 'This refresh makes no row for a page that is the same. ' : '';
  if (!filtered) return empty('No rows to show', [unlisted, isActive(job) ? 'They appear as pages are read.' : 'This job holds none.']);
  return empty('No row matches', [unlisted, job.first_offset > 0 && 'The counts include the rows that were released. ', rowsLink({}, 'Show all rows')]);
}
