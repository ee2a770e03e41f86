// Rows as a table: extracted values, each with where on its page it was found, or else the pages' text.

import { h } from '../dom.js';
import { plural, shortURL, valueText } from '../format.js';
import { outsideLink, table } from './layout.js';

/** As many of one page's records as are shown. The downloads hold them all. */
const RECORDS_PER_PAGE = 10;
const SHOWN_CHARS = 300;

/** @typedef {{ row: Row, at: string, record?: Record<string, unknown>, envelope?: Envelope, more?: number }} Line */

/** @param {string} name */
const escapePointer = (name) => name.replaceAll('~', '~0').replaceAll('/', '~1');

/** @param {string} pointer */
const unescapePointer = (pointer) => pointer.replaceAll('~1', '/').replaceAll('~0', '~');

/** A line for each of a row's records. at is the record's JSON pointer. @param {Row} row @returns {Line[]} */
function linesOf(row) {
  if (row.error || row.format !== 'json') return [{ row, at: '' }];
  /** @type {Envelope} */
  const envelope = JSON.parse(row.text);
  /** @param {unknown} value */
  const asRecord = (value) => ({ ...(typeof value === 'object' && !Array.isArray(value) ? value : { value }) });
  if (!Array.isArray(envelope.data)) return [{ row, at: '', envelope, record: asRecord(envelope.data) }];
  /** @type {Line[]} */
  const lines = envelope.data.slice(0, RECORDS_PER_PAGE).map((item, i) => ({ row, at: `/${i}`, envelope, record: asRecord(item) }));
  if (envelope.data.length > RECORDS_PER_PAGE) lines[lines.length - 1].more = envelope.data.length - RECORDS_PER_PAGE;
  return lines.length ? lines : [{ row, at: '', envelope, record: {} }];
}

/** The fields that these rows have or lack, the schema's order first. @param {Row[]} rows */
export function fieldNames(rows) {
  const lines = rows.flatMap(linesOf);
  const found = lines.map(({ record }) => Object.keys(record ?? {})).sort((a, b) => b.length - a.length);
  const lacking = lines.map(({ at, envelope }) => (envelope?.missing ?? [])
    .filter((pointer) => pointer.slice(0, pointer.lastIndexOf('/')) === at)
    .map((pointer) => unescapePointer(pointer.slice(at.length + 1))));
  return [...new Set([...found, ...lacking].flat())];
}

/** A value's own source, or that of the list that holds it, or that of its first part. @param {Envelope} envelope @param {string} pointer */
function sourceOf({ sources }, pointer) {
  const nearest = Object.keys(sources).find((at) => at.startsWith(`${pointer}/`) || pointer.startsWith(`${at}/`));
  return sources[pointer] ?? (nearest === undefined ? undefined : sources[nearest]);
}

/** @param {string} text */
const excerpt = (text) => h('div.clip', { title: text.slice(0, SHOWN_CHARS) }, text.slice(0, SHOWN_CHARS));

/** @param {Line} line @param {string} name */
function valueCell({ record, envelope, at }, name) {
  if (!record || !envelope) return null;
  if (!Object.hasOwn(record, name) || record[name] === null) return h('span.faint', {}, 'not found');
  const source = sourceOf(envelope, `${at}/${escapePointer(name)}`);
  return [excerpt(valueText(record[name])), source && h('small.source', { title: source.at }, h('b', {}, source.kind), h('span.clip', {}, h('bdi', {}, source.at)))];
}

/** @param {Line} line */
function pageCell({ row, envelope, more }) {
  return [
    h('div.clip', {}, outsideLink(row.url, shortURL(row.url).replace(/^[^/]*(?=\/)/, ''))),
    row.error && h('small.aside.bad.clip', { title: row.error.message }, row.error.message),
    envelope && !envelope.complete && h('small.warn', {}, 'incomplete'),
    more && h('small', {}, `and ${plural(more, 'more record')}`),
  ];
}

/** @param {Row[]} rows */
export function rowTable(rows) {
  /** @type {import('./layout.js').Column<Line>[]} */
  const content = rows.some(({ format }) => format === 'json')
    ? fieldNames(rows).map((name) => ({ title: name, class: 'value', cell: (line) => valueCell(line, name) }))
    : [{ title: 'Text', class: 'wide', cell: ({ row }) => [excerpt(row.title ?? ''), h('small', {}, excerpt(row.text))] }];
  return table('Rows', rows.flatMap(linesOf), ({ row, at }) => row.index + at, [
    { title: '#', class: 'number faint', cell: ({ row }) => row.index + 1 },
    { title: 'Page', class: 'value origin', cell: pageCell },
    ...content,
  ]);
}
