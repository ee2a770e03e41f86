// Extracted values and their sources, in full.

import { h } from '../dom.js';
import { SURE } from '../envelope.js';
import { percent, valueText } from '../format.js';
import { isRecord } from '../json.js';

/** A list as its items, and an object as its names and values. @param {unknown} value @returns {Child} */
export function wholeValue(value) {
  if (Array.isArray(value) && value.length) return h('ul.items', {}, value.map((item) => h('li', {}, wholeValue(item))));
  if (isRecord(value)) return h('dl.pairs', {}, Object.entries(value).map(([name, member]) => [h('dt', {}, name), h('dd', {}, wholeValue(member))]));
  return valueText(value);
}

/** @param {Field} field */
export const notFound = ({ required }) => h('span', { class: required ? 'warn' : 'faint' }, 'not found');

/** @param {{ required?: boolean }} field */
export const requiredMark = ({ required }) => required && [' ', h('small.required', {}, 'required')];

/** Where a value was found, and how sure that is. @param {Source | undefined} source */
export const sourceLine = (source) => source && h('small.source', { title: source.at },
  h('b', {}, source.kind), ' ',
  source.confidence ? [h('span.sureness', { class: source.confidence < SURE && 'warn', title: 'Confidence' }, percent(source.confidence, 1)), ' '] : null,
  h('span.clip', {}, h('bdi', {}, source.at)));
