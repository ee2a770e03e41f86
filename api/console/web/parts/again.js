// What a job was asked to do, and the ways to run it again.

import { get, path, Refusal, send } from '../api.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { refresh } from '../refresh.js';
import { button, field, modal, select, toast } from './actions.js';
import { isActive } from './job.js';
import { card, notice } from './layout.js';
import { optionList, schemaView } from './request.js';

const YEAR_SECONDS = 365 * 86400;

/** @type {{ job?: string, asked?: Asked, refusal?: string }} A job's request never changes, so it is fetched once. */
let held = {};

/** What is known so far of a job's request. The page is drawn again when it arrives. @param {Job} job */
function requestOf({ job }) {
  if (held.job !== job) load(held = { job });
  return held;
}

/** @param {typeof held} into */
async function load(into) {
  try {
    into.asked = await get(path`jobs/${into.job ?? ''}/request`);
    refresh();
  } catch (error) {
    if (error instanceof Refusal && error.status < 500) into.refusal = error.message;
    else delete into.job; // the next drawing asks again
  }
}

/** @param {Job} job */
const crawlAgain = (job) => h('a.button', { key: 'again', href: path`#/jobs/new?from=${job.job}` }, 'Crawl again');

/** @param {Job} job @returns {Child} */
export function requestCard(job) {
  const { asked, refusal } = requestOf(job);
  if (!asked) return refusal && card('Request', { about: refusal });
  if (!asked.request) return card('Request', { about: 'The agent’s own model read these pages. What it was asked is not kept, so the job cannot be refreshed or monitored.' });
  const { schema, ...options } = asked.request;
  return card('Request', {
    about: [
      'What this job was asked. Other options had their defaults.',
      !schema && !options.fields && !options.format && ' With no schema, each page is read as Markdown.',
      !job.space && ' A private job cannot be monitored, but one made with “Crawl again” can.',
    ],
    actions: (isActive(job) || job.state === 'paused') && crawlAgain(job),
  }, schema && schemaView(asked.schema_text), optionList(options));
}

/** For a job that has ended. @param {Job} job @returns {Child} */
export const againButtons = (job) => [
  crawlAgain(job),
  requestOf(job).asked?.request !== null && [
    button('Refresh', () => refreshJob(job)),
    job.space && button('Monitor this', () => monitorJob(job)),
  ],
];

/** @param {Job} job */
async function refreshJob(job) {
  const choices = await ask(job, 'Refresh', 'A new job visits the site again, and marks each page as new, changed, the same or removed.',
    h('label.choice', {}, h('input', { type: 'checkbox', name: 'only_changes' }), 'Give no row for a page that is the same'));
  if (!choices) return;
  const started = await send('POST', path`jobs/${job.job}/refresh`, { only_changes: choices.has('only_changes') });
  location.hash = path`#/jobs/${started.job}`;
}

/** @param {Job} job */
async function monitorJob(job) {
  const number = h('input', { name: 'every', type: 'number', value: 1, min: 1, max: 365, required: true });
  const unit = select('unit', [['60', 'minutes'], ['3600', 'hours'], ['86400', 'days']], '86400');
  unit.oninput = () => number.setAttribute('max', String(YEAR_SECONDS / Number(/** @type {HTMLSelectElement} */ (unit).value)));
  const choices = await ask(job, 'Start monitor', 'A monitor runs this job on a schedule, also after a restart, and records what differs from the run before.',
    h('div.field-row.period', {}, field('Check every', number), field('Unit', unit)));
  if (!choices) return;
  const { monitor } = await send('POST', path`jobs/${job.job}/monitor`, { every: Number(choices.get('every')) * Number(choices.get('unit')) });
  location.hash = path`#/monitors/${monitor}`;
}

/** Asks for the choices, and says what going on grants. @param {Job} job @param {string} label @param {string} about @param {Child} choices */
async function ask(job, label, about, choices) {
  /** @type {Grants} */
  const grants = await get(path`jobs/${job.job}/grants`);
  const form = /** @type {HTMLFormElement} */ (h('form.stack', { method: 'dialog' },
    choices,
    h('p.about', {}, describeGrants(job, grants)),
    job.login && !grants.login && notice('warn', 'This job had a login, which is gone. Pages that need it will differ.'),
    requestOf(job).asked?.request?.follow_unsafe && notice('info', 'Unlike this job, it skips links that may act on the site.'),
    h('div.actions', {},
      h('button', { type: 'button', onclick: () => form.closest('dialog')?.close() }, 'Go back'),
      h('button.primary', { value: 'yes' }, label))));
  return 'yes' === await modal({ 'aria-label': label }, h('h2', {}, `${label}?`), h('p.about', {}, about), form) && new FormData(form);
}

/** @param {Job} job @param {Grants} grants */
function describeGrants({ space }, { nobody, login, local_origins: origins }) {
  const withLogin = login ? 'with its login' : 'with no login';
  return [
    nobody ? 'It visits as nobody: no login, headers or proxy.'
      : space ? `It visits as the space “${space}”, ${withLogin}.`
        : `It visits as this job did, ${withLogin}. It is private to the same agent, and ends with that session.`,
    origins.length > 0 && ` You allow it to reach ${origins.length === 1 ? 'the local address' : 'the local addresses'} ${origins.join(', ')}.`,
  ];
}

/** @param {Monitor} monitor @returns {Child} */
export const checkButton = ({ monitor, state }) => state === 'active' && button('Check now', async () => {
  const { finished, changes, next_offset: more, note } = await send('POST', path`monitors/${monitor}/check`);
  if (!finished) toast('The check has not ended yet. Its changes will appear here.');
  else if (changes.length) toast(`The check found ${more ? 'over ' : ''}${plural(changes.length, 'change')}.`);
  else toast(note || 'The check found no change.');
});
