import { download, get, path, send } from '../api.js';
import { h, patch } from '../dom.js';
import { bytes, plural, unmasked } from '../format.js';
import { attempt, button, riskyButton, toast } from '../parts/actions.js';
import { card, empty, heading, table } from '../parts/layout.js';
import { addToInbox } from '../parts/upload.js';
import { poll } from '../refresh.js';

const POLL_MS = 3000;

/** @param {View} view */
export function filesPage({ root, signal }) {
  const [report, boxes] = [h('div', { role: 'alert' }), h('div.stack')];
  root.append(heading('Files', { about: 'How files pass between you and your agents.' }), report, boxes);

  /** @param {HTMLInputElement} input */
  async function add(input) {
    const chosen = [...(input.files ?? [])];
    input.value = '';
    patch(report);
    const failures = await addToInbox(chosen);
    if (!failures.length) toast(`Added ${plural(chosen.length, 'file')}.`);
    else if (signal.aborted) toast(failures.join(' '), 'bad');
    else patch(report, h('ul.notice.bad', {}, failures.map((failure) => h('li', {}, failure))));
  }

  return poll({ root: boxes, signal }, async () => {
    /** @type {Box[]} */
    const [inbox, outbox] = await Promise.all([get('files/inbox'), get('files/outbox')]);
    const chooser = h('label.button', {}, 'Add files', h('input.unseen', {
      type: 'file', multiple: true,
      onclick: ({ target }) => !target.parentElement.ariaBusy, // a choice made during an upload would be dropped
      onchange: ({ target }) => attempt(() => add(target), target.parentElement),
    }));
    return [
      card('Inbox', { about: 'Every agent may upload these to a page, or import cookies from them.', actions: chooser }, listing('inbox', inbox)),
      card('Outbox', { about: 'What agents have handed to you. These came from the web, so open them with care.' }, listing('outbox', outbox)),
    ];
  }, POLL_MS);
}

/** @param {string} name @param {Box} box */
function listing(name, box) {
  if (!box.files.length) return empty('Empty', ['On the server this is ', h('code', {}, box.path)]);
  return table(name, box.files, (file) => file.name, [
    { title: 'Name', class: 'wide', cell: (file) => h('div.clip', { title: file.name }, unmasked(file.name)) },
    { title: 'Size', class: 'number minor', cell: (file) => bytes(file.bytes) },
    { title: 'Actions', class: 'buttons', cell: (file) => h('div.actions', {},
      button('Download', () => download(path`files/${name}/${file.name}`, file.name)),
      riskyButton('Delete', `“${unmasked(file.name)}” is deleted from the server.`, () => send('DELETE', path`files/${name}/${file.name}`))) },
  ]);
}
