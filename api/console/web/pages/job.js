// One job: how far it is, how fast it goes, and what it has found.

import { query } from '../address.js';
import { download, get, path, Refusal, send } from '../api.js';
import { h } from '../dom.js';
import { bytes, count, plural, shortURL, unmasked } from '../format.js';
import { button, riskyButton } from '../parts/actions.js';
import { againButtons, requestCard } from '../parts/again.js';
import { dropButton } from '../parts/archive.js';
import { ROW_WARNINGS, rowsLink, scrollToRows } from '../parts/filter.js';
import { failedPages, incompleteRows, isActive, kindOf, outcomeOf, progressBar, stateBadge } from '../parts/job.js';
import { rowLoader, rowsCard } from '../parts/jobrows.js';
import { card, figures, heading, notice, table, time } from '../parts/layout.js';
import { plot, rates, rateText } from '../parts/plot.js';
import { reviewCard } from '../parts/review.js';
import { warningsNotice } from '../parts/warnings.js';
import { webhookNotice } from '../parts/webhook.js';
import { poll } from '../refresh.js';
import { remembering } from '../remember.js';

/** @type {Record<string, string>} */
const SKIPS = {
  keep: 'visited but not kept', scope: 'outside the site', robots: 'forbidden by robots.txt', depth: 'too deep', limit: 'past the page limit',
  logout: 'that would log out', redirect: 'redirected elsewhere', filter: 'filtered out', duplicate: 'seen before', keep_failed: 'failed and not kept',
  unsafe: 'that may act on the site',
};

/** @type {Outline} */
const NO_OUTLINE = { fields: [], markdown: true, teachable: false };

/** For a part that the page can do without, so that a job whose arguments are damaged can still be read and deleted. @param {string} route */
const getOrRefusal = (route) => get(route).catch((error) => (error instanceof Refusal ? error : Promise.reject(error)));

/** @param {View} view @param {string} id */
export function jobPage(view, id) {
  const route = path`jobs/${id}`;
  const loadRows = rowLoader(id);
  /** @type {ReturnType<typeof remembering<Review | Refusal>>} */
  const recallReview = remembering();
  /** @type {Outline | undefined} */
  let outline;
  if (query().size) onceDrawn(view, scrollToRows);

  /** @param {Job} job */
  const loadReview = (job) => recallReview(id, `${job.visited} ${job.first_offset} ${job.state}`, !isActive(job), () => getOrRefusal(`${route}/review`));

  return poll(view, async () => {
    /** @type {[Job, { samples: Sample[] }, Outline | Refusal]} */
    const [job, { samples }, outlined] = await Promise.all([get(route), get(`${route}/progress`), outline ?? getOrRefusal(`${route}/outline`)]);
    if (!(outlined instanceof Refusal)) outline = outlined;
    const known = outline ?? NO_OUTLINE;
    const [shown, review] = await Promise.all([loadRows(job), outlined instanceof Refusal ? outlined : known.fields.length > 0 && loadReview(job)]);
    return [
      header(job, route),
      notices(job),
      summary(job),
      changeCounts(job),
      keepFailures(job),
      review instanceof Refusal ? notice('warn', `The fields cannot be reviewed: ${review.message}`) : review && review.pages > 0 && reviewCard(job, known, review),
      rowsCard(job, known, shown),
      requestCard(job),
      speed(job, samples),
      keptPages(job, route),
      skippedAddresses(job),
    ];
  });
}

/** @param {View} view @param {() => void} act */
function onceDrawn({ root }, act) {
  new MutationObserver((_, observer) => {
    observer.disconnect();
    act();
  }).observe(root, { childList: true });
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
  const { tone, why } = outcomeOf(job);
  const reason = job.reason === 'requested' ? '' : why;
  const advice = job.reason === 'retention' ? ['Raise the allowance in ', h('a', { href: '#/settings' }, 'Settings'), ' and resume, or have its agent release rows.'] : job.note;
  return [
    (reason || advice) && notice(tone === 'bad' ? 'bad' : job.state === 'paused' ? 'warn' : 'info', reason && h('strong', {}, `${reason}. `), advice),
    job.retry_at && notice('info', `${job.detached ? 'It tries again at' : 'The site asked it to wait until'} ${new Date(job.retry_at).toLocaleString()}.`),
    job.refused && notice('info', `Pages led to local addresses that this job may not reach: ${job.refused.join(', ')}`),
    webhookNotice(job),
    warningsNotice(job.warnings),
  ];
}

/** @param {number} n @param {string} only @param {string} [tone] */
const rowCount = (n, only, tone) => (n ? rowsLink({ only }, h('span', { class: tone }, count(n)), { title: `Show the ${only} rows` }) : 0);

/** @param {Job} job */
function summary(job) {
  const warned = Object.entries(job.warned ?? {}).map(([code, n], i) => [i > 0 && ' · ', rowsLink({ only: 'warned', code }, `${count(n)} ${ROW_WARNINGS[code] ?? code}`)]);
  const skipped = Object.entries(job.skipped).map(([why, n]) => `${count(n)} ${SKIPS[why] ?? why}`).join(' · ');
  return h('section.card', { key: 'summary' },
    figures({
      'Pages visited': count(job.visited), Waiting: count(job.pending), Rows: count(job.row_count),
      Complete: rowCount(job.complete, 'complete'), Incomplete: rowCount(incompleteRows(job), 'incomplete', 'warn'),
      Failed: job.failed ? rowCount(failedPages(job), 'failed', 'bad') : h('span', { class: failedPages(job) > 0 && 'bad' }, count(failedPages(job))),
      Size: bytes(job.bytes),
    }),
    progressBar(job),
    warned.length > 0 && h('p.about', {}, 'Pages not all read: ', warned),
    skipped && h('p.about', {}, `Skipped: ${skipped}`));
}

/** @param {Job} job */
const changeCounts = ({ changes }) => changes && card('Changes', {},
  figures({ New: rowCount(changes.new, 'new'), Changed: rowCount(changes.changed, 'changed'), Same: rowCount(changes.same, 'same'), Removed: rowCount(changes.removed, 'removed') }));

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
  return (latest || isActive(job)) && card('Pages per second', { actions: latest && job.state === 'running' && h('span.reading', {}, `${rateText(latest.rate)} now`) },
    latest ? plot(points) : h('p.about', {}, 'Measuring…'));
}
