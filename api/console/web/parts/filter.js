// Which of a job's rows are shown. The address holds that, under the names that the route for rows takes.

import { query, setQuery } from '../address.js';
import { find, h } from '../dom.js';
import { fieldName } from '../envelope.js';

/** @typedef {{ only?: string, field?: string, code?: string, search?: string }} Filter */

export const NO_FILTER = { only: '', field: '', code: '', search: '' };

/** @type {Record<string, string>} */
export const ROW_WARNINGS = {
  load_more: 'with more to load', still_changing: 'still changing', data_failed: 'missing their data', frame: 'with an unread frame',
  script_links: 'with links that a script writes', formats_cut: 'with a format cut', format_missing: 'lacking a format',
};

/** @returns {Filter} */
export const currentFilter = () => Object.fromEntries([...query()].filter(([name, value]) => Object.hasOwn(NO_FILTER, name) && value));

export const scrollToRows = () => find('#rows')?.scrollIntoView();

/** A count that leads to its rows. @param {Filter} filter @param {Child} text @param {Props} [props] */
export const rowsLink = (filter, text, props) => h('a', {
  ...props,
  href: `${location.hash.split('?')[0]}?${new URLSearchParams(filter)}`,
  onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setQuery({ ...NO_FILTER, ...filter, from: '' });
    scrollToRows();
  },
}, text);

/** @param {Filter} filter */
function filterName({ only = '', field = '', code }) {
  if (only === 'missing' || only === 'unsure') return `${fieldName(field)} ${only}`;
  const words = only === 'warned' ? (ROW_WARNINGS[code ?? ''] ?? 'with warnings') : only || 'all';
  return words[0].toUpperCase() + words.slice(1);
}

/** A form of one field. Once it is sent, the field follows its attribute again. @param {Props} props @param {(value: string) => void} submit */
const oneField = (props, submit) => h('form', {
  key: props.name, autocomplete: 'off',
  onsubmit(event) {
    event.preventDefault();
    const [input] = event.target.elements;
    const { value } = input;
    if ('value' in props) input.defaultValue = value;
    event.target.reset();
    submit(value);
  },
}, h('input', { ...props, 'aria-label': props.placeholder }));

/** @param {Job} job */
export function filterBar(job) {
  const filter = currentFilter();
  const usual = ['', 'complete', 'incomplete', 'failed'];
  /** @type {Filter[]} */
  const choices = [...usual.map((only) => ({ only })), ...(usual.includes(filter.only ?? '') ? [] : [filter])];
  return h('div.filters', { key: 'filters' },
    h('div.segments', { role: 'group', 'aria-label': 'Rows to show' }, choices.map((choice) => h('button', {
      type: 'button', 'aria-pressed': String(choice.only === (filter.only ?? '')),
      onclick: () => setQuery({ only: '', field: '', code: '', ...choice, from: '' }),
    }, filterName(choice)))),
    oneField({
      name: 'search', type: 'search', placeholder: 'Search the rows', maxlength: 200, value: filter.search ?? '',
      oninput: ({ target }) => target.value === '' && filter.search && target.form.requestSubmit(),
    }, (search) => setQuery({ search, from: '' })),
    oneField({ name: 'row', type: 'number', placeholder: 'Go to row', min: job.first_offset + 1, max: job.row_count, required: true },
      (from) => setQuery({ ...NO_FILTER, from: Number(from) })));
}
