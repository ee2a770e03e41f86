// The reasons to doubt what a job or a monitor extracted.

import { h } from '../dom.js';
import { fieldName } from '../envelope.js';

/** @param {Warning[]} warnings */
export const warningList = (warnings) => h('ul.warnings', {},
  warnings.map(({ field, code, message }) => h('li', {}, h('strong', {}, fieldName(field)), ` (${code}): ${message}`)));

/** @param {Warning[] | undefined} warnings */
export const warningsNotice = (warnings) => warnings && h('section.notice.warn', { key: 'warnings', 'aria-label': 'Warnings' },
  h('strong', {}, 'Some values may be wrong'), warningList(warnings));
