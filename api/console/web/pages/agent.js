// One agent's browser, live.

import { path, send, stream } from '../api.js';
import { h, patch } from '../dom.js';
import { button, riskyButton } from '../parts/actions.js';
import { controlBadge, replayButtons, TRANSPORTS } from '../parts/agent.js';
import { empty, heading, notice, time } from '../parts/layout.js';
import { liveScreen } from '../parts/screen.js';
import { toolbar } from '../parts/toolbar.js';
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
    patch(chrome, tab && toolbar(agent, tab));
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
