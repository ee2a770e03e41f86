// One monitor and its changes, newest first.

import { get, path, send } from '../api.js';
import { h } from '../dom.js';
import { count, duration, shortURL, valueText } from '../format.js';
import { riskyButton } from '../parts/actions.js';
import { changeBadge } from '../parts/change.js';
import { card, empty, figures, heading, notice, outsideLink, pager, time } from '../parts/layout.js';
import { monitorBadge } from '../parts/monitor.js';
import { warningList, warningsNotice } from '../parts/warnings.js';
import { webhookNotice } from '../parts/webhook.js';
import { poll, refresh } from '../refresh.js';

const CHANGES_PER_PAGE = 25;
const POLL_MS = 3000;

/** @param {View} view @param {string} id */
export function monitorPage(view, id) {
  const route = path`monitors/${id}`;
  let skipped = 0; // of the newest changes
  return poll(view, async () => {
    /** @type {Monitor} */
    const monitor = await get(`${route}?limit=1`);
    const end = monitor.change_count - skipped;
    const start = Math.max(monitor.first_offset, end - CHANGES_PER_PAGE);
    /** @type {Change[]} */
    const changes = start < end ? (await get(`${route}?offset=${start}&limit=${end - start}`)).changes : [];
    return [
      header(monitor, route),
      monitor.note && notice('warn', monitor.note),
      webhookNotice(monitor),
      warningsNotice(monitor.warnings),
      h('section.card', { key: 'summary' }, figures({
        'Pages watched': count(monitor.pages), Checks: count(monitor.checks), Changes: count(monitor.change_count),
        'Last check': monitor.checked_at ? time(monitor.checked_at) : '–', 'Next check': monitor.next_at ? time(monitor.next_at) : '–',
      })),
      card('Changes', {},
        changes.length ? changes.map((change, i) => changeEntry(change, start + i)).reverse() : empty('Nothing has changed', 'The first check is the baseline. Later ones report what differs from it.'),
        pager({ offset: skipped, shown: end - start, size: CHANGES_PER_PAGE, total: monitor.change_count - monitor.first_offset, more: start > monitor.first_offset }, (to) => {
          skipped = to;
          refresh();
        })),
    ];
  }, POLL_MS);
}

/** @param {Monitor} monitor @param {string} route */
const header = (monitor, route) => heading([h('span.clip', { title: monitor.url }, shortURL(monitor.url)), monitorBadge(monitor)], {
  parent: ['Monitors', '#/monitors'],
  about: `${monitor.monitor} · in the space “${monitor.space}” · every ${duration(monitor.every)}`,
  actions: monitor.state !== 'cancelled' && riskyButton('Cancel monitor', 'It checks no more, and its kept pages are deleted. Its changes stay readable.', () => send('POST', `${route}/cancel`)),
});

/** @param {Change} change @param {number} offset */
const changeEntry = ({ url, final_url: finalURL, at, change, fields = {}, diff, truncated, note, warnings }, offset) => h('article.change', { key: offset },
  h('header', {}, changeBadge(change), h('span.clip', {}, outsideLink(url, shortURL(url))), time(at)),
  finalURL && h('p', {}, 'Redirected to ', outsideLink(finalURL, shortURL(finalURL))),
  note && h('p', {}, note),
  warnings && warningList(warnings),
  h('dl', {}, Object.entries(fields).map(([name, values]) => [
    h('dt', {}, name),
    h('dd', {}, values.old !== null && h('del', {}, valueText(values.old)), ' ', values.new !== null && h('ins', {}, valueText(values.new))),
  ])),
  diff && h('pre.snippet', { tabindex: 0 }, diff.split('\n').map((line) => h(line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span', {}, `${line}\n`))),
  truncated && h('p.about', {}, 'More changed than is shown.'));
