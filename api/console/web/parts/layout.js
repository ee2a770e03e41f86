// The pieces that pages are laid out with.

import { h } from '../dom.js';
import { count, relative } from '../format.js';

/** @param {Child} title @param {{ parent?: [string, string], about?: Child, actions?: Child }} [parts] */
export const heading = (title, { parent, about, actions } = {}) => h('header.heading', {},
  h('div', {}, parent && h('a.parent', { href: parent[1] }, parent[0]), h('h1', {}, title), about && h('p.about', {}, about)),
  actions && h('div.actions', {}, actions));

/** @param {string} title @param {{ about?: Child, actions?: Child }} parts @param {...Child} content */
export const card = (title, { about, actions }, ...content) => h('section.card', { key: title },
  h('header', {}, h('div', {}, h('h2', {}, title), about && h('p.about', {}, about)), actions && h('div.actions', {}, actions)),
  content);

/** @param {string} title @param {Child} advice @param {Child} [action] */
export const empty = (title, advice, action) => h('div.empty', { key: 'empty' }, h('strong', {}, title), h('p', {}, advice), action);

/** @param {'warn' | 'bad' | 'info'} tone @param {...Child} content */
export const notice = (tone, ...content) => h('p.notice', { class: tone }, content);

/** @param {string} text @param {string} [tone] good, busy, warn or bad */
export const badge = (text, tone) => h('span.badge', { class: tone }, text);

/** @param {string} at */
export const time = (at) => h('time', { datetime: at, title: new Date(at).toLocaleString() }, relative(at));

/** @param {Record<string, Child>} values */
export const figures = (values) => h('dl.figures', {},
  Object.entries(values).map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));

/**
 * A cell that fills the rest of its row takes the place of those after it.
 * @template T
 * @typedef {{ title: Child, cell: (item: T) => Child, class?: string, fills?: (item: T) => unknown }} Column
 */

/** @template T @param {string} label @param {T[]} items @param {(item: T) => string | number} key @param {Column<T>[]} columns */
export const table = (label, items, key, columns) => h('div.table', { key: label, role: 'region', 'aria-label': label },
  h('table', {},
    h('thead', {}, h('tr', {}, columns.map((column) => h('th', { scope: 'col', class: column.class }, column.title)))),
    h('tbody', {}, items.map((item) => h('tr', { key: key(item) }, cells(item, columns))))));

/** @template T @param {T} item @param {Column<T>[]} columns */
function cells(item, columns) {
  const last = columns.findIndex((column, i) => i === columns.length - 1 || column.fills?.(item));
  return columns.slice(0, last + 1).map((column, i) => h('td', { class: column.class, colspan: i === last && columns.length - last }, column.cell(item)));
}

/** The offset of a list's last window. @param {number} first @param {number} total @param {number} size */
export const lastWindow = (first, total, size) => first + Math.max(0, Math.ceil((total - first) / size) - 1) * size;

/**
 * Buttons that move a window over a list.
 * @param {{ offset: number, shown: number, size: number, first?: number, total?: number, more: boolean }} window @param {(offset: number) => void} move
 */
export function pager({ offset, shown, size, first = 0, total, more }, move) {
  /** @param {string} label @param {boolean} possible @param {number} to */
  const step = (label, possible, to) => h('button', { type: 'button', disabled: !possible, onclick: () => move(to) }, label);
  return (offset > first || more) && h('div.pager', { key: 'pager' },
    h('span', {}, shown > 0 && [`${count(offset + 1)}–${count(offset + shown)}`, total !== undefined && ` of ${count(total)}`]),
    step('First', offset > first, first),
    step('Previous', offset > first, Math.max(first, offset - size)),
    step('Next', more, offset + shown),
    total !== undefined && step('Last', more, Math.max(offset + shown, lastWindow(first, total, size))));
}

/** What a list shows at a position past its end. */
export const pastTheEnd = () => empty('The list ends before here', 'Press First to see it from its start.');

/** A link to a crawled page. Any other kind of address stays text. @param {string} url @param {string} text */
export const outsideLink = (url, text) => (/^https?:\/\//i.test(url) ? h('a', { href: url, title: url, target: '_blank', rel: 'noreferrer' }, text) : text);
