// What stands above an agent's tab: its tabs, its address, and what its page asks.

import { path, send } from '../api.js';
import { h } from '../dom.js';
import { unmasked } from '../format.js';
import { button, form } from './actions.js';
import { afterInput } from './input.js';
import { prompts } from './prompts.js';

/** @param {Agent} agent @param {Tab} tab */
export const toolbar = (agent, tab) => [tabStrip(agent), addressBar(agent, tab), prompts(agent)];

/** @param {Agent} agent @param {object} target */
const navigate = ({ agent }, target) => afterInput(agent, () => send('POST', path`agents/${agent}/navigate`, target));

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
