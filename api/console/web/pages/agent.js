// One agent's browser, live.

import { path, send, stream } from '../api.js';
import { h, patch } from '../dom.js';
import { attempt, button, riskyButton } from '../parts/actions.js';
import { controlBadge, replayButtons, TRANSPORTS } from '../parts/agent.js';
import { inputSettled } from '../parts/input.js';
import { card, empty, heading, notice, time } from '../parts/layout.js';
import { liveScreen } from '../parts/screen.js';
import { toolbar } from '../parts/toolbar.js';
import { showFailure } from '../refresh.js';

const RECONNECT_MS = 1000;

/** @param {View} view @param {string} name */
export async function agentPage({ root, signal }, name) {
  const screen = liveScreen(name, signal);
  const [top, chrome, bottom] = [h('div.stack'), h('div'), h('div')];
  const browser = h('section.browser', { hidden: true, 'aria-label': 'The agent’s browser' }, chrome, screen.element);
  root.append(top, browser, bottom);

  /** @param {Agent} agent */
  function state(agent) {
    const tab = agent.tabs.find(({ active }) => active);
    patch(top, header(agent), tab ? advice(agent) : empty('No browser is open', 'This agent has not opened a page. Its crawls and scrapes need no tab.'));
    patch(chrome, tab && toolbar(agent, tab));
    patch(bottom, entriesSwitch(agent));
    browser.hidden = !tab;
    bottom.hidden = !tab && !agent.show_entries;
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
    about: [TRANSPORTS[agent.transport], ' · ', agent.space ? `in the space “${agent.space}”` : 'private', ' · started ', time(agent.started_at), recording(agent)],
    actions: [
      agent.replay_steps > 0 && replayButtons(agent.agent),
      riskyButton('End session', consequenceOfEnding(agent), async () => {
        await send('DELETE', route);
        location.hash = '#/agents';
      }),
      !agent.taken_over && button('Take over', () => send('POST', `${route}/takeover`), { class: 'primary' }),
      agent.taken_over && !agent.awaits_human && button('Hand back', async () => {
        await inputSettled(agent.agent);
        await send('DELETE', `${route}/takeover`);
      }, { class: 'primary' }),
    ],
  });
}

/** @param {Agent} agent */
const recording = (agent) => agent.transport !== 'firecrawl' && [' · ', {
  on: 'recording a replay',
  paused: 'recording is paused',
  off: ['recording is off in ', h('a', { href: '#/settings' }, 'Settings')],
}[agent.recording]];

/** @param {Agent} agent */
function consequenceOfEnding({ space, replay_steps }) {
  const always = 'Its tabs, files and private jobs are deleted. Its saved jobs pause, unless they are detached.';
  if (replay_steps === 0) return always;
  return space ? `${always} Its replay stays on the Agents page.` : `${always} Its replay is deleted too, since the session is private: download it first to keep it.`;
}

/** @param {Agent} agent */
const advice = ({ taken_over, scripted, show_entries }) => taken_over && [
  scripted && notice('bad', 'This agent has run its own script in this browser, and a script can read keys. Do not type a password here unless you trust it.'),
  h('p.about', { key: 'advice' }, 'Check the address, click the page, then type or paste. ',
    show_entries ? 'The agent can see what you enter, except in secret fields.' : 'The fields that you fill are masked for the agent.', ' Escape twice frees your keyboard.'),
];

/** @param {Agent} agent */
function entriesSwitch({ agent, show_entries }) {
  const title = 'Let the agent see ordinary entries';
  const flip = () => send('PATCH', path`agents/${agent}`, { show_entries: !show_entries });
  return card('What you type', {}, h('div.options', {}, h('div', {},
    h('div', {}, title, h('small', {}, 'Such as a quantity or an address, typed earlier or later in this session. Passwords, one-time codes and card numbers stay masked. '
      + 'While this is off, an entry is masked in its field, and elsewhere only if it is long and new to the page.')),
    h('button.switch', { type: 'button', role: 'switch', 'aria-label': title, 'aria-checked': String(show_entries), onclick: (event) => attempt(flip, event.currentTarget) }))));
}
