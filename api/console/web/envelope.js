// Reads a row's extracted data by its fields. A field's pointer has "*" for any record of a list.

import { isRecord, parse } from './json.js';

/** From this confidence a value is sure. */
export const SURE = 0.9;

/** @type {WeakMap<Row, Envelope>} */
const parsed = new WeakMap();

/** A row's envelope, unless it has no extracted data. @param {Row} row */
export function envelopeOf(row) {
  if (row.error || row.change === 'removed' || row.format !== 'json') return undefined;
  if (!parsed.has(row)) parsed.set(row, parse(row.text));
  return parsed.get(row);
}

/** @param {string} pointer */
const stepsOf = (pointer) => pointer.split('/').slice(1).map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

/** A pointer as the owner reads it, such as product.price or items[].name. @param {string} pointer */
export const fieldName = (pointer) => (pointer ? stepsOf(pointer.replace(/^\/\*(?=\/)/, '')).join('.').replaceAll('.*.', '[].') : 'All data');

/** A pointer into one row's data as the owner reads it, such as items[2].name. Records count from 1. @param {string} pointer */
export const placeName = (pointer) => stepsOf(pointer).map((step) => (/^\d+$/.test(step) ? `[${Number(step) + 1}]` : `.${step}`)).join('').replace(/^\./, '') || 'The list';

/** A pointer into one row's data, with "*" for each record. @param {string} pointer */
export const fieldOf = (pointer) => pointer.replace(/\/\d+(?=\/)/g, '/*');

/** Whether a pointer is outer, or names a part of it. @param {string} pointer @param {string} outer */
export const isWithin = (pointer, outer) => `${pointer}/`.startsWith(`${outer}/`);

/** The value at a pointer with no "*", or undefined. @param {unknown} data @param {string} pointer @returns {any} */
export const valueAt = (data, pointer) => stepsOf(pointer).reduce((value, step) => ((isRecord(value) || Array.isArray(value)) && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined), data) ?? undefined;

/** The items of the list at a pointer. @param {unknown} data @param {string} pointer @returns {unknown[]} */
export function itemsAt(data, pointer) {
  const list = valueAt(data, pointer);
  return Array.isArray(list) ? list : [];
}

/** The fields of the data itself, or of a list's records, each with its pointer from there. @param {Field[]} fields @param {Field} [list] */
export function membersOf(fields, list) {
  const start = list ? `${list.pointer}/*` : '';
  return fields
    .filter(({ pointer, kind }) => kind !== 'object' && (!list || pointer.startsWith(`${start}/`)))
    .map((field) => ({ ...field, within: field.pointer.slice(start.length) }))
    .filter(({ within }) => !fields.some(({ pointer, kind }) => kind === 'records' && pointer !== list?.pointer && pointer.length >= start.length && (start + within).startsWith(`${pointer}/*/`)));
}

/** The given fields, and then those that only the rows tell of. @param {Row[]} rows @param {Field[]} [given] */
export function fieldsOf(rows, given = []) {
  const fields = new Map(given.map((field) => [field.pointer, field]));
  /** @param {Envelope} envelope @param {unknown} value @param {string} pointer @param {boolean} [isItem] */
  function learn(envelope, value, pointer, isItem) {
    const hasRecords = Array.isArray(value) && value.length > 0 && value.every(isRecord);
    const kind = hasRecords ? 'records' : isRecord(value) && !envelope.sources[pointer] ? 'object' : 'value';
    if (!isItem && !fields.has(pointer)) fields.set(pointer, { pointer, kind });
    if (fields.get(pointer)?.kind === 'value') return;
    if (hasRecords) for (const record of value) learn(envelope, record, `${pointer}/*`, true);
    if (isRecord(value)) for (const [name, member] of Object.entries(value)) learn(envelope, member, `${pointer}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`);
  }
  const envelopes = rows.flatMap((row) => envelopeOf(row) ?? []);
  for (const envelope of envelopes) learn(envelope, envelope.data, '');
  for (const pointer of envelopes.flatMap(missingFields)) if (!fields.has(pointer)) fields.set(pointer, { pointer, kind: 'value' });
  return [...fields.values()];
}

/** The fields that the data, or any of its records, lacks. @param {Envelope} envelope */
function missingFields({ data, missing }) {
  return [...new Set(missing.map((pointer) => {
    let value = data;
    return pointer.replace(/\/[^/]*/g, (step) => {
      const inList = Array.isArray(value);
      value = value?.[stepsOf(step)[0]];
      return inList ? '/*' : step;
    });
  }))];
}

/** @param {unknown} value @returns {boolean} */
const isEmpty = (value) => (Array.isArray(value) || isRecord(value) ? Object.values(value).every(isEmpty) : value === null || value === '');

/** Why a row that was read is not complete, in short sentences. It is empty for one that is. @param {Row} row @param {Field[]} fields */
export function shortfalls(row, fields) {
  const envelope = envelopeOf(row);
  if (!envelope) return row.truncated ? ['Only part of the page’s text was kept.'] : [];
  if (envelope.complete) return [];
  const absent = missingFields(envelope);
  const lacking = fields.filter(({ pointer, required }) => required && absent.includes(pointer))
    .map(({ pointer }) => `${fieldName(pointer)}: not found${pointer.includes('/*/') ? ' in some records' : ''}, and required.`);
  const reasons = [...lacking, ...(envelope.truncated ? cuts(row, envelope, fields) : [])];
  if (lacking.length) return reasons;
  if (isEmpty(envelope.data)) return ['No value was found.', ...reasons];
  const notFound = absent.length ? ` Not found: ${absent.map(fieldName).join(', ')}.` : '';
  return envelope.validated ? reasons : [`The data does not pass the schema.${notFound}`, ...reasons];
}

/**
 * An envelope has one mark for a list that was cut and for a page that was read in part. Its row is marked only for the
 * second, or for a cut in one of its further formats.
 * @param {Row} row @param {Envelope} envelope @param {Field[]} fields
 */
function cuts(row, { data }, fields) {
  const full = fields.filter(({ pointer, max_items: most }) => most && itemsAt(data, pointer).length === most)
    .map(({ pointer, max_items: most }) => `${pointer ? fieldName(pointer) : 'The list'} (maxItems ${most})`).join(' or ');
  if (!row.truncated) return [`${full || 'A list (maxItems)'} was cut: the page has more.`];
  if (!full) return ['Only part of the page was read.'];
  return [row.formats ? `${full} was cut, or only part of the page was read.` : `Only part of the page was read, and ${full} is full.`];
}
