// One job: how far it is, how fast it goes, and what it has found.

import { download, get, path, send } from '../api.js';
import { h } from '../dom.js';
import { bytes, count, plural, shortURL, unmasked } from '../format.js';
import { button, riskyButton } from '../parts/actions.js';
import { againButtons, requestCard } from '../parts/again.js';
import { dropButton } from '../parts/archive.js';
import { failedCount, isActive, kindOf, progressBar, stateBadge, stopReason } from '../parts/job.js';
import { card, empty, figures, heading, notice, pager, table, time } from '../parts/layout.js';
import { plot, rates, rateText } from '../parts/plot.js';
import { fieldNames, rowTable } from '../parts/rows.js';
import { warningsNotice } from '../parts/warnings.js';
import { webhookNotice } from '../parts/webhook.js';
import { poll, refresh } from '../refresh.js';

const ROWS_PER_PAGE = 25;

/** @type {Record<string, string>} */
const SKIPS = {
  keep: 'visited but not kept', scope: 'outside the site', robots: 'forbidden by robots.txt', depth: 'too deep', limit: 'past the page limit',
  logout: 'that would log out', redirect: 'redirected elsewhere', filter: 'filtered out', duplicate: 'seen before', keep_failed: 'failed and not kept',
  unsafe: 'that may act on the site',
};

/** @param {View} view @param {string} id */
export function jobPage(view, id) {
  const route = path`jobs/${id}`;
  let wanted = 0;
  /** @type {{ key: string, rows: Row[] }} A row never changes, so the same ones are not fetched again. */
  let held = { key: '', rows: [] };

  return poll(view, async () => {
    /** @type {[Job, { samples: Sample[] }]} */
    const [job, { samples }] = await Promise.all([get(route), get(`${route}/progress`)]);
    const offset = Math.max(wanted, job.first_offset);
    const key = `${offset} ${Math.min(job.row_count, offset + ROWS_PER_PAGE)}`;
    if (key !== held.key) held = { key, rows: (await get(`${route}/rows?offset=${offset}&limit=${ROWS_PER_PAGE}`)).rows };
    const { rows } = held;
    const fields = [...new Set([...fieldNames(rows), ...Object.keys(job.filled ?? {})])];
    return [
      header(job, route),
      notices(job),
      summary(job),
      changeCounts(job),
      keepFailures(job),
      h('div.columns', { key: 'charts' }, speed(job, samples), fields.length > 0 && fillRates(job, fields)),
      card('Rows', { about: describeRows(job), actions: job.row_count > job.first_offset && downloads(route, rows) },
        rows.length ? rowTable(rows) : empty('No rows to show', isActive(job) ? 'They appear as pages are read.' : 'This job holds none.'),
        pager({ offset, shown: rows.length, size: ROWS_PER_PAGE, first: job.first_offset, total: job.row_count, more: offset + rows.length < job.row_count }, (to) => {
          wanted = to;
          refresh();
        })),
      requestCard(job),
      keptPages(job, route),
      skippedAddresses(job),
    ];
  });
}

/** @param {Job} job @param {string} route */
function header(job, route) {
  /** @param {string} verb */
  const steer = (verb) => () => send('POST', `${route}/${verb}`);
  const remove = async () => {
    await send('DELETE', route);
    location.hash = '#/jobs';
  };
  return heading([h('span.clip', { title: job.url }, shortURL(job.url)), stateBadge(job)], {
    parent: ['Jobs', '#/jobs'],
    about: [
      `${kindOf(job)} ${job.job}`, job.from && [' of ', h('a', { href: path`#/jobs/${job.from}` }, job.from)], ' · ',
      job.space ? `in the space “${job.space}”` : 'private', job.detached && ', detached', job.login && ', with a login', ' · started ', time(job.created_at),
    ],
    actions: isActive(job) || job.state === 'paused'
      ? [
        riskyButton('Cancel job', 'It cannot be resumed afterwards. Its rows stay readable.', steer('cancel')),
        isActive(job) ? button('Pause', steer('pause'), { key: 'steer' }) : button('Resume', steer('resume'), { key: 'steer', class: 'primary' }),
      ]
      : [riskyButton('Delete job', 'Its rows and kept pages are deleted. A saved job’s artifact file stays for 30 days.', remove), againButtons(job)],
  });
}

/** @param {Job} job */
function notices(job) {
  const reason = job.reason === 'requested' ? '' : stopReason(job);
  const advice = job.reason === 'retention' ? ['Raise the allowance in ', h('a', { href: '#/settings' }, 'Settings'), ' and resume, or have its agent release rows.'] : job.note;
  return [
    (reason || advice) && notice(job.state === 'failed' ? 'bad' : job.state === 'paused' ? 'warn' : 'info', reason && h('strong', {}, `${reason}. `), advice),
    job.retry_at && notice('info', `${job.detached ? 'It tries again at' : 'The site asked it to wait until'} ${new Date(job.retry_at).toLocaleString()}.`),
    job.refused && notice('info', `Pages led to local addresses that this job may not reach: ${job.refused.join(', ')}`),
    webhookNotice(job),
    warningsNotice(job.warnings, job.space && job.filled && [h('code', {}, `swarmtab review ${job.job}`), ' gives the pages to correct.']),
  ];
}

/** @param {Job} job */
function summary(job) {
  const skipped = Object.entries(job.skipped).map(([why, n]) => `${count(n)} ${SKIPS[why] ?? why}`).join(' · ');
  return h('section.card', { key: 'summary' },
    figures({
      'Pages visited': count(job.visited), Waiting: count(job.pending), Rows: count(job.row_count),
      Complete: count(job.complete), Failed: failedCount(job), Size: bytes(job.bytes),
    }),
    progressBar(job),
    skipped && h('p.about', {}, `Skipped: ${skipped}`));
}

/** @param {Job} job */
const changeCounts = ({ changes }) => changes && card('Changes', {},
  figures({ New: count(changes.new), Changed: count(changes.changed), Same: count(changes.same), Removed: count(changes.removed) }));

/** A WARC file is offered only when it would be whole. @param {Job} job @param {string} route */
const keptPages = (job, route) => job.archived > 0 && card('Kept pages', {
  about: [`${count(job.archived)} of ${plural(job.visited, 'page')} visited. `, h('a', { href: '#/archive' }, 'See what they take')],
  actions: [
    !isActive(job) && job.archived >= job.visited && button('Download WARC', () => download(`${route}/download?format=warc`, `${job.job}.warc.gz`)),
    dropButton(job.job),
  ],
});

/** Addresses stay text here, since following one may act on the site. @param {string} url */
const address = (url) => h('code', {}, unmasked(url));

/** @param {number} shown @param {number} total */
const firstOf = (shown, total) => shown < total && `The first ${count(shown)} of ${count(total)}.`;

/** @param {Job} job */
const keepFailures = ({ keep_failures: failures = [], skipped }) => failures.length > 0 && card('Failed pages with no row',
  { about: ['They do not match “keep”, but the pages that they link to may be missing. ', firstOf(failures.length, skipped.keep_failed)] },
  table('Failed pages with no row', failures, ({ url }) => url, [
    { title: 'Page', class: 'wide prose', cell: ({ url, error }) => [address(url), h('small', {}, error.message)] },
  ]));

/** @param {Job} job */
function skippedAddresses({ skipped_urls: urls = {}, skipped }) {
  const reasons = Object.keys(urls).filter((why) => why !== 'keep_failed');
  return reasons.length > 0 && card('Skipped addresses', {}, reasons.map((why) => h('details', { key: why },
    h('summary', {}, `${count(skipped[why])} ${SKIPS[why] ?? why}`),
    h('ul', {}, urls[why].map((url) => h('li', {}, address(url)))),
    h('small', {}, firstOf(urls[why].length, skipped[why])))));
}

/** @param {Job} job @param {Sample[]} samples */
function speed(job, samples) {
  const points = rates(samples);
  const latest = points.at(-1);
  return card('Pages per second', { actions: latest && job.state === 'running' && h('span.reading', {}, `${rateText(latest.rate)} now`) },
    latest ? plot(points) : h('p.about', {}, isActive(job) ? 'Measuring…' : 'Not measured: the job took under a second, or ran before the server last started.'));
}

/** @param {Job} job @param {string[]} fields */
function fillRates(job, fields) {
  const read = job.row_count - job.failed - (job.changes?.removed ?? 0);
  const filled = new Map(Object.entries(job.filled ?? {}));
  return card('Fields filled', { actions: h('span.about', {}, `of ${plural(read, 'page')} read`) }, h('div.rates', {}, fields.map((name) => {
    const share = (filled.get(name) ?? 0) / Math.max(1, read);
    return h('label', { key: name, title: plural(filled.get(name) ?? 0, 'page') },
      h('span.clip', {}, name),
      h('progress', { value: share, class: share < 0.9 && 'warn' }),
      h('span.number', {}, `${Math.floor(share * 100)}%`));
  })));
}

/** @param {Job} job */
const describeRows = (job) => [
  job.filled && 'Under each value is where it was found. ',
  job.row_count > job.first_offset && 'A row’s number opens it in full. ',
  job.first_offset > 0 && `The agent released the first ${plural(job.first_offset, 'row')}, so a download has only the other ${count(job.row_count - job.first_offset)}.`,
];

const DOWNLOADS = { csv: 'CSV', xlsx: 'XLSX', parquet: 'Parquet', jsonl: 'JSONL', markdown: 'Markdown' };

/** @param {Row} row */
const hasText = (row) => [row.format, ...Object.keys(row.formats ?? {})].some((format) => format === 'markdown' || format === 'text');

/** @param {string} route @param {Row[]} rows */
const downloads = (route, rows) => Object.entries(DOWNLOADS)
  .filter(([format]) => format !== 'markdown' || rows.some(hasText))
  .map(([format, label]) => button(`Download ${label}`, () => download(`${route}/download?format=${format}`)));
