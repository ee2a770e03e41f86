import { position, setPosition } from '../address.js';
import { get, path } from '../api.js';
import { h } from '../dom.js';
import { count, shortURL } from '../format.js';
import { failedPages, kindOf, outcomeOf, progressBar, stateBadge } from '../parts/job.js';
import { empty, heading, pager, pastTheEnd, table, time } from '../parts/layout.js';
import { poll } from '../refresh.js';

const JOBS_PER_PAGE = 25;

/** @param {View} view */
export function jobsPage(view) {
  return poll(view, async () => {
    const offset = position();
    /** @type {{ jobs: Job[], next_offset: number | null }} */
    const { jobs, next_offset } = await get(path`jobs?offset=${offset}&limit=${JOBS_PER_PAGE}`);
    return [
      heading('Jobs', { about: 'Every crawl, batch, reextract and refresh, newest first.', actions: h('a.button.primary', { href: '#/jobs/new' }, 'New crawl') }),
      jobs.length ? jobTable(jobs) : offset ? pastTheEnd() : empty('No jobs', 'Your agents’ crawls and batches appear here. You can also try a schema on a page, and start a crawl yourself.'),
      pager({ offset, shown: jobs.length, size: JOBS_PER_PAGE, more: next_offset !== null }, setPosition),
    ];
  });
}

/** @param {Job[]} jobs */
const jobTable = (jobs) => table('Jobs', jobs, ({ job }) => job, [
  { title: 'Site', class: 'wide', cell: (job) => [
    h('a.name.clip', { href: path`#/jobs/${job.job}` }, shortURL(job.url) || job.job),
    h('small.clip', {}, `${kindOf(job)} · ${job.space ?? 'private'} · `, time(job.created_at)),
  ] },
  { title: 'State', cell: (job) => [stateBadge(job), h('small.minor', {}, outcomeOf(job).why)] },
  { title: 'Progress', class: 'minor', cell: progressBar },
  { title: 'Pages', class: 'number minor', cell: (job) => count(job.visited) },
  { title: 'Rows', class: 'number', cell: (job) => count(job.row_count) },
  { title: 'Failed', class: 'number minor', cell: failedLink },
]);

/** @param {Job} job */
const failedLink = (job) => (failedPages(job) ? h('a', { href: path`#/jobs/${job.job}` + (job.failed ? '?only=failed' : '') }, h('span.bad', {}, count(failedPages(job)))) : 0);
