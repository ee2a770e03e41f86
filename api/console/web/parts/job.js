// What the list of jobs and a job's own page both show.

import { h } from '../dom.js';
import { count } from '../format.js';
import { badge } from './layout.js';

/** @type {Record<string, string>} */
const TONES = { queued: 'busy', running: 'busy', paused: 'warn', done: 'good', failed: 'bad' };

/** @type {Record<string, string>} */
const REASONS = {
  limit: 'Stopped at its page limit',
  retention: 'Its rows have filled their allowance',
  network: 'The site stopped answering',
  requested: 'On request',
  restart: 'The server restarted',
  session_closed: 'Its agent left',
  denied: 'It needs something that you took away',
  disk_full: 'The disk is full',
  crashed: 'A page kept crashing it',
  checkpoint_invalid: 'Its stored data is damaged',
};

/** @param {Job} job */
export const isActive = ({ state }) => state === 'queued' || state === 'running';

/** The action that started a job. @param {Job} job */
export const kindOf = ({ kind, from, changes }) => (changes ? 'refresh' : from ? 'reextract' : kind);

/** The pages that failed, including those that `keep` left with no row. @param {Job} job */
export const failedPages = (job) => job.failed + (job.skipped.keep_failed ?? 0);

/** @param {Job} job */
export const incompleteRows = (job) => job.row_count - job.complete - job.failed - (job.changes?.removed ?? 0);

/** The pages that gave content. A refresh may make no row for one that is the same. @param {Job} job */
export const pagesRead = ({ changes, row_count: rows, failed }) => (changes ? changes.new + changes.changed + changes.same : rows - failed);

/** @param {Job} job */
function whyNothingWasRead(job) {
  const { keep, robots } = job.skipped;
  if (keep) return 'No page that it read matches “keep”';
  if (failedPages(job)) return 'No page could be read';
  if (job.changes?.removed) return 'Every page is gone';
  return robots ? 'robots.txt forbids its pages' : 'It found no page to read';
}

/** How a job stands. One that is done is good only if it read pages and none failed. @param {Job} job @returns {{ text: string, tone?: string, why?: string }} */
export function outcomeOf(job) {
  const { state, reason } = job;
  const why = reason && reason !== 'exhausted' ? (REASONS[reason] ?? reason) : undefined;
  if (state === 'done') {
    if (pagesRead(job) === 0) return { text: job.skipped.keep ? 'Nothing kept' : 'Nothing read', tone: 'bad', why: whyNothingWasRead(job) };
    if (failedPages(job)) return { text: `Done, ${count(failedPages(job))} failed`, tone: 'warn', why };
    if (incompleteRows(job) === pagesRead(job)) return { text: 'Done, none complete', tone: 'warn', why };
  }
  return { text: state[0].toUpperCase() + state.slice(1), tone: TONES[state], why };
}

/** @param {Job} job */
export function stateBadge(job) {
  const { text, tone } = outcomeOf(job);
  return badge(text, tone);
}

/** Pages visited, out of those known so far. @param {Job} job */
export const progressBar = (job) => h('progress', {
  class: outcomeOf(job).tone ?? 'faint', 'aria-label': 'Pages visited',
  value: job.state === 'done' ? 1 : job.visited / Math.max(1, job.visited + job.pending),
});
