// One monitor and its changes, newest first.

import { query, setQuery } from '../address.js';
import { get, path } from '../api.js';
import { h } from '../dom.js';
import { count, duration, shortURL, valueText } from '../format.js';
import { checkButton } from '../parts/again.js';
import { changeBadge } from '../parts/change.js';
import { card, empty, figures, heading, notice, outsideLink, pager, time } from '../parts/layout.js';
import { cancelButton, monitorBadge, monitorHealth } from '../parts/monitor.js';
import { warningList, warningsNotice } from '../parts/warnings.js';
import { webhookNotice } from '../parts/webhook.js';
import { poll } from '../refresh.js';
import { remembering } from '../remember.js';

const CHANGES_PER_PAGE = 25;
const POLL_MS = 3000;

/** @param {View} view @param {string} id */
export function monitorPage(view, id) {
  const route = path`monitors/${id}`;
  /** @type {ReturnType<typeof remembering<Change[]>>} */
  const recall = remembering();
  return poll(view, async () => {
    /** @type {Monitor} */
    const monitor = await get(`${route}?limit=1`);
    const { change_count: total, first_offset: first } = monitor;
    // The address has the number of the newest change shown, which later changes do not move.
    const end = Math.min(total, Math.max(first + 1, Math.trunc(Number(query().get('upto'))) || total));
    const start = Math.max(first, end - CHANGES_PER_PAGE);
    const changes = await recall(`${start} ${end}`, '', true, () => changesBetween(route, start, end));
    const { tone, why } = monitorHealth(monitor);
    return [
      header(monitor),
      (why || monitor.note) && notice(tone === 'bad' ? 'bad' : 'warn', why && h('strong', {}, `${why}. `), monitor.note),
      webhookNotice(monitor),
      warningsNotice(monitor.warnings),
      h('section.card', { key: 'summary' }, figures({
        'Pages watched': count(monitor.pages), Checks: count(monitor.checks), Changes: count(monitor.change_count),
        'Last check': monitor.checked_at ? time(monitor.checked_at) : '–', 'Next check': monitor.next_at ? time(monitor.next_at) : '–',
      })),
      card('Changes', { about: first > 0 && `The oldest ${count(first)} are no longer kept.` },
        changes.length ? changes.map((change, i) => changeEntry(change, start + i)).reverse() : noChanges(tone === 'bad'),
        pager({ offset: total - end, shown: end - start, size: CHANGES_PER_PAGE, total: total - first, more: start > first }, (to) => setQuery({ upto: to ? total - to : '' }))),
    ];
  }, POLL_MS);
}

/** A reply stops at a size, so large changes take several. @param {string} route @param {number} start @param {number} end @returns {Promise<Change[]>} */
async function changesBetween(route, start, end) {
  if (start >= end) return [];
  const { changes, next_offset: next } = await get(`${route}?offset=${start}&limit=${end - start}`);
  return [...changes, ...await changesBetween(route, next ?? end, end)];
}

/** @param {boolean} failing */
const noChanges = (failing) => (failing
  ? empty('No change has been seen', 'A check that reads no page cannot tell whether the site has changed.')
  : empty('Nothing has changed', 'The first check is the baseline. Later ones report what differs from it.'));

/** @param {Monitor} monitor */
const header = (monitor) => heading([h('span.clip', { title: monitor.url }, shortURL(monitor.url)), monitorBadge(monitor)], {
  parent: ['Monitors', '#/monitors'],
  about: `${monitor.monitor} · in the space “${monitor.space}” · every ${duration(monitor.every)}`,
  actions: monitor.state !== 'cancelled' && [cancelButton(monitor), checkButton(monitor)],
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
