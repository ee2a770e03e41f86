// What kept pages take, in all and for each job and monitor.

import { get, path } from '../api.js';
import { h } from '../dom.js';
import { bytes, count, shortURL } from '../format.js';
import { dropAllButton, dropButton } from '../parts/archive.js';
import { empty, figures, heading, pager, table } from '../parts/layout.js';
import { poll, refresh } from '../refresh.js';

const HOLDERS_PER_PAGE = 25;
const POLL_MS = 3000;

/** @param {string} id */
const kindOf = (id) => (id.startsWith('m_') ? 'monitor' : 'job');

/** @param {string} id */
const routeOf = (id) => `${kindOf(id)}s/${path`${id}`}`;

/** @param {View} view */
export function archivePage(view) {
  let wanted = 0;
  /** @type {Map<string, string>} A holder's URL never changes, so it is asked for once. */
  const urls = new Map();
  /** One that cannot be read is shown by its ID, so that it can still be dropped. @param {Holding} holding */
  const learnURL = async ({ id }) => urls.has(id) || get(`${routeOf(id)}?limit=1`).then(({ url }) => urls.set(id, url), () => {});

  return poll(view, async () => {
    /** @type {PageUsage} */
    const usage = await get('archive');
    const total = usage.holders.length;
    const offset = wanted < total ? wanted : 0;
    const shown = usage.holders.slice(offset, offset + HOLDERS_PER_PAGE);
    await Promise.all(shown.map(learnURL));
    return [
      heading('Kept pages', {
        about: 'Jobs and monitors keep the pages that they visit, to read them again and to tell what has changed.',
        actions: (total > 0 || usage.private_bytes > 0) && dropAllButton(),
      }),
      summary(usage),
      total ? holderTable(shown, urls) : empty('No kept pages', 'Each job and monitor that has any appears here.'),
      pager({ offset, shown: shown.length, size: HOLDERS_PER_PAGE, total, more: offset + shown.length < total }, (to) => {
        wanted = to;
        refresh();
      }),
    ];
  }, POLL_MS);
}

/** @param {PageUsage} usage */
const summary = (usage) => h('section.card', { key: 'summary' },
  figures({ 'In the database': bytes(usage.bytes), Limit: bytes(usage.limit_bytes), 'In memory': bytes(usage.private_bytes) }),
  h('progress', { value: usage.bytes / usage.limit_bytes, 'aria-label': 'Share of the limit' }),
  h('p.about', {}, 'At the limit, which is in ', h('a', { href: '#/settings' }, 'Settings'),
    ', the pages of the oldest ended jobs go first. A page that several share counts for each below, and once here.'));

/** @param {Holding[]} holders @param {Map<string, string>} urls */
const holderTable = (holders, urls) => table('Kept pages', holders, ({ id }) => id, [
  { title: 'Site', class: 'wide', cell: ({ id, space }) => [
    h('a.name.clip', { href: `#/${routeOf(id)}` }, shortURL(urls.get(id) ?? '') || id),
    h('small.clip', {}, `${kindOf(id)} ${id} · ${space ?? 'private'}`),
  ] },
  { title: 'Pages', class: 'number minor', cell: ({ pages }) => count(pages) },
  { title: 'Size', class: 'number', cell: (holding) => bytes(holding.bytes) },
  { title: 'Actions', class: 'buttons', cell: ({ id }) => dropButton(id) },
]);
