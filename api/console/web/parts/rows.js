// Rows as a table: extracted values, each with where on its page it was found, or else the pages' text.

import { h } from '../dom.js';
import { plural, shortURL, valueText } from '../format.js';
import { modal } from './actions.js';
import { changeBadge } from './change.js';
import { notice, outsideLink, table } from './layout.js';

/** The most records shown for one page. The downloads hold them all. */
const RECORDS_PER_PAGE = 10;
const SHOWN_CHARS = 300;

/** @typedef {{ row: Row, at: string, record?: Record<string, unknown>, envelope?: Envelope, more?: number }} Line */

/** @param {string} name */
const escapePointer = (name) => name.replaceAll('~', '~0').replaceAll('/', '~1');

/** @param {string} pointer */
const unescapePointer = (pointer) => pointer.replaceAll('~1', '/').replaceAll('~0', '~');

/** @param {Row} row */
const isRemoved = (row) => row.change === 'removed';

const REMOVED = 'The site no longer has this page, or no longer links to it.';

/** A line for each of a row's records. at is the record's JSON pointer. @param {Row} row @returns {Line[]} */
function linesOf(row) {
  if (row.error || isRemoved(row) || row.format !== 'json') return [{ row, at: '' }];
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

/** A field's value as text and its source, or nothing if it was not found. @param {Line} line @param {string} name */
function finding({ record, envelope, at }, name) {
  if (!record || !envelope || !Object.hasOwn(record, name) || record[name] === null) return undefined;
  return { text: valueText(record[name]), source: sourceOf(envelope, `${at}/${escapePointer(name)}`) };
}

const notFound = () => h('span.faint', {}, 'not found');

/** @param {Line} line @param {string} name */
function valueCell(line, name) {
  const found = finding(line, name);
  if (!found) return notFound();
  const { text, source } = found;
  return [excerpt(text), source && h('small.source', { title: source.at }, h('b', {}, source.kind), h('span.clip', {}, h('bdi', {}, source.at)))];
}

/** @param {Line} line @param {boolean} oneHost */
function pageCell({ row, envelope, more }, oneHost) {
  return [
    h('div.clip', {}, outsideLink(row.url, oneHost ? row.url.replace(/^\w+:\/\/[^/]*(?=\/)/, '') : shortURL(row.url))),
    row.final_url && h('small.clip', {}, 'redirected to ', outsideLink(row.final_url, shortURL(row.final_url))),
    row.warnings && h('small.warn', {}, 'not all read'),
    envelope && !envelope.complete && h('small.warn', {}, 'incomplete'),
    more && h('small', {}, `and ${plural(more, 'more record')}`),
  ];
}

/** What a row says of its page, beside the content. @param {Row} row */
const pageNotes = (row) => [
  row.final_url && notice('info', 'Redirected to ', outsideLink(row.final_url, shortURL(row.final_url))),
  ...(row.warnings ?? []).map(({ message }) => notice('warn', message)),
];

/** One line in full, with nothing cut. @param {Line} line */
function detail(line) {
  const { row } = line;
  if (row.error) return notice('bad', h('strong', {}, 'The page could not be read: '), row.error.message);
  if (isRemoved(row)) return notice('info', REMOVED);
  if (!line.record) return h('pre.snippet', { tabindex: 0 }, row.text);
  return table('Fields', fieldNames([row]).map((name) => ({ name, found: finding(line, name) })), ({ name }) => name, [
    { title: 'Field', class: 'label', cell: ({ name }) => name },
    { title: 'Value and source', class: 'prose', cell: ({ found }) => (found ? [found.text, found.source && h('small', {}, h('b', {}, found.source.kind), ' ', found.source.at)] : notFound()) },
  ]);
}

/** @param {Line} line */
const showDetail = (line) => modal({ class: 'roomy', 'aria-label': `Row ${line.row.index + 1}`, closedby: 'any' },
  h('h2', {}, outsideLink(line.row.url, shortURL(line.row.url))),
  pageNotes(line.row),
  detail(line),
  h('form.actions', { method: 'dialog' }, h('button', {}, 'Close')));

/** One page's result: in full, unless it is a list of records. @param {Row} row */
export function pageResult(row) {
  const lines = linesOf(row);
  return h('div', {}, pageNotes(row), lines.length === 1 ? detail(lines[0]) : rowTable([row]));
}

/** Why a row has no content, if it has none. @param {Row} row */
const absence = (row) => (row.error ? h('span.aside.bad.clip', {}, row.error.message) : isRemoved(row) && h('span.aside.faint.clip', {}, REMOVED));

/** @type {import('./layout.js').Column<Line>} */
const CHANGE_COLUMN = { title: 'Change', class: 'label', cell: ({ row }) => row.change && changeBadge(row.change) };

/** @param {Row[]} rows */
export function rowTable(rows) {
  const names = fieldNames(rows);
  const oneHost = new Set(rows.map(({ url }) => URL.parse(url)?.host)).size === 1;
  /** @type {import('./layout.js').Column<Line>[]} */
  const [first, ...others] = names.length
    ? names.map((name) => ({ title: name, class: 'value', cell: (line) => valueCell(line, name) }))
    : [{ title: 'Text', class: 'wide', cell: ({ row }) => [excerpt(row.title ?? ''), h('small', {}, excerpt(row.text))] }];
  return table('Rows', rows.flatMap(linesOf), ({ row, at }) => row.index + at, [
    { title: '#', class: 'number index', cell: (line) => h('button', { type: 'button', title: 'Show this row in full', onclick: () => showDetail(line) }, line.row.index + 1) },
    { title: 'Page', class: 'value origin', cell: (line) => pageCell(line, oneHost) },
    ...(rows.some(({ change }) => change) ? [CHANGE_COLUMN] : []),
    { ...first, fills: ({ row }) => absence(row), cell: (line) => absence(line.row) || first.cell(line) },
    ...others,
  ]);
}
