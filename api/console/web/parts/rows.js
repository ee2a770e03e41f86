// Rows as a table: extracted values, each with where on its page it was found, or else the pages' text.

import { path } from '../api.js';
import { h } from '../dom.js';
import { envelopeOf, fieldName, fieldsOf, itemsAt, membersOf, shortfalls, valueAt } from '../envelope.js';
import { count, plural, shortURL, valueText } from '../format.js';
import { changeBadge } from './change.js';
import { outsideLink, table } from './layout.js';
import { REMOVED } from './result.js';
import { notFound, requiredMark, sourceLine } from './value.js';

/** The most records shown of a row that is not unfolded. */
const FOLDED_RECORDS = 5;
const SHOWN_CHARS = 300;

/**
 * One line of the table: a row, or the item at a place in its list.
 * @typedef {{ row: Row, envelope?: Envelope, place: number, item?: unknown, items: number, last: boolean }} Line
 * @typedef {import('./layout.js').Column<Line>} Column
 */

/** The address of a row's own page, which may start on a field. @param {string} job @param {number} index @param {string} [field] */
export const rowAddress = (job, index, field) => path`#/jobs/${job}/${index + 1}` + (field ? path`?field=${field}` : '');

/** @param {Row} row @param {Field | undefined} list @param {boolean} unfolded @returns {Line[]} */
function linesOf(row, list, unfolded) {
  const envelope = envelopeOf(row);
  const items = envelope && list ? itemsAt(envelope.data, list.pointer) : [];
  const shown = items.length ? items.slice(0, unfolded ? undefined : FOLDED_RECORDS) : [undefined];
  return shown.map((item, place) => ({ row, envelope, place, item, items: items.length, last: place === shown.length - 1 }));
}

/** @param {string} text */
const excerpt = (text) => h('div.clip', { title: text.slice(0, SHOWN_CHARS) }, text.slice(0, SHOWN_CHARS));

/** @param {Field} field @param {unknown} value */
function brief(field, value) {
  if (value === undefined) return notFound(field);
  if (!Array.isArray(value)) return excerpt(valueText(value));
  return excerpt(field.kind === 'records' ? plural(value.length, 'record') : `${plural(value.length, 'item')}: ${valueText(value)}`);
}

/** What belongs to a whole row stands in its first line. @param {(line: Line) => Child} cell @returns {(line: Line) => Child} */
const once = (cell) => (line) => line.place === 0 && cell(line);

/** @param {Field} field @param {Field[]} fields @param {Field | undefined} list @returns {Column[]} */
function columnsOf(field, fields, list) {
  const title = (/** @type {Field} */ named) => [fieldName(named.pointer), requiredMark(named)];
  if (field.pointer !== list?.pointer) {
    return [{ title: title(field), class: 'value', cell: once(({ envelope }) => [brief(field, valueAt(envelope?.data, field.pointer)), sourceLine(envelope?.sources[field.pointer])]) }];
  }
  const members = field.kind === 'records' ? membersOf(fields, field) : [{ ...field, within: '' }];
  return members.map((member) => ({ title: title(member), class: 'value', cell: ({ item }) => brief(member, valueAt(item, member.within)) }));
}

/** Why a row has no content, if it has none. @param {Row} row */
const absence = (row) => (row.error ? h('span.aside.bad.clip', { title: row.error.message }, row.error.message) : row.change === 'removed' && h('span.aside.faint.clip', {}, REMOVED));

/** @param {Row} row @param {Field[]} fields @param {boolean} oneHost */
const aboutPage = (row, fields, oneHost) => [
  h('div.clip', {}, outsideLink(row.url, oneHost ? row.url.replace(/^\w+:\/\/[^/]*(?=\/)/, '') : shortURL(row.url))),
  row.final_url && h('small.clip', {}, 'redirected to ', outsideLink(row.final_url, shortURL(row.final_url))),
  row.warnings && h('small.warn', { title: row.warnings.map(({ message }) => message).join('\n') }, 'not all read'),
  shortfalls(row, fields).map((reason) => h('small.warn.reason', {}, reason)),
];

/** @type {Column} */
const CHANGE_COLUMN = { title: 'Change', class: 'label', cell: once(({ row }) => row.change && changeBadge(row.change)) };

/** @type {Column} */
const TEXT_COLUMN = { title: 'Text', class: 'wide', cell: ({ row }) => [excerpt(row.title ?? ''), h('small', {}, excerpt(row.text))] };

/**
 * @param {string} job @param {Row[]} rows
 * @param {{ given: Field[], each?: string, unfolded: number, unfold: (index: number) => void }} options each names the list that gives the lines, and unfolded is the index of the row that shows all of it.
 */
export function rowTable(job, rows, { given, each, unfolded, unfold }) {
  const fields = fieldsOf(rows, given);
  const list = fields.find((field) => (field.pointer === '' && field.kind === 'records') || (each && field.each === each));
  const oneHost = new Set(rows.map(({ url }) => URL.parse(url)?.host)).size === 1;
  const listFirst = membersOf(fields).sort((a, b) => Number(b.pointer === list?.pointer) - Number(a.pointer === list?.pointer));
  const [first = TEXT_COLUMN, ...others] = listFirst.flatMap((field) => columnsOf(field, fields, list));
  /** @param {Line} line */
  const aboutList = ({ row, envelope, place, items, last }) => list && items > 0 && [
    place === 0 && sourceLine(envelope?.sources[list.pointer]),
    last && place + 1 < items && h('button.plain', { type: 'button', onclick: () => unfold(row.index) }, `Show all ${count(items)}`),
  ];
  return table('Rows', rows.flatMap((row) => linesOf(row, list, row.index === unfolded)), ({ row, place }) => `${row.index} ${place}`, [
    { title: '#', class: 'number index', cell: once(({ row }) => h('a', { href: rowAddress(job, row.index), title: 'Open this row' }, row.index + 1)) },
    { title: 'Page', class: 'value origin', cell: (line) => [line.place === 0 && aboutPage(line.row, fields, oneHost), aboutList(line)] },
    ...(rows.some(({ change }) => change) ? [CHANGE_COLUMN] : []),
    { ...first, fills: ({ row }) => absence(row), cell: (line) => absence(line.row) || first.cell(line) },
    ...others,
  ]);
}
