// One row whole.

import { h } from '../dom.js';
import { envelopeOf, fieldName, fieldsOf, itemsAt, membersOf, shortfalls, valueAt } from '../envelope.js';
import { plural, shortURL } from '../format.js';
import { notice, outsideLink, table } from './layout.js';
import { notFound, requiredMark, sourceLine, wholeValue } from './value.js';

export const REMOVED = 'The site no longer has this page, or no longer links to it.';

/**
 * Every value of a row with its source, every record of its lists, and what it lacks.
 * @param {Row} row @param {Field[]} [given] The fields of the job's outline. Without them, required ones cannot be told.
 */
export function pageResult(row, given) {
  const fields = fieldsOf([row], given);
  const reasons = shortfalls(row, fields);
  return h('div.stack.result', {},
    row.final_url && notice('info', 'Redirected to ', outsideLink(row.final_url, shortURL(row.final_url))),
    reasons.length > 0 && notice('warn', h('strong', {}, 'Incomplete. '), reasons.join(' ')),
    row.warnings?.map(({ message }) => notice('warn', message)),
    content(row, fields),
    Object.entries(row.formats ?? {}).map(([format, text]) => h('details', { key: format },
      h('summary', {}, `As ${format}`), snippet(typeof text === 'string' ? text : JSON.stringify(text, null, 2)))));
}

/** @param {string} text */
const snippet = (text) => h('pre.snippet', { tabindex: 0 }, text);

/** @param {Row} row @param {Field[]} fields */
function content(row, fields) {
  if (row.error) return notice('bad', h('strong', {}, 'The page could not be read: '), row.error.message);
  if (row.change === 'removed') return notice('info', REMOVED);
  const envelope = envelopeOf(row);
  if (!envelope) return snippet(row.text);
  const members = membersOf(fields);
  const isListed = (/** @type {Field} */ { kind, pointer }) => kind === 'records' && itemsAt(envelope.data, pointer).length > 0;
  const single = members.filter((field) => !isListed(field));
  return [
    single.length > 0 && table('Fields', single, ({ pointer }) => pointer, [
      { title: 'Field', class: 'label', cell: (field) => [fieldName(field.pointer), requiredMark(field)] },
      { title: 'Value and source', class: 'prose', cell: (field) => [valueOf(field, valueAt(envelope.data, field.pointer)), sourceLine(envelope.sources[field.pointer])] },
    ]),
    members.filter(isListed).map((list) => records(envelope, list, fields)),
  ];
}

/** @param {Field} field @param {unknown} value */
const valueOf = (field, value) => (value === undefined ? notFound(field) : wholeValue(value));

/** A list has one source, for all its records. @param {Envelope} envelope @param {Field} list @param {Field[]} fields */
function records({ data, sources }, list, fields) {
  const items = itemsAt(data, list.pointer).map((record, i) => ({ record, number: i + 1 }));
  const name = list.pointer && fieldName(list.pointer);
  return h('section.records', { key: list.pointer },
    h('div', {}, h('strong', {}, name && `${name}: `, plural(items.length, 'record')), requiredMark(list), sourceLine(sources[list.pointer])),
    table(name || 'Records', items, ({ number }) => number, [
      { title: '#', class: 'number label faint', cell: ({ number }) => number },
      ...membersOf(fields, list).map((field) => ({
        title: [fieldName(field.within), requiredMark(field)], class: 'prose',
        cell: (/** @type {{ record: unknown }} */ { record }) => valueOf(field, valueAt(record, field.within)),
      })),
    ]));
}
