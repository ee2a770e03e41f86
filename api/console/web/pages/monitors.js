import { get, path } from '../api.js';
import { h } from '../dom.js';
import { count, duration, shortURL } from '../format.js';
import { empty, heading, pager, table, time } from '../parts/layout.js';
import { monitorBadge } from '../parts/monitor.js';
import { poll, refresh } from '../refresh.js';

const MONITORS_PER_PAGE = 25;

/** @param {View} view */
export function monitorsPage(view) {
  let offset = 0;
  return poll(view, async () => {
    /** @type {{ monitors: Monitor[], next_offset: number | null }} */
    const { monitors, next_offset } = await get(path`monitors?offset=${offset}&limit=${MONITORS_PER_PAGE}`);
    return [
      heading('Monitors', { about: 'Pages that are checked again and again, and what has changed on them.' }),
      monitors.length ? monitorTable(monitors) : empty('No monitors', ['An agent that holds a space sets one with ', h('code', {}, 'site monitor'), '. You can with ', h('code', {}, 'swarmtab monitor'), '.']),
      pager({ offset, shown: monitors.length, size: MONITORS_PER_PAGE, more: next_offset !== null }, (to) => {
        offset = to;
        refresh();
      }),
    ];
  });
}

/** @param {Monitor[]} monitors */
const monitorTable = (monitors) => table('Monitors', monitors, ({ monitor }) => monitor, [
  { title: 'Site', class: 'wide', cell: ({ monitor, url, space, every }) => [
    h('a.name.clip', { href: path`#/monitors/${monitor}` }, shortURL(url) || monitor),
    h('small.clip', {}, `${space} · every ${duration(every)}`),
  ] },
  { title: 'State', cell: monitorBadge },
  { title: 'Last check', class: 'minor', cell: ({ checked_at }) => (checked_at ? time(checked_at) : h('span.faint', {}, 'Not yet')) },
  { title: 'Pages', class: 'number minor', cell: ({ pages }) => count(pages) },
  { title: 'Changes', class: 'number', cell: ({ change_count }) => count(change_count) },
]);
