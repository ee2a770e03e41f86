// Tries a schema on one page, and starts a crawl with it.

import { query } from '../address.js';
import { get, path, send } from '../api.js';
import { h, patch } from '../dom.js';
import { draftOf, dropDraft, newDraft, saveDraft, savedDraft } from '../draft.js';
import { envelopeOf } from '../envelope.js';
import { lines } from '../format.js';
import { button, field, form, riskyButton, select, toast } from '../parts/actions.js';
import { badge, card, heading, notice } from '../parts/layout.js';
import { optionList, PAGE_OPTIONS } from '../parts/request.js';
import { pageResult } from '../parts/result.js';
import { chosenSchema, schemaEditor } from '../parts/schemaeditor.js';

/** @param {View} view */
export async function crawlPage(view) {
  const from = query().get('from') ?? '';
  const saved = savedDraft(from);
  /** @type {[{ spaces: Space[] }, Draft]} */
  const [{ spaces }, draft] = await Promise.all([get('spaces'), saved ?? (from ? draftOf(from) : newDraft())]);
  const result = h('div', { 'aria-live': 'polite' });
  const carried = h('div');
  const withoutSchema = h('span');
  /** The request whose result is shown or awaited. */
  let tried = { body: '' };

  function changed() {
    if (!saveDraft(from, draft)) toast('The browser has no room for this draft, so it will not survive a reload.', 'bad');
    if (!stillAsks(draft, tried.body)) {
      tried = { body: '' };
      patch(result);
    }
    drawCarried();
  }

  function drawCarried() {
    patch(carried, carriedCard(draft, changed));
    patch(withoutSchema, draft.carried.fields ? 'Each page is read by the CSS fields below.' : `Each page is read as ${draft.carried.format ?? 'Markdown'}.`);
  }

  async function tryPage() {
    patch(result);
    const asked = { body: pageBody(draft) };
    tried = asked;
    const row = await send('POST', 'scrape', new Blob([asked.body]));
    const { fields } = await send('POST', 'outline', new Blob([asked.body]));
    if (tried !== asked) return;
    patch(result, outcome(row, fields));
    result.scrollIntoView({ block: 'nearest' });
  }

  async function start() {
    const { job } = await send('POST', 'crawl', new Blob([crawlBody(draft)]));
    if (from) dropDraft(from);
    location.hash = path`#/jobs/${job}`;
  }

  /** @param {Record<string, string>} values */
  function submit({ pressed }) {
    if (isGone(draft.space, spaces)) throw new Error(`The space “${draft.space}” no longer exists. Choose another under “Visit as”.`);
    return pressed === 'crawl' ? start() : tryPage();
  }

  function startOver() {
    dropDraft(from);
    return crawlPage(view);
  }

  /** @param {{ target: HTMLInputElement }} event */
  function oninput({ target }) {
    if (TEXT_FIELDS.includes(target.name)) Object.assign(draft, { [target.name]: target.value });
    changed();
  }

  drawCarried();
  view.root.replaceChildren(
    heading('New crawl', {
      parent: ['Jobs', '#/jobs'],
      about: from
        ? ['Filled in from ', h('a', { href: path`#/jobs/${from}` }, from), saved ? ', with your changes.' : '.']
        : 'Try a schema on one page until its values are right, then crawl the site with it.',
      actions: riskyButton('Start over', 'What you have entered here is discarded.', startOver, { class: null }),
    }),
    form({ class: 'stack', oninput }, submit,
      draft.leftOut.length > 0 && notice('warn', `Left out from that job: ${draft.leftOut.join('; ')}.`),
      pageCard(draft, spaces, schemaEditor(draft.schema, withoutSchema)),
      result,
      carried,
      crawlCard(draft)));
}

/** The form's fields that a draft holds under the same names. */
const TEXT_FIELDS = ['url', 'space', 'render', 'start', 'urls', 'limit', 'keep'];

/** @param {string} space @param {Space[]} spaces */
const isGone = (space, spaces) => space !== '' && !spaces.some(({ name }) => name === space);

/** @param {Draft} draft @param {Space[]} spaces @param {Child} editor */
function pageCard({ url, space, render }, spaces, editor) {
  /** @type {[string, string][]} */
  const identities = spaces.map(({ name, login }) => [name, login ? `${name} (logged in)` : name]);
  if (isGone(space, spaces)) identities.push([space, `${space} (deleted)`]);
  return card('1. Try it on a page', {},
    field('Page', h('input', { name: 'url', value: url, inputmode: 'url', spellcheck: 'false', placeholder: 'https://shop.example/product/1' }),
      'With no http:// or https://, a name is read as https, and localhost or an IP address as http.'),
    editor,
    h('div.columns', {},
      field('Visit as', select('space', [['', 'Nobody: no login, headers or proxy'], ...identities], space)),
      field('Use the browser', select('render', [['auto', 'When a page needs scripts'], ['never', 'Never'], ['always', 'Always']], render))),
    h('div.actions', {}, h('button.primary', { formnovalidate: true }, 'Try it')));
}

/** @param {Draft} draft @param {() => void} changed */
const carriedCard = ({ carried }, changed) => Object.keys(carried).length > 0 && card('Carried over', {
  about: ['The earlier job’s other options apply too.', carried.examples && ' The examples’ pages are read afresh, and they keep the values that the schema still has a place for.'],
}, optionList(carried, (name, label) => button('Leave out', () => {
  delete carried[name];
  changed();
}, { 'aria-label': `Leave out ${label}` })));

/** @param {Draft} draft */
const crawlCard = ({ start, urls, limit, keep }) => card(urls === undefined ? '2. Crawl the site' : '2. Read the pages',
  { about: 'The job goes on by itself, also after a restart. With no space chosen it is kept in “console”, which agents cannot enter.' },
  urls === undefined
    ? h('div.columns', {},
      field('Start at', h('input', { name: 'start', value: start, inputmode: 'url', spellcheck: 'false', placeholder: 'The page above' })),
      field('Pages to visit', h('input', { name: 'limit', value: limit, type: 'number', min: 1, placeholder: '100' })))
    : field('Pages', h('textarea.code', { name: 'urls', rows: 4, spellcheck: 'false' }, urls), 'One address a line. No link is followed.'),
  field('Keep only these pages', h('textarea.code', { name: 'keep', rows: 2, placeholder: '^/product/', spellcheck: 'false' }, keep),
    'One pattern a line, matched against path and query. Other pages are still followed, but make no row.'),
  h('div.actions', {}, h('button', { name: 'pressed', value: 'crawl' }, 'Start crawl')));

/** @param {string} typed */
function address(typed) {
  if (!typed.trim()) throw new Error('Give the address of a page.');
  return typed.trim();
}

/** A request as text. The schema goes in as it was written, so that its numbers and its order stay exact. @param {Draft} draft @param {Record<string, unknown>} options */
function body({ schema, space, render }, options) {
  const text = chosenSchema(schema);
  const others = JSON.stringify({ ...options, space, render });
  return text ? `{"schema":${text},${others.slice(1)}` : others;
}

/** @param {Draft} draft */
const pageBody = (draft) => body(draft, { ...Object.fromEntries(Object.entries(draft.carried).filter(([name]) => name in PAGE_OPTIONS)), url: address(draft.url) });

/** @param {Draft} draft */
const crawlBody = (draft) => body(draft, {
  ...draft.carried, keep: lines(draft.keep),
  ...(draft.urls === undefined ? { url: address(draft.start.trim() || draft.url), limit: Number(draft.limit) } : { urls: lines(draft.urls) }),
});

/** @param {Draft} draft @param {string} sent */
function stillAsks(draft, sent) {
  try {
    return pageBody(draft) === sent;
  } catch {
    return false;
  }
}

/** @param {Row} row @param {Field[]} fields */
function outcome(row, fields) {
  const envelope = envelopeOf(row);
  return card('Result', { actions: envelope && (envelope.complete ? badge('Complete', 'good') : badge('Incomplete', 'warn')) }, pageResult(row, fields));
}
