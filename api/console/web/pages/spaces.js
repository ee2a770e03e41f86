import { get, path, send } from '../api.js';
import { h } from '../dom.js';
import { bytes, count } from '../format.js';
import { form } from '../parts/actions.js';
import { badge, empty, heading, table } from '../parts/layout.js';
import { poll } from '../refresh.js';

const POLL_MS = 3000;

/** @param {View} view */
export const spacesPage = (view) => poll(view, async () => {
  /** @type {{ spaces: Space[] }} */
  const { spaces } = await get('spaces');
  return [
    heading('Spaces', {
      about: 'Saved identities. Each keeps a login and jobs, and serves one agent at a time.',
      actions: form({ class: 'actions' }, create,
        h('input', { name: 'name', required: true, placeholder: 'Name', 'aria-label': 'Name of a new space' }),
        h('button.primary', {}, 'New space')),
    }),
    spaces.length ? spaceTable(spaces) : empty('No spaces', ['An agent makes one with ', h('code', {}, 'space use'), '. Make one here to give it a proxy, headers or extensions first.']),
  ];
}, POLL_MS);

/** @param {Record<string, string>} values */
async function create({ name }) {
  const created = await send('POST', 'spaces', { name });
  location.hash = path`#/spaces/${created.name}`;
}

/** @param {Space[]} spaces */
const spaceTable = (spaces) => table('Spaces', spaces, ({ name }) => name, [
  { title: 'Space', class: 'wide', cell: ({ name }) => h('a.name.clip', { href: path`#/spaces/${name}` }, name) },
  { title: 'Login', cell: ({ login }) => (login ? badge('Saved', 'good') : h('span.faint', {}, 'None')) },
  { title: 'Held by', cell: ({ holder, front }) => (holder ? h('a', { href: path`#/agents/${holder}` }, holder) : h('span.faint', {}, front ? 'Firecrawl’s clients' : 'Nobody')) },
  { title: 'Paused jobs', class: 'number minor', cell: ({ paused_jobs }) => count(paused_jobs) },
  { title: 'Rows kept', class: 'number minor', cell: (space) => bytes(space.bytes) },
]);
