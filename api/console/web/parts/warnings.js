// The reasons to doubt what a job or a monitor extracted.

import { h } from '../dom.js';

/** @param {Warning[]} warnings */
export const warningList = (warnings) => h('ul.warnings', {},
  warnings.map(({ field, code, message }) => h('li', {}, h('strong', {}, field.slice(1) || 'All data'), ` (${code}): ${message}`)));

/** @param {Warning[] | undefined} warnings @param {Child} [advice] */
export const warningsNotice = (warnings, advice) => warnings && h('section.notice.warn', { key: 'warnings', 'aria-label': 'Warnings' },
  h('strong', {}, 'Some values may be wrong'), warningList(warnings), advice && h('p', {}, advice));
