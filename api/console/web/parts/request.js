// A job's request, in words.

import { h } from '../dom.js';
import { plural, unmasked, valueText } from '../format.js';
import { KINDS, tryNamedFields } from '../schema.js';
import { table } from './layout.js';

/** The options that say how a page is read, and so apply to a single page too. @type {Record<string, string>} */
export const PAGE_OPTIONS = {
  examples: 'Examples', format: 'Format', formats: 'Further formats', attributes: 'Attributes', fields: 'CSS fields', items: 'CSS of the records',
  selector: 'Part to read', exclude_selector: 'Parts to leave out', main_only: 'Main content only', link_targets: 'Links and images',
  min_confidence: 'Least confidence', site_evidence: 'Use the site’s other pages', max_chars: 'Characters a page', render: 'Use the browser',
  actions: 'Browser steps', expand: 'Load more', max_age: 'Reuse pages this old (s)',
};

/** @type {Record<string, string>} */
const LABELS = {
  ...PAGE_OPTIONS, url: 'Start at', urls: 'Pages', space: 'Visit as', limit: 'Pages to visit', keep: 'Keep only', depth: 'Link depth', scope: 'Stay within',
  include: 'Follow only', exclude: 'Never follow', match_on: 'Match patterns on', max_segments: 'Most path segments', sitemap: 'Sitemap',
  ignore_query: 'Ignore queries', follow_unsafe: 'Follow links that may act', concurrency: 'Requests at once', delay_ms: 'Delay (ms)',
  page_timeout_ms: 'Time for a page (ms)', no_archive: 'Keep no pages',
};

/** A longer list is folded. */
const LINES_SHOWN = 5;

/** @param {unknown} value */
const code = (value) => h('code', {}, unmasked(valueText(value)));

/** @param {string} name @param {any} value @returns {Child} */
function optionValue(name, value) {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (!Array.isArray(value)) return code(value);
  if (name === 'examples') return value.map(({ url, data }) => h('details', {}, h('summary', {}, code(url)), h('pre.snippet', { tabindex: 0 }, JSON.stringify(data, null, 2))));
  if (value.length <= LINES_SHOWN) return value.map((item) => h('div', {}, code(item)));
  return h('details', {}, h('summary', {}, plural(value.length, 'line')), h('pre.snippet', { tabindex: 0 }, value.map((item) => unmasked(valueText(item))).join('\n')));
}

/** @param {Record<string, any>} options @param {(name: string, label: string) => Child} [action] */
export const optionList = (options, action) => h('dl.request', {}, Object.entries(options).map(([name, value]) => h('div', { key: name },
  h('dt', {}, LABELS[name] ?? name),
  h('dd', {}, h('div', {}, optionValue(name, value)), action?.(name, LABELS[name] ?? name)))));

/** A schema as a table of its fields where that says all, and as JSON. @param {string} text */
export function schemaView(text) {
  const { named } = tryNamedFields(text);
  return [
    named && table('Schema', named.fields, ({ name }) => name, [
      { title: named.list ? 'Field of each record in a list' : 'Field', class: 'prose', cell: ({ name, description }) => [name, description && h('small', {}, description)] },
      { title: 'Kind', cell: ({ kind }) => KINDS[kind].label },
      { title: 'Required', cell: ({ required }) => (required ? 'Yes' : 'No') },
    ]),
    h('details', { open: !named }, h('summary', {}, 'JSON Schema'), h('pre.snippet', { tabindex: 0 }, text)),
  ];
}
