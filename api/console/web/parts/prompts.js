// What an agent's page asks of the owner, and why it did not load.

import { path, send } from '../api.js';
import { h } from '../dom.js';
import { unmasked } from '../format.js';
import { attempt, button, form, toast } from './actions.js';
import { afterInput } from './input.js';

const MAX_FILES = 100;
const MAX_MIB = 200;
// A page chooses which addresses are refused, and when. Allow is ignored for this long after they change.
const SETTLE_MS = 600;

let shownRefusals = '';
let refusalsMovedAt = 0;

/** @param {Agent} agent */
export function prompts(agent) {
  const refusals = JSON.stringify([agent.agent, agent.failure, agent.refused]);
  if (refusals !== shownRefusals) [shownRefusals, refusalsMovedAt] = [refusals, performance.now()];
  return bars(agent);
}

/** @param {Agent} agent */
const bars = (agent) => [
  agent.failure && !agent.challenge && h('div.page-dialog.bad', { key: 'failure' }, h('p', {}, h('strong', {}, 'The page did not load: '), `${agent.failure}.`)),
  agent.refused?.map((origin) => refusal(agent, origin)),
  agent.dialog && pageDialog(agent, agent.dialog),
  agent.challenge && (agent.challenge.overridden ? overriddenChallenge : challenge)(agent, agent.challenge),
  agent.chooser && chooser(agent, agent.chooser),
];

/** @param {Agent} agent @param {string} route @param {unknown} body */
const post = ({ agent }, route, body) => afterInput(agent, () => send('POST', path`agents/${agent}/` + route, body));

const cancel = () => h('button', { name: 'pressed', value: 'cancel' }, 'Cancel');

/** @param {Agent} agent @param {PageDialog} dialog */
const pageDialog = (agent, { type, message, default: offered }) => form({ class: 'page-dialog', key: `${type} ${message}` },
  ({ text, pressed }) => post(agent, 'dialog', { accept: pressed !== 'cancel', text }),
  h('p', {}, h('strong', {}, type === 'alert' ? 'The page says: ' : 'The page asks: '), type === 'beforeunload' ? 'Leave this page? Changes may not be saved.' : message),
  agent.taken_over && [
    type === 'prompt' && h('input', { name: 'text', value: offered, 'aria-label': 'Your answer to the page' }),
    h('button.primary', {}, 'OK'),
    type !== 'alert' && cancel(),
  ]);

/** @param {Agent} agent @param {Challenge} challenge */
const challenge = (agent, { origin, realm, again }) => form({ class: 'page-dialog wide', key: `challenge ${origin} ${realm}` },
  async ({ username, password, pressed }, element) => {
    await post(agent, 'credentials', pressed === 'cancel' ? { origin, cancel: true } : { origin, username, password });
    element.reset();
  },
  h('p', {}, h('strong', {}, origin), again ? ' did not accept that user name and password.' : ' asks for a user name and password.',
    realm && ` It says: “${unmasked(realm)}”.`,
    h('small', {}, 'They last only in this browser. They are not saved with the login, so fetches and crawls do not have them.')),
  h('input', { name: 'username', placeholder: 'User name', 'aria-label': 'User name', autocapitalize: 'off', spellcheck: 'false' }),
  h('input', { name: 'password', type: 'password', placeholder: 'Password', 'aria-label': 'Password', autocomplete: 'new-password' }),
  h('button.primary', {}, 'Sign in'),
  cancel());

/** @param {Agent} agent @param {Challenge} challenge */
const overriddenChallenge = (agent, { origin }) => h('div.page-dialog.bad', { key: `overridden ${origin}` },
  h('p', {}, h('strong', {}, origin), ' did not accept the Authorization header of ', h('a', { href: path`#/spaces/${agent.space ?? ''}` }, 'this space'), '.',
    h('small', {}, 'That header replaces any password that you could enter here. Correct or remove it; the change applies to browsers that start afterwards.')),
  button('Cancel', () => post(agent, 'credentials', { origin, cancel: true })));

/** @param {Agent} agent @param {Chooser} chooser */
function chooser(agent, { multiple }) {
  /** @param {HTMLInputElement} input */
  async function give(input) {
    const files = [...input.files ?? []];
    input.value = '';
    if (!files.length) return;
    const content = new Blob(files);
    if (files.length > MAX_FILES) throw new Error(`Choose at most ${MAX_FILES} files. The page got none.`);
    if (content.size > MAX_MIB * 2 ** 20) throw new Error(`That is more than ${MAX_MIB} MiB, so the page got nothing.`);
    await post(agent, `chooser?${files.map(({ name, size }) => path`name=${name}&bytes=${size}`).join('&')}`, content);
    toast(`The page has ${files.map(({ name }) => name).join(', ')}.`);
  }
  return h('div.page-dialog', { key: 'chooser' },
    h('p', {}, h('strong', {}, `The page asks for ${multiple ? 'files' : 'a file'}. `), multiple ? `Up to ${MAX_FILES}, and ${MAX_MIB} MiB in all.` : `Up to ${MAX_MIB} MiB.`,
      h('small', {}, 'The agent can read a file’s name, and whatever the page shows of it.')),
    h('label.button.primary', {}, multiple ? 'Choose files' : 'Choose a file',
      h('input.unseen', { type: 'file', multiple, onchange: ({ target }) => attempt(() => give(target), target.parentElement) })),
    button('Cancel', () => send('DELETE', path`agents/${agent.agent}/chooser`)));
}

/** @param {Agent} agent @param {string} origin */
function refusal(agent, origin) {
  async function allow() {
    if (performance.now() - refusalsMovedAt < SETTLE_MS) throw new Error('The addresses have just changed. Check this one, then press again.');
    await post(agent, 'allow', { origin });
    if (agent.failure && origin === agent.refused?.[0]) await post(agent, 'navigate', { action: 'reload' });
    else toast('Allowed. Reload the page, or repeat what you did.');
  }
  return h('div.page-dialog', { key: origin },
    h('p', {}, 'The local address ', h('strong', {}, origin), ' was refused. ',
      agent.local_denied ? ['Local addresses are denied in ', h('a', { href: '#/settings' }, 'Settings'), '.']
        : agent.taken_over ? 'If you allow it, the agent can reach it too.' : 'Take over to allow it.'),
    agent.taken_over && !agent.local_denied && button('Allow this address', allow, { class: 'primary', title: 'Grant this origin to this agent' }));
}
