// The owner's settings. Each control saves only what the owner changed.

import { get, send } from '../api.js';
import { h, patch } from '../dom.js';
import { unmasked } from '../format.js';
import { GATES } from '../gates.js';
import { LABELS, LIMITS } from '../labels.js';
import { attempt, button, field, form, select, toast } from '../parts/actions.js';
import { editor, textOf } from '../parts/editor.js';
import { card, heading, table } from '../parts/layout.js';
import { notifyButton } from '../parts/notify.js';
import { poll } from '../refresh.js';

const POLL_MS = 3000;

/** @typedef {import('../parts/editor.js').Part<Settings>} Part */

const ROUTE = 'settings?versions=true';

/** @type {{ load: () => Promise<Settings>, save: (edit: object) => Promise<Settings>, saved: string }} */
const source = { load: () => get(ROUTE), save: (edit) => send('PATCH', ROUTE, edit), saved: 'Saved.' };

/** @param {object} edit */
async function save(edit) {
  await source.save(edit);
  toast(source.saved);
}

/** @param {View} view */
export function settingsPage({ root, signal }) {
  const [top, switches, signing] = [h('div.stack'), h('div.options'), h('div')];
  const editors = [
    editor(source, [userAgentPart], (fields) => fields),
    editor({ ...source, save: saveSearch }, [searchPart], (fields) => fields),
    editor(source, [firecrawlSpacePart, webhookSecretPart], (...fields) => h('div.columns', {}, fields)),
    editor(source, Object.keys(LIMITS).map(limitPart), (...fields) => h('div.grid', {}, fields)),
  ];
  const [userAgent, search, firecrawl, limits] = editors.map(({ element }) => element);
  const forms = h('div.stack', { hidden: true },
    card('Browser', {}, switches, userAgent),
    card('Search', { about: 'SearXNG needs its base URL and no key. Brave and Tavily need a key, which is never shown again, and goes only to the provider that it was entered for.' }, search),
    card('Firecrawl’s clients', {
      about: 'Their jobs are kept in a space that is made for them, under a name that is not yet in use. The secret signs their webhooks, and is never shown again.',
      actions: signing,
    }, firecrawl),
    card('Limits', {}, limits));
  root.append(top, forms);
  return poll({ root: top, signal }, async () => {
    const settings = await source.load();
    for (const { show } of editors) show(settings);
    patch(switches, browserSwitches(settings));
    patch(signing, settings.firecrawl_webhook_signed && button('Stop signing', () => save({ firecrawl_webhook_secret: null })));
    forms.hidden = false;
    return [heading('Settings', { about: 'Changes apply at once, also to agents that are connected.' }), gates(settings), standingGrants(settings)];
  }, POLL_MS);
}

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

/** @param {Settings} settings @returns {Record<string, string[]>} */
const grantsOf = (settings) => ({ allow_local: settings.local_origins, ...settings.standing_grants });

/** Changes a gate's list as it is now, which may differ from the one that is shown. @param {string} gate @param {(targets: string[]) => string[]} change */
async function changeGrants(gate, change) {
  const settings = await source.load();
  const list = change(grantsOf(settings)[gate] ?? []);
  const [name, edit] = gate === 'allow_local' ? ['local_origins', { local_origins: list }] : [`standing_grants.${gate}`, { standing_grants: { [gate]: list } }];
  await save({ ...edit, if_versions: { [name]: settings.versions[name] } });
}

/** @param {Settings} settings */
function standingGrants(settings) {
  const grants = Object.entries(grantsOf(settings)).flatMap(([gate, list]) => list.map((target) => ({ gate, target })));
  return card('Always allowed', { about: 'Every agent passes these without asking. Revoking one also takes it from the agents and jobs that are using it.' },
    grants.length > 0 && table('Standing grants', grants, ({ gate, target }) => gate + target, [
      { title: 'Target', class: 'wide prose', cell: ({ gate, target }) => [h('code', {}, unmasked(target)), h('small', {}, describeGrant(gate, target))] },
      { title: 'Actions', class: 'buttons', cell: ({ gate, target }) => button('Revoke', () => changeGrants(gate, (targets) => targets.filter((other) => other !== target))) },
    ]),
    form({ class: 'actions' }, async ({ origin }, element) => {
      await changeGrants('allow_local', (origins) => [...origins, origin]);
      element.reset();
    },
    h('input', { name: 'origin', type: 'url', required: true, placeholder: 'http://localhost:3000', 'aria-label': 'A local origin' }),
    h('button', {}, 'Allow this local origin')));
}

/** @param {Settings} settings */
function browserSwitches(settings) {
  /** @param {string} name @param {string} title @param {string} hint */
  const toggle = (name, title, hint) => h('div', {},
    h('div', {}, title, h('small', {}, hint)),
    h('button.switch', { type: 'button', role: 'switch', 'aria-label': title, 'aria-checked': String(settings[name]), onclick: ({ target }) => attempt(() => save({ [name]: !settings[name] }), target) }));
  return [
    toggle('replay', 'Record replays', 'Keeps pictures and actions in memory, for you to export. Pauses while you have the browser.'),
    toggle('headed', 'Show browser windows', 'For browsers that open from now on. The server needs a display and a full Chromium.'),
  ];
}

/** @param {string} name @param {Props} props @returns {Part} */
const textPart = (name, props) => ({
  name,
  draw: (settings) => field(LABELS.get(name) ?? name, h('input', { name, value: settings[name], spellcheck: 'false', ...props })),
  read: (fields) => textOf(fields, name),
  describe: (settings) => String(settings[name] || 'the default'),
});

const userAgentPart = textPart('user_agent', { placeholder: 'The default' });
const firecrawlSpacePart = textPart('firecrawl_space', { required: true });

/** @param {string} name @returns {Part} */
const limitPart = (name) => ({ ...textPart(name, { type: 'number', min: 1, required: true }), read: (fields) => Number(textOf(fields, name)) });

/** @type {Part} */
const webhookSecretPart = {
  name: 'firecrawl_webhook_secret',
  draw: ({ firecrawl_webhook_signed: signed }) => field('Webhook secret', h('input', { name: 'secret', placeholder: signed ? 'Unchanged' : 'None: events are not signed', spellcheck: 'false' })),
  read: (fields) => textOf(fields, 'secret').trim(),
  describe: ({ firecrawl_webhook_signed: signed }) => (signed ? 'another secret' : 'none'),
};

/** @type {Part} */
const searchPart = {
  name: 'search',
  draw: ({ search: { provider, base_url, configured } }) => h('div.columns', {},
    field('Provider', select('provider', [['', 'None'], ['searxng', 'SearXNG'], ['brave', 'Brave'], ['tavily', 'Tavily']], provider)),
    field('Key', h('input', { name: 'key', placeholder: configured && provider !== 'searxng' ? 'Unchanged' : null, spellcheck: 'false' })),
    field('Base URL', h('input', { name: 'base_url', type: 'url', value: base_url, placeholder: 'Your SearXNG, or the provider’s own' }))),
  read(fields, { search: drawn }) {
    const [provider, key, base_url] = ['provider', 'key', 'base_url'].map((name) => textOf(fields, name).trim());
    // The address of a SearXNG must not be sent another provider's key.
    const leftBehind = drawn.provider === 'searxng' && provider !== 'searxng' && base_url === drawn.base_url;
    return { provider, key, base_url: leftBehind ? '' : base_url };
  },
  describe: ({ search: { provider, base_url } }) => [provider || 'none', base_url].filter(Boolean).join(' at '),
};

/** Refuses a choice that could not search. @param {any} edit */
async function saveSearch({ search: { provider, key, base_url }, if_versions }) {
  const { search: stored } = await source.load();
  const keyless = provider === 'searxng';
  if (keyless && !base_url) throw new Error('Enter the address of your SearXNG as the base URL.');
  if (!provider && key) throw new Error('Choose the provider that this key is for.');
  if (!provider && base_url && base_url !== stored.base_url) throw new Error('Choose the provider that this base URL is for.');
  if (provider && provider !== stored.provider && !keyless && stored.configured && !key) {
    throw new Error(stored.provider === 'searxng' ? 'Enter this provider’s key.' : 'The saved key belongs to the other provider. Enter this one’s key.');
  }
  return source.save({ search: provider ? { provider, base_url, key: keyless ? null : key || undefined } : null, if_versions });
}
