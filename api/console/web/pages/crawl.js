// Tries a schema on one page, and starts a crawl with it.

import { get, path, send } from '../api.js';
import { h, patch } from '../dom.js';
import { lines } from '../format.js';
import { field, form, select } from '../parts/actions.js';
import { badge, card, heading } from '../parts/layout.js';
import { pageResult } from '../parts/rows.js';

const SAMPLE_SCHEMA = `{
  "type": "object",
  "properties": {
    "title": { "type": "string" },
    "price": { "type": "number" },
    "in_stock": { "type": "boolean" }
  },
  "required": ["title", "price"]
}`;

/** @param {View} view */
export async function crawlPage({ root }) {
  /** @type {{ spaces: Space[] }} */
  const { spaces } = await get('spaces');
  const result = h('div', { 'aria-live': 'polite' });

  /** @param {Record<string, string>} values */
  async function submit({ pressed, url, start, schema, space, render, limit, keep }) {
    const page = { url: (pressed === 'crawl' && start.trim()) || url.trim(), schema: parseSchema(schema), space, render };
    if (!page.url) throw new Error('Give the address of a page.');
    if (pressed === 'crawl') {
      const { job } = await send('POST', 'crawl', { ...page, limit: Number(limit), keep: lines(keep) });
      location.hash = path`#/jobs/${job}`;
      return;
    }
    patch(result);
    patch(result, outcome(await send('POST', 'scrape', page)));
    result.scrollIntoView({ block: 'nearest' });
  }

  /** @type {[string, string][]} */
  const identities = spaces.map(({ name, login }) => [name, login ? `${name} (logged in)` : name]);
  root.append(
    heading('New crawl', { parent: ['Jobs', '#/jobs'], about: 'Try a schema on one page until its values are right, then crawl the site with it.' }),
    form({ class: 'stack' }, submit,
      card('1. Try it on a page', {},
        field('Page', h('input', { name: 'url', inputmode: 'url', spellcheck: 'false', placeholder: 'https://shop.example/product/1' })),
        field('JSON Schema', h('textarea.code', { name: 'schema', rows: 9, spellcheck: 'false' }, SAMPLE_SCHEMA), 'Leave it empty to get each page as Markdown.'),
        h('div.columns', {},
          field('Visit as', select('space', [['', 'Nobody: no login, headers or proxy'], ...identities])),
          field('Use the browser', select('render', [['auto', 'When a page needs scripts'], ['never', 'Never'], ['always', 'Always']]))),
        h('div.actions', {}, h('button.primary', {}, 'Try it'))),
      result,
      card('2. Crawl the site', { about: 'The job goes on by itself, also after a restart. With no space chosen it is kept in “console”, which agents cannot enter.' },
        h('div.columns', {},
          field('Start at', h('input', { name: 'start', inputmode: 'url', spellcheck: 'false', placeholder: 'The page above' })),
          field('Pages to visit', h('input', { name: 'limit', type: 'number', min: 1, value: 100, required: true }))),
        field('Keep only these pages', h('textarea.code', { name: 'keep', rows: 2, placeholder: '^/product/', spellcheck: 'false' }),
          'One pattern a line, matched against path and query. Other pages are still followed, but make no row.'),
        h('div.actions', {}, h('button', { name: 'pressed', value: 'crawl' }, 'Start crawl')))));
}

/** @param {string} text */
function parseSchema(text) {
  try {
    return text.trim() ? JSON.parse(text.trim()) : undefined;
  } catch (cause) {
    throw new Error(`The schema is not valid JSON: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** @param {Row} row */
function outcome(row) {
  const extracted = row.format === 'json' && !row.error;
  const verdict = extracted && (JSON.parse(row.text).complete ? badge('Complete', 'good') : badge('Incomplete', 'warn'));
  return card('Result', { actions: verdict }, pageResult(row));
}
