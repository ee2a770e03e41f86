// Waiting for a job, and reading its rows as they come.

import {setTimeout as sleep} from 'node:timers/promises';
import {JobStoppedError, SwarmtabError} from './errors.mjs';

/** @import * as api from './index.d.mts' */
/** @import {Session} from './session.mjs' */

const ROWS_PER_CALL = 1000; // the most that the server gives at once
const LONGEST_WAIT_MS = 50_000; // the longest that the server waits for a job to stop
const POLL_MS = 200; // when less than the server's shortest wait, a second, is to spare
const LAST_REPLY_MS = 1000; // allowed past a deadline for the status that was asked for at it
const KEEP_ALIVE_MS = 1000; // a reader that lingers over a page of rows must not let its session expire

/** @param {api.Status} status */
const isActive = (status) => status.state === 'queued' || status.state === 'running';

/**
 * Lets the server wait for the job, within half of a request's timeout, or else pauses here.
 * @param {Session} session
 * @param {number} wanted milliseconds
 * @returns {Promise<number>} the `wait` of the next status call
 */
async function nextWait(session, wanted) {
  const seconds = Math.floor(Math.min(wanted, LONGEST_WAIT_MS, session.timeout / 2) / 1000);
  if (seconds === 0) await sleep(Math.min(wanted, POLL_MS));
  return seconds;
}

/**
 * @param {Session} session
 * @param {string} job
 * @param {api.WaitOptions} options
 */
export async function waitJob(session, job, {timeout, interval}) {
  const deadline = performance.now() + (timeout ?? Infinity);
  const left = () => Math.max(0, deadline - performance.now());
  for (let wait = 0; ; ) {
    const result = await session.call('site', {action: 'status', job, wait}, Math.min(session.timeout, left() + LAST_REPLY_MS));
    const status = result.structuredContent.data;
    if (!isActive(status)) return result;
    if (!left()) throw new SwarmtabError('timeout', `Job ${job} is still ${status.state} after ${timeout} ms, and goes on.`);
    if (interval) await sleep(Math.min(interval, left()));
    else wait = await nextWait(session, left());
  }
}

/**
 * @param {Session} session
 * @param {string} job
 * @param {api.IterOptions} options
 * @returns {AsyncGenerator<api.Row, void, undefined>}
 */
export async function* iterResults(session, job, {offset, release, beforeRelease}) {
  for (let wait = 0; ; ) {
    const result = await session.call('site', {action: 'status', job, offset, limit: ROWS_PER_CALL, wait});
    /** @type {api.Page} */
    const page = result.structuredContent.data;
    let lastCall = performance.now();
    for (const row of page.rows) {
      yield row;
      if (performance.now() - lastCall > KEEP_ALIVE_MS) {
        await session.call('site', {action: 'status', job});
        lastCall = performance.now();
      }
    }
    if (page.next_offset === null) {
      if (page.state === 'failed') throw new JobStoppedError(page);
      return;
    }
    [offset, wait] = [page.next_offset, 0];
    if (offset < page.row_count) continue;
    if (isActive(page)) {
      wait = await nextWait(session, 1000);
    } else if (release && page.reason === 'retention' && offset > page.first_offset) {
      await beforeRelease?.();
      await session.call('site', {action: 'release', job, offset});
    } else {
      throw new JobStoppedError(page);
    }
  }
}
