import { position, setPosition } from '../address.js';
import { get, path } from '../api.js';
import { h } from '../dom.js';
import { count, duration, shortURL } from '../format.js';
import { empty, heading, pager, pastTheEnd, table, time } from '../parts/layout.js';
import { cancelButton, monitorBadge, monitorHealth } from '../parts/monitor.js';
import { poll } from '../refresh.js';

const MONITORS_PER_PAGE = 25;

/** @param {View} view */
export function monitorsPage(view) {
  return poll(view, async () => {
    const offset = position();
    /** @type {{ monitors: Monitor[], next_offset: number | null }} */
    const { monitors, next_offset } = await get(path`monitors?offset=${offset}&limit=${MONITORS_PER_PAGE}`);
    return [
      heading('Monitors', { about: 'Pages that are checked again and again, and what has changed on them.' }),
      monitors.length ? monitorTable(monitors) : offset ? pastTheEnd() : empty('No monitors', ['Press Monitor this on a job that has ended. An agent that holds a space sets one with ', h('code', {}, 'site monitor'), '.']),
      pager({ offset, shown: monitors.length, size: MONITORS_PER_PAGE, more: next_offset !== null }, setPosition),
    ];
  });
}

/** @param {Monitor[]} monitors */
const monitorTable = (monitors) => table('Monitors', monitors, ({ monitor }) => monitor, [
  { title: 'Site', class: 'wide', cell: ({ monitor, url, space, every }) => [
    h('a.name.clip', { href: path`#/monitors/${monitor}` }, shortURL(url) || monitor),
    h('small.clip', {}, `${space} · every ${duration(every)}`),
  ] },
  { title: 'State', cell: (monitor) => [
    monitorBadge(monitor), h('small.minor', {}, monitorHealth(monitor).why), monitor.state === 'failed' && cancelButton(monitor),
  ] },
  { title: 'Last check', class: 'minor', cell: ({ checked_at }) => (checked_at ? time(checked_at) : h('span.faint', {}, 'Not yet')) },
  { title: 'Pages', class: 'number minor', cell: ({ pages }) => count(pages) },
  { title: 'Changes', class: 'number', cell: ({ change_count }) => count(change_count) },
]);
