// Every file that a job's rows can be saved as.

import { setQuery } from '../address.js';
import { download, path } from '../api.js';
import { h } from '../dom.js';
import { attempt } from './actions.js';

/** @param {string} label @param {string} title @param {() => unknown} save */
const choice = (label, title, save) => h('button', { type: 'button', key: label, title, onclick: (event) => attempt(save, event.currentTarget) },
  h('span.unseen', {}, 'Download '), label);

/** each names the list whose items are a table's lines. @param {Job} job @param {Outline} outline @param {string} each */
export function downloads({ job }, { markdown }, each) {
  /** @param {Record<string, string>} options */
  const save = (options) => () => download(`${path`jobs/${job}/download`}?${new URLSearchParams(options)}`);
  return h('div.downloads', { key: 'downloads' },
    h('span.about', { 'aria-hidden': 'true' }, 'Download'),
    choice('CSV', 'A table', save({ format: 'csv', each })),
    choice('XLSX', 'A table for a spreadsheet', save({ format: 'xlsx', each })),
    choice('Parquet', 'A table with typed columns', save({ format: 'parquet', each })),
    choice('JSONL', 'Each row with its data and sources, as the command line writes it', save({ format: 'jsonl', lines: 'unpacked' })),
    choice('Flat JSONL', 'Each line of the table as one flat record', save({ format: 'jsonl', lines: 'records', each })),
    markdown && choice('Markdown', 'A ZIP with a file for each page', save({ format: 'markdown' })));
}

/** Chooses the list that gives the lines of the table and of its downloads, if there is a choice. @param {Outline} outline @param {string} each */
export function listChoice({ fields, list }, each) {
  const lists = fields.flatMap((field) => field.each ?? []);
  const names = list ? lists : ['', ...lists];
  return names.length > 1 && h('label.each', { key: 'each' }, h('span.about', {}, 'A line for each'),
    h('select', { name: 'each', onchange: ({ target }) => setQuery({ each: target.value }) },
      names.map((name) => h('option', { value: name, selected: name === each }, name ? `item of ${name}` : 'page'))));
}
