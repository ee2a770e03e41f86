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

/** @param {Job} job */
export const stateBadge = ({ state }) => badge(state[0].toUpperCase() + state.slice(1), TONES[state]);

/** The action that started a job. @param {Job} job */
export const kindOf = ({ kind, from, changes }) => (changes ? 'refresh' : from ? 'reextract' : kind);

/** Why a job has stopped, unless it simply ran out of pages. @param {Job} job */
export const stopReason = ({ reason }) => (reason && reason !== 'exhausted' ? (REASONS[reason] ?? reason) : '');

/** The pages that failed, including those that `keep` left with no row. @param {Job} job */
export function failedCount(job) {
  const failed = job.failed + (job.skipped.keep_failed ?? 0);
  return h('span', { class: failed > 0 && 'bad' }, count(failed));
}

/** Pages visited, out of those known so far. @param {Job} job */
export const progressBar = (job) => h('progress', {
  class: TONES[job.state] ?? 'faint', 'aria-label': 'Pages visited',
  value: job.state === 'done' ? 1 : job.visited / Math.max(1, job.visited + job.pending),
});
