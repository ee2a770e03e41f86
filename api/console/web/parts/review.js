// A job's review: how each field fared, and the pages that would teach most if they were corrected.

import { h } from '../dom.js';
import { fieldName } from '../envelope.js';
import { count, percent, plural, shortURL, valueText } from '../format.js';
import { rowsLink } from './filter.js';
import { card, table } from './layout.js';
import { rowAddress } from './rows.js';
import { requiredMark } from './value.js';

/** @typedef {Field & FieldReport} Reviewed */

/** @param {Job} job @param {Outline} outline @param {Review} review */
export function reviewCard(job, outline, review) {
  const fields = outline.fields.filter(({ pointer }) => Object.hasOwn(review.fields, pointer)).map((field) => ({ ...field, ...review.fields[field.pointer] }));
  const checks = review.check.filter(({ url }) => Object.hasOwn(review.rows, url));
  /** @param {Reviewed} field */
  function correctLink({ pointer }) {
    const index = review.doubted[pointer] ?? review.rows[checks[0]?.url] ?? job.first_offset;
    return outline.teachable && index < job.row_count && h('a', { href: rowAddress(job.job, index, pointer), 'aria-label': `Correct ${fieldName(pointer)}` }, 'Correct it');
  }
  return h('div.review', { key: 'review' }, card('Fields', { about: [`Of ${plural(review.pages, 'page')} read. A value is sure from a confidence of 90%. `, review.caveat] },
    table('Fields', fields, ({ pointer }) => pointer, [
      { title: 'Field', class: 'named', cell: (field) => h('div', {}, h('span.name', {}, fieldName(field.pointer)), requiredMark(field), warningCodes(field)) },
      { title: 'Filled', class: 'share filled', cell: (field) => share(field, field.filled, field.of, 'missing') },
      { title: 'Sure', class: 'share sure', cell: (field) => share(field, field.sure, review.unrated ? 0 : field.filled, 'unsure') },
      { title: 'Samples', class: 'wide', cell: samples },
      { title: 'Correct', class: 'buttons', cell: correctLink },
    ]),
    checks.length > 0 && h('div.checks', { key: 'checks' }, h('strong', {}, 'Pages to check'),
      checks.map(({ url }) => h('a.clip', { href: rowAddress(job.job, review.rows[url]), title: url }, shortURL(url).replace(/^[^/]*(?=\/.)/, ''))))));
}

/** @param {Reviewed} field */
const warningCodes = ({ warnings }) => warnings.length > 0 && h('small.warn', { title: warnings.map(({ message }) => message).join('\n') }, warnings.map(({ code }) => code).join(', '));

/** The rest leads to its rows. @param {Reviewed} field @param {number} part @param {number} whole @param {string} rest */
function share({ pointer }, part, whole, rest) {
  if (whole === 0) return h('span.faint', {}, '–');
  const lacking = pointer.includes('/*/') ? plural(whole - part, 'record') : count(whole - part);
  return [
    h('div', { title: `${count(part)} of ${count(whole)}` }, percent(part, whole), h('progress', { value: part / whole, class: part / whole < 0.9 && 'warn', 'aria-hidden': 'true' })),
    part < whole && h('small', {}, rowsLink({ only: rest, field: pointer }, `${lacking} ${rest}`)),
  ];
}

/** @param {Reviewed} field */
const samples = ({ samples: values, distinct }) => values.length > 0 && [
  h('div.samples', {}, [...new Set(values.map(valueText))].map((text) => h('span.clip', { title: text }, text))),
  h('small', {}, `${count(distinct)} distinct`),
];
