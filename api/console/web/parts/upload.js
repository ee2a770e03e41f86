// Adds the files that the owner chose to the Inbox, each under its own name.

import { get, path, Refusal, send } from '../api.js';
import { h } from '../dom.js';
import { bytes, unmasked } from '../format.js';
import { modal } from './actions.js';

/**
 * Tries every file, and gives a sentence for each that was not added. Questions come last, so that none holds up another file.
 * @param {File[]} chosen @returns {Promise<string[]>}
 */
export async function addToInbox(chosen) {
  /** @type {string[]} */
  const failures = [];
  /** @type {File[]} */
  const taken = [];
  /** @param {File} file @param {boolean} replace */
  const add = (file, replace) => put(file, replace).catch((error) => {
    if (error instanceof Refusal && error.code === 'exists') taken.push(file);
    else failures.push(`“${unmasked(file.name)}” was not added. ${error.message}`);
  });
  for (const file of chosen) await add(file, false);
  for (const file of taken) {
    if (await mayReplace(file)) await add(file, true);
    else failures.push(`“${unmasked(file.name)}” was not added. The Inbox keeps its earlier file of that name.`);
  }
  return failures;
}

/** @param {File} file @param {boolean} replace */
async function put(file, replace) {
  // The server would refuse these too, but a browser reports an upload that is cut short as no answer.
  /** @type {Box} */
  const { files, max_bytes: most } = await get('files/inbox');
  if (file.size > most) throw new Error(`It is larger than the ${bytes(most)} that a file may hold.`);
  await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error('The browser cannot read it. It may be a folder, or have moved.')));
  if (!replace && files.some(({ name }) => name === file.name)) throw new Refusal(409, 'The name is taken.', 'exists');
  await send('PUT', path`files/inbox/${file.name}?replace=${String(replace)}`, file);
}

/** @param {File} file */
const mayReplace = async ({ name, size }) => 'yes' === await modal({ 'aria-label': 'Replace the file' },
  h('h2', {}, `Replace “${unmasked(name)}”?`),
  h('p.about', {}, `The Inbox already has a file of this name. If you replace it, agents get the new one (${bytes(size)}), and the old one is deleted.`),
  h('form.actions', { method: 'dialog' },
    h('button', { autofocus: true }, 'Keep the old one'),
    h('button.danger.primary', { value: 'yes' }, 'Replace')));
