// What the corrections would change, and the way to apply them.

import { query } from '../address.js';
import { h } from '../dom.js';
import { fieldName, fieldOf, placeName } from '../envelope.js';
import { count, plural, shortURL, valueText } from '../format.js';
import { pagesRead } from '../parts/job.js';
import { notice } from '../parts/layout.js';
import { rowAddress } from '../parts/rows.js';

/** @param {TriedPage[]} pages @param {Job} job @param {Lesson} lesson */
export function trialSummary(pages, job, lesson) {
  const changed = pages.filter((page) => page.change_count > 0).length;
  const losing = pages.filter((page) => page.lost > 0).length;
  const all = pagesRead(job);
  const given = Object.values(lesson.corrections).flatMap(Object.entries).filter(([, { value }]) => value !== null);
  const rare = [...new Set(given.map(([pointer]) => fieldOf(pointer)))]
    .map((field) => ({ field, on: pages.filter(({ found }) => found.includes(field)).length })).filter(({ on }) => 2 * on <= pages.length);
  return [
    h('strong', {}, `Changes ${count(changed)} of ${pages.length < all ? `${plural(pages.length, 'page')} tried, out of ${count(all)}` : plural(all, 'page')}. `),
    losing > 0 && h('span.warn', {}, `${count(losing)} would lose a value. `),
    rare.map(({ field, on }) => h('span.warn', {}, `${fieldName(field)} is found on ${on ? `only ${count(on)}` : 'none'} of the ${count(pages.length)}. `)),
  ];
}

const SHOWN_ELSEWHERE = 4;

/** A field's first new values on other pages. @param {TriedPage[]} pages @param {string} pointer @param {string} job @param {number} open the index of the open row */
export function changesElsewhere(pages, pointer, job, open) {
  const taught = pages.some(({ found }) => found.includes(fieldOf(pointer)));
  const changed = pages.flatMap((page) => {
    const change = page.changes.find(({ field }) => field === fieldOf(pointer));
    const lacks = taught && !page.found.includes(fieldOf(pointer));
    return (change || lacks) && page.index !== open ? { page, value: change?.new ?? null } : [];
  });
  const [kept, lost] = [changed.filter(({ value }) => value !== null), changed.filter(({ value }) => value === null)];
  const shown = [...kept.slice(0, SHOWN_ELSEWHERE - Math.min(lost.length, 2)), ...lost].slice(0, SHOWN_ELSEWHERE);
  return changed.length > 0 && h('div.elsewhere', { key: 'elsewhere' }, h('small', {}, 'Other pages would get:'),
    shown.map(({ page, value }) => [rowLink(job, page), h(value === null ? 'span.warn' : 'ins.clip', {}, excerpt(value))]),
    lost.length > 0 && h('small', {}, 'If such a page has the value, open it and point there too.'));
}

/** @param {Trial} trial @param {Lesson} lesson @param {string} job @param {number} shown the index of the open row */
export function trialDetails({ learnt = {}, pages }, lesson, job, shown) {
  const taught = new Set(Object.values(lesson.corrections).flatMap(Object.keys).map(fieldOf));
  const others = pages.filter(({ index, unmet }) => index !== shown && unmet);
  const unchanged = pages.filter((page) => !page.change_count);
  return [
    others.map((page) => notice('bad', rowLink(job, page), ` would not get what you gave for ${page.unmet?.map(placeName).join(', ')}.`)),
    h('ul.rules', { key: 'rules' }, Object.entries(learnt).filter(([pointer, { rule }]) => taught.has(pointer) || rule).map(([pointer, { rule, problem }]) => h('li', {},
      h('strong', {}, fieldName(pointer)), ' ', rule && h('code', {}, rule), ' ', problem && h('span.warn', {}, problem.replace(/: examples\[.*/, ''))))),
    pages.filter((page) => page.change_count > 0).toSorted((a, b) => Number(b.lost > 0) - Number(a.lost > 0) || a.index - b.index).map((page) => h('article.change', { key: page.index },
      h('header', {}, rowLink(job, page), h('span.clip.faint', {}, shortURL(page.url))),
      h('dl', {}, page.changes.map((change) => [
        h('dt', {}, placeName(change.pointer)),
        h('dd', {}, h(change.old === null ? 'span.faint' : 'del', {}, excerpt(change.old)), ' → ', h(change.new === null ? 'span.warn' : 'ins.new', {}, excerpt(change.new))),
      ])),
      page.change_count > page.changes.length && h('small', {}, `and ${plural(page.change_count - page.changes.length, 'more change')}`))),
    unchanged.length > 0 && h('p.about', { key: 'unchanged' }, 'The same as before: ', unchanged.toSorted((a, b) => a.index - b.index).map((page, i) => [i > 0 && ', ', rowLink(job, page)]), '.'),
  ];
}

/** @param {string} job @param {{ index: number }} page */
export const rowLink = (job, { index }) => h('a.row-link', { href: rowAddress(job, index, query().get('field') ?? '') }, `Row ${count(index + 1)}`);

const SHOWN_CHARS = 300;

/** @param {unknown} value */
function excerpt(value) {
  const text = value === null ? 'not found' : valueText(value);
  return text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS / 2)} … ${text.slice(-SHOWN_CHARS / 2)}` : text;
}
