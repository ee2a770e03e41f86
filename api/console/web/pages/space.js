// One space: its login, and the owner's choices for how it reaches sites.

import { get, path, send } from '../api.js';
import { h } from '../dom.js';
import { lines } from '../format.js';
import { button, field, form, riskyButton, toast } from '../parts/actions.js';
import { badge, card, empty, heading, notice, time } from '../parts/layout.js';
import { poll } from '../refresh.js';

const POLL_MS = 3000;

/** @param {View} view @param {string} name */
export async function spacePage({ root, signal }, name) {
  // The editor is shown only after the content above it is drawn, so that it never moves under the pointer.
  const [top, editor] = [h('div.stack'), h('div.stack', { hidden: true })];
  root.append(top, editor);
  poll({ root: top, signal }, async () => {
    /** @type {{ spaces: Space[] }} */
    const { spaces } = await get('spaces');
    const space = spaces.find((listed) => listed.name === name);
    const login = space?.login && await loginCard(name);
    editor.hidden = !space;
    return space ? [header(space), login] : empty('There is no such space', 'It may have been deleted.');
  }, POLL_MS);

  /** @param {SpaceConfig} config */
  const edit = (config) => editor.replaceChildren(configForm(config, async (changed) => {
    edit(await send('PUT', path`space?name=${name}`, changed));
    toast('Saved. It applies to browsers and jobs that start from now on.');
  }));
  // If the configuration cannot be read, show an empty editor, so that it can still be replaced or the space deleted.
  await get(path`space?name=${name}`).then(edit, (error) => {
    edit({});
    editor.prepend(notice('bad', error.message));
  });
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

/** @param {SpaceConfig} config @param {(config: SpaceConfig) => unknown} save */
function configForm({ proxy, headers = [], extensions = [] }, save) {
  const headerRows = h('div.stack', {}, headers.map(headerRow));
  const addHeader = () => headerRows.appendChild(headerRow()).querySelector('input')?.focus();
  return form({ class: 'stack' }, (values, element) => save({ proxy: values.proxy.trim(), headers: readHeaders(new FormData(element)), extensions: lines(values.extensions) }),
    card('Proxy', { about: 'Its browser, fetches and jobs all connect through this. A password is never shown again.' },
      field('Address', h('input', { name: 'proxy', value: proxy, placeholder: 'http://user:password@proxy.example:3128', spellcheck: 'false' }), 'http, https or socks5')),
    card('Headers', { about: 'Each goes only to the hosts that you name. Values are never shown again.', actions: button('Add header', addHeader) }, headerRows),
    card('Extensions', { about: 'A space with extensions gets a full Chromium of its own.' },
      field('Folders', h('textarea.code', { name: 'extensions', rows: 2, spellcheck: 'false' }, extensions.join('\n')), 'One unpacked extension a line, as an absolute path on the server.')),
    h('div.actions', {}, h('button.primary', {}, 'Save')));
}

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
