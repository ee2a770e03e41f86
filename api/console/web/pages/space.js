// One space: its login, and the owner's choices for how it reaches sites.

import { get, path, Refusal, send } from '../api.js';
import { h } from '../dom.js';
import { lines } from '../format.js';
import { button, field, riskyButton } from '../parts/actions.js';
import { editor, textOf } from '../parts/editor.js';
import { badge, card, empty, heading, notice, time } from '../parts/layout.js';
import { proxyPart } from '../parts/proxy.js';
import { poll } from '../refresh.js';

const POLL_MS = 3000;

/** @param {View} view @param {string} name */
export function spacePage({ root, signal }, name) {
  const route = path`space/config?name=${name}`;
  const source = { load: () => get(route), save: (/** @type {object} */ edit) => send('PATCH', route, edit), saved: 'Saved. It applies to browsers and jobs that start from now on.' };
  const config = editor(source, [proxyPart, headersPart, extensionsPart], configCards, { class: 'primary' });
  const top = h('div.stack');
  root.append(top, config.element);
  return poll({ root: top, signal }, async () => {
    /** @type {{ spaces: Space[] }} */
    const { spaces } = await get('spaces');
    const space = spaces.find((listed) => listed.name === name);
    if (!space) {
      config.element.hidden = true;
      return empty('There is no such space', 'It may have been deleted.');
    }
    // The form loads last, so that what is above it never moves it under the pointer.
    const login = space.login && await loginCard(name);
    const damage = await source.load().then(config.show).then(() => null, (error) => damagedConfig(name, error));
    return [header(space), login, damage];
  }, POLL_MS);
}

/** Offers to replace a configuration that cannot be read. Any other failure is passed on. @param {string} name @param {unknown} error */
function damagedConfig(name, error) {
  if (!(error instanceof Refusal && error.code === 'checkpoint_invalid')) throw error;
  const clear = riskyButton('Clear them', 'The space’s proxy, headers and extensions are deleted, so that you can enter them again.', () => send('PUT', path`space?name=${name}`, {}));
  return card('Proxy, headers and extensions', { actions: clear }, notice('bad', error.message));
}

/** @param {Space} space */
const header = ({ name, login, holder, created_at }) => heading([h('span.clip', {}, name), login && badge('Login saved', 'good')], {
  parent: ['Spaces', '#/spaces'],
  about: [holder ? ['Held by ', h('a', { href: path`#/agents/${holder}` }, holder)] : 'Free', ' · made ', time(created_at)],
  actions: [
    login && riskyButton('Forget login', 'Its cookies and site storage are deleted, as are the pages that were kept with it. Its grants end, and jobs that use it pause. The site itself is not told, so sign out there too if that matters.', () => send('DELETE', path`space/login?name=${name}`)),
    riskyButton('Delete space', 'Its login, jobs, rows, kept pages, monitors and grants are deleted.', async () => {
      await send('DELETE', path`space?name=${name}`);
      location.hash = '#/spaces';
    }),
  ],
});

/** If the login cannot be read, the page must still show the buttons that fix it. @param {string} name */
const loginCard = async (name) => card('Login', { about: 'An agent that you let into this space uses what these sites have stored, and so acts as whoever signed in.' },
  await get(path`space/login?name=${name}`).then(({ sites }) => h('p', {}, sites.join(', ')), (error) => notice('bad', error.message)));

/** @param {...HTMLElement} fields */
function configCards(...[proxy, headers, extensions]) {
  const addHeader = () => headers.firstElementChild?.appendChild(headerRow()).querySelector('input')?.focus();
  return [
    card('Proxy', { about: 'Its browser, fetches and jobs all connect through this. A password is never shown again.' }, proxy),
    card('Headers', { about: 'Each goes only to the hosts that you name. Values are never shown again.', actions: button('Add header', addHeader) }, headers),
    card('Extensions', { about: 'A space with extensions gets a full Chromium of its own.' }, extensions),
  ];
}

/** @type {import('../parts/editor.js').Part<SpaceForm>} */
const headersPart = {
  name: 'headers',
  draw: ({ headers }) => h('div.stack', {}, headers.map(headerRow)),
  read: readHeaders,
  describe: ({ headers }) => headers.map(({ name, hosts }) => `${name} for ${hosts.join(', ')}`).join('; ') || 'none',
};

/** @type {import('../parts/editor.js').Part<SpaceForm>} */
const extensionsPart = {
  name: 'extensions',
  draw: ({ extensions }) => field('Folders', h('textarea.code', { name: 'extensions', rows: 2, spellcheck: 'false' }, extensions.join('\n')), 'One unpacked extension a line, as an absolute path on the server.'),
  read: (fields) => lines(textOf(fields, 'extensions')),
  describe: ({ extensions }) => extensions.join(', ') || 'none',
};

/** @param {SpaceHeader} [stored] */
function headerRow(stored) {
  const row = h('div.field-row', {},
    field('Name', h('input', { name: 'header', value: stored?.name, required: true, placeholder: 'X-Api-Key' })),
    field('Value', h('input', { name: 'value', required: !stored, placeholder: stored && 'Unchanged', spellcheck: 'false' })),
    field('Hosts', h('input', { name: 'hosts', value: stored?.hosts.join(', '), required: true, placeholder: 'example.com, *.example.com' })),
    button('Remove', () => row.remove()));
  return row;
}

/** @param {FormData} data @returns {SpaceHeader[]} */
function readHeaders(data) {
  const [names, values, hosts] = ['header', 'value', 'hosts'].map((name) => data.getAll(name).map((text) => String(text).trim()));
  return names.map((name, i) => ({ name, value: values[i], hosts: hosts[i].split(/[\s,;]+/).filter(Boolean) }));
}
