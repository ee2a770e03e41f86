// The band of waiting approvals, above every page.

import { get, path, send } from '../api.js';
import { h } from '../dom.js';
import { unmasked } from '../format.js';
import { GATES } from '../gates.js';
import { poll } from '../refresh.js';
import { button, form } from './actions.js';
import { inputSent, inputSettled } from './input.js';
import { time } from './layout.js';
import { notify, withdrawNotification } from './notify.js';

// An agent can add and withdraw requests, which moves the others. Clicks are ignored for this long after a move.
const SETTLE_MS = 600;

let order = '';
let movedAt = 0;

/** @param {View} view */
export function showApprovals(view) {
  poll(view, async () => {
    /** @type {{ approvals: Approval[] }} */
    const { approvals } = await get('approvals');
    const ids = approvals.map(({ id }) => id).join();
    if (!order || !ids.startsWith(order)) movedAt = performance.now();
    const fresh = approvals.find(({ id }) => !order.includes(id));
    if (fresh) notify(`${fresh.agent} ${asks(fresh)}.`);
    if (!ids) withdrawNotification();
    order = ids;
    document.title = approvals.length ? `(${approvals.length}) Waiting for you · Swarmtab` : 'Swarmtab';
    return approvals.map((approval) => (approval.gate === 'ask_human' ? question(approval) : request(approval)));
  });
}

/** @param {Approval} approval @param {{ approve: boolean, always?: boolean, answer?: string }} decision */
async function decide({ id, gate, agent }, decision) {
  if (performance.now() - movedAt < SETTLE_MS) throw new Error('The requests have just changed. Check this one, then answer again.');
  if (gate === 'ask_human') await (decision.approve ? inputSettled(agent) : inputSent(agent));
  return send('POST', path`approvals/${id}`, decision);
}

/** @param {Approval} approval */
const asks = ({ gate }) => (gate === 'ask_human' ? 'asks for your help' : GATES[gate].asks);

/** @param {Approval} approval */
const who = (approval) => h('p', {}, h('a', { href: path`#/agents/${approval.agent}` }, h('strong', {}, approval.agent)), ` ${asks(approval)} `, time(approval.opened_at));

/** @param {Approval} approval */
const what = ({ gate, target }) => h('code', {}, gate === 'saved_login' ? h('a', { href: path`#/spaces/${target}` }, unmasked(target)) : unmasked(target));

/** @param {Approval} approval */
const request = (approval) => h('article', { key: approval.id },
  h('div', {}, who(approval), what(approval)),
  h('div.actions', {},
    button('Deny', () => decide(approval, { approve: false })),
    button('Always allow', () => decide(approval, { approve: true, always: true }), { title: 'Grant this target to every agent, from now on' }),
    button('Allow', () => decide(approval, { approve: true }), { class: 'primary', title: 'Grant this target to this agent' })));

/** @param {Approval} approval */
function question(approval) {
  const browser = path`#/agents/${approval.agent}`;
  const watching = location.hash === browser;
  return h('article', { key: approval.id },
    h('div', {}, who(approval), h('blockquote', {}, approval.message)),
    form({ class: 'actions' }, ({ answer, pressed }) => decide(approval, { approve: pressed !== 'refuse', answer }),
      !watching && h('a.button.primary', { href: browser }, 'Open its browser'),
      h('input', { name: 'answer', placeholder: 'Reply (never a password)', 'aria-label': 'A reply for the agent to read' }),
      h('button', { class: watching && 'primary' }, 'Done'),
      h('button', { name: 'pressed', value: 'refuse', title: 'Keeps no login that you made in its browser' }, 'Refuse')));
}
