// The owner's settings. Each card saves only what is on it.

import { get, send } from '../api.js';
import { h } from '../dom.js';
import { unmasked } from '../format.js';
import { GATES } from '../gates.js';
import { attempt, button, field, form, select, toast } from '../parts/actions.js';
import { card, heading, table } from '../parts/layout.js';
import { notifyButton } from '../parts/notify.js';
import { poll } from '../refresh.js';

const POLL_MS = 3000;

const LIMITS = {
  max_agents: 'Agents at once',
  approval_seconds: 'Wait for an approval (s)',
  grace_seconds: 'Idle session ends after (s)',
  max_life_seconds: 'Longest session (s)',
  page_seconds: 'One page operation (s)',
  max_body_mib: 'Largest page (MiB)',
  max_crawl_pages: 'Pages in a crawl',
  max_crawl_depth: 'Depth of a crawl',
  max_batch_urls: 'URLs in an agent’s batch',
  job_retention_mib: 'Rows kept for a job (MiB)',
  agent_retention_mib: 'Rows kept for an agent (MiB)',
  firecrawl_retention_mib: 'Rows kept for Firecrawl (MiB)',
  archive_mib: 'Kept pages in all (MiB)',
};

/** @param {object} patch */
async function save(patch) {
  await send('PATCH', 'settings', patch);
  toast('Saved.');
}

const saveButton = () => h('div.actions', {}, h('button', {}, 'Save'));

/** @param {View} view */
export const settingsPage = (view) => poll(view, async () => {
  /** @type {Settings} */
  const settings = await get('settings');
  return [
    heading('Settings', { about: 'Changes apply at once, also to agents that are connected.' }),
    gates(settings), standingGrants(settings), browser(settings), search(settings), firecrawl(settings), limits(settings),
  ];
}, POLL_MS);

/** @param {Settings} settings */
const gates = (settings) => card('Gates', { about: 'What happens when an agent wants to do something sensitive.', actions: notifyButton() },
  h('div.options', {}, Object.entries(GATES).map(([gate, { title, covers }]) => h('div', {},
    h('div', {}, title, h('small', {}, covers)),
    h('div.segments', { role: 'group', 'aria-label': title }, ['Ask', 'Allow', 'Deny'].map((label) => {
      const mode = label.toLowerCase();
      return button(label, () => save({ gates: { [gate]: mode } }), { class: mode, 'aria-pressed': String(settings.gates[gate] === mode) });
    }))))));

/** An earlier release accepted a local origin with a path. @param {string} gate @param {string} target */
const describeGrant = (gate, target) => (gate === 'allow_local' && !/^[^/]*\/\/[^/?#]*\/?\??#?$/.test(target)
  ? 'Grants nothing, since it has a path. Revoke it, and allow its whole origin if you mean to.'
  : GATES[gate].title);

/** @param {Settings} settings */
function standingGrants(settings) {
  /** @type {Record<string, string[]>} */
  const targets = { allow_local: settings.local_origins, ...settings.standing_grants };
  /** @param {string} gate @param {string[]} list */
  const store = (gate, list) => save(gate === 'allow_local' ? { local_origins: list } : { standing_grants: { [gate]: list } });
  const grants = Object.entries(targets).flatMap(([gate, list]) => list.map((target) => ({ gate, target })));
  return card('Always allowed', { about: 'Every agent passes these without asking. Revoking one also takes it from the agents and jobs that are using it.' },
    grants.length > 0 && table('Standing grants', grants, ({ gate, target }) => gate + target, [
      { title: 'Target', class: 'wide prose', cell: ({ gate, target }) => [h('code', {}, unmasked(target)), h('small', {}, describeGrant(gate, target))] },
      { title: 'Actions', class: 'buttons', cell: ({ gate, target }) => button('Revoke', () => store(gate, targets[gate].filter((other) => other !== target))) },
    ]),
    form({ class: 'actions' }, async ({ origin }, element) => {
      await store('allow_local', [...settings.local_origins, origin]);
      element.reset();
    },
    h('input', { name: 'origin', type: 'url', required: true, placeholder: 'http://localhost:3000', 'aria-label': 'A local origin' }),
    h('button', {}, 'Allow this local origin')));
}

/** @param {Settings} settings */
function browser(settings) {
  /** @param {string} name @param {string} title @param {string} hint */
  const toggle = (name, title, hint) => h('div', {},
    h('div', {}, title, h('small', {}, hint)),
    h('button.switch', { type: 'button', role: 'switch', 'aria-label': title, 'aria-checked': String(settings[name]), onclick: () => attempt(() => save({ [name]: !settings[name] })) }));
  return card('Browser', {},
    h('div.options', {},
      toggle('replay', 'Record replays', 'Keeps pictures and actions in memory, for you to export. Pauses while you have the browser.'),
      toggle('headed', 'Show browser windows', 'For browsers that open from now on. The server needs a display and a full Chromium.')),
    form({ class: 'stack' }, save,
      field('User agent', h('input', { name: 'user_agent', value: settings.user_agent, placeholder: 'The default', spellcheck: 'false' })),
      saveButton()));
}

/** @param {Settings} settings */
const search = ({ search: { provider, base_url, configured } }) => card('Search', { about: 'SearXNG needs its base URL and no key. Brave and Tavily need a key, which is never shown again, and goes only to the provider that it was entered for.' },
  form({ class: 'stack' }, async ({ key, ...rest }, element) => {
    const keyless = rest.provider === 'searxng';
    const changed = rest.provider && rest.provider !== provider;
    if (keyless && !rest.base_url) throw new Error('Enter the address of your SearXNG as the base URL.');
    if (changed && !keyless && configured && !key) throw new Error(provider === 'searxng' ? 'Enter this provider’s key.' : 'The saved key belongs to the other provider. Enter this one’s key.');
    // The address of a SearXNG must not be sent another provider's key.
    if (changed && provider === 'searxng' && rest.base_url === base_url) element.base_url.value = rest.base_url = '';
    await save({ search: rest.provider ? { ...rest, key: keyless ? null : key || undefined } : null });
    element.key.value = '';
  },
  h('div.columns', {},
    field('Provider', select('provider', [['', 'None'], ['searxng', 'SearXNG'], ['brave', 'Brave'], ['tavily', 'Tavily']], provider)),
    field('Key', h('input', { name: 'key', placeholder: configured && provider !== 'searxng' ? 'Unchanged' : null, spellcheck: 'false' })),
    field('Base URL', h('input', { name: 'base_url', type: 'url', value: base_url, placeholder: 'Your SearXNG, or the provider’s own' }))),
  saveButton()));

/** @param {Settings} settings */
const firecrawl = ({ firecrawl_space: space, firecrawl_webhook_signed: signed }) => card('Firecrawl’s clients', {
  about: 'Their jobs are kept in a space that is made for them, under a name that is not yet in use. The secret signs their webhooks, and is never shown again.',
  actions: signed && button('Stop signing', () => save({ firecrawl_webhook_secret: null })),
},
form({ class: 'stack' }, async ({ firecrawl_space, secret }, element) => {
  await save({ firecrawl_space, firecrawl_webhook_secret: secret || undefined });
  element.secret.value = '';
},
h('div.columns', {},
  field('Space', h('input', { name: 'firecrawl_space', value: space, required: true, spellcheck: 'false' })),
  field('Webhook secret', h('input', { name: 'secret', placeholder: signed ? 'Unchanged' : 'None: events are not signed', autocomplete: 'off', spellcheck: 'false' }))),
saveButton()));

/** @param {Settings} settings */
const limits = (settings) => card('Limits', {},
  form({ class: 'stack' }, (values) => save(Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)]))),
    h('div.grid', {}, Object.entries(LIMITS).map(([name, label]) => field(label, h('input', { name, type: 'number', min: 1, required: true, value: settings[name] })))),
    saveButton()));
