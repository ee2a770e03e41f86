// One agent's browser, live.

import { path, send, stream } from '../api.js';
import { h, patch } from '../dom.js';
import { unmasked } from '../format.js';
import { button, form, riskyButton } from '../parts/actions.js';
import { controlBadge, replayButtons, TRANSPORTS } from '../parts/agent.js';
import { empty, heading, notice, time } from '../parts/layout.js';
import { liveScreen } from '../parts/screen.js';
import { showFailure } from '../refresh.js';

const RECONNECT_MS = 1000;

/** @param {View} view @param {string} name */
export async function agentPage({ root, signal }, name) {
  const screen = liveScreen(name, signal);
  const [top, chrome] = [h('div.stack'), h('div')];
  const browser = h('section.browser', { hidden: true, 'aria-label': 'The agent’s browser' }, chrome, screen.element);
  root.append(top, browser);

  /** @param {Agent} agent */
  function state(agent) {
    const tab = agent.tabs.find(({ active }) => active);
    patch(top, header(agent), tab ? advice(agent) : empty('No browser is open', 'This agent has not opened a page. Its crawls and scrapes need no tab.'));
    patch(chrome, tab && [tabStrip(agent), addressBar(agent, tab), agent.dialog && pageDialog(agent, agent.dialog)]);
    browser.hidden = !tab;
    screen.follow(agent);
  }

  while (!signal.aborted && browser.isConnected) {
    // A hidden tab closes its stream, since a browser allows only six connections to one server.
    const hidden = new AbortController();
    const watching = AbortSignal.any([signal, hidden.signal]);
    document.addEventListener('visibilitychange', () => hidden.abort(), { signal: watching });
    if (!document.hidden) await stream(path`agents/${name}/live`, watching, { state, frame: screen.draw }).catch((error) => watching.aborted || showFailure(root, error));
    hidden.abort();
    await new Promise((wake) => setTimeout(wake, RECONNECT_MS));
  }
}

/** @param {Agent} agent */
function header(agent) {
  const route = path`agents/${agent.agent}`;
  return heading([agent.agent, controlBadge(agent)], {
    parent: ['Agents', '#/agents'],
    about: [TRANSPORTS[agent.transport], ' · ', agent.space ? `in the space “${agent.space}”` : 'private', ' · started ', time(agent.started_at)],
    actions: [
      agent.replay_steps > 0 && replayButtons(agent.agent),
      riskyButton('End session', 'Its tabs, files and private jobs are deleted. Its saved jobs pause, unless they are detached.', async () => {
        await send('DELETE', route);
        location.hash = '#/agents';
      }),
      !agent.taken_over && button('Take over', () => send('POST', `${route}/takeover`), { class: 'primary' }),
      agent.taken_over && !agent.awaits_human && button('Hand back', () => send('DELETE', `${route}/takeover`), { class: 'primary' }),
    ],
  });
}

/** @param {Agent} agent */
const advice = ({ taken_over, scripted }) => taken_over && [
  scripted && notice('bad', 'This agent has run its own script in this browser, and a script can read keys. Do not type a password here unless you trust it.'),
  h('p.about', { key: 'advice' }, 'Check the address, click the page, then type or paste. What you enter is masked for the agent. Escape twice frees your keyboard.'),
];

/** @param {Agent} agent @param {object} target */
const navigate = ({ agent }, target) => send('POST', path`agents/${agent}/navigate`, target);

/** @param {Agent} agent */
const tabStrip = (agent) => h('div.tabs', { key: 'tabs' }, agent.tabs.map((tab) => button(tab.title || tab.id, () => navigate(agent, { tab: tab.id }),
  { key: tab.id, title: tab.url, disabled: !agent.taken_over, 'aria-current': tab.active && 'true' })));

/** @param {Agent} agent @param {Tab} tab */
function addressBar(agent, tab) {
  const disabled = !agent.taken_over;
  /** @param {string} action @param {string} symbol */
  const step = (action, symbol) => button(symbol, () => navigate(agent, { action }), { disabled, 'aria-label': action, title: action });
  // Shown without any user name, which could pose as the host.
  const { origin = 'null', pathname, search } = URL.parse(tab.url) ?? {};
  return form({ class: 'address', key: 'address' }, async ({ url }, element) => {
    await navigate(agent, { url: url.trim() });
    element.reset();
  },
  step('back', '←'), step('forward', '→'), step('reload', '↻'),
  h('p.location', { title: tab.url }, origin === 'null' ? h('span', {}, unmasked(tab.url)) : [h('strong', {}, origin), h('span', {}, pathname, search)]),
  !disabled && h('input', { name: 'url', type: 'url', required: true, placeholder: 'Paste a sign-in link', 'aria-label': 'Open an address in this tab' }));
}

/** @param {Agent} agent @param {PageDialog} dialog */
function pageDialog({ agent, taken_over }, dialog) {
  return form({ class: 'page-dialog', key: 'dialog' }, ({ text, pressed }) => send('POST', path`agents/${agent}/dialog`, { accept: pressed !== 'cancel', text }),
    h('p', {}, h('strong', {}, 'The page asks: '), dialog.type === 'beforeunload' ? 'Leave this page? Changes may not be saved.' : dialog.message),
    taken_over && [
      dialog.type === 'prompt' && h('input', { name: 'text', value: dialog.default, 'aria-label': 'Your answer to the page' }),
      h('button.primary', {}, 'OK'),
      h('button', { name: 'pressed', value: 'cancel' }, 'Cancel'),
    ]);
}
