import { get, path } from '../api.js';
import { h } from '../dom.js';
import { count, shortURL } from '../format.js';
import { controlBadge, replayButtons, TRANSPORTS } from '../parts/agent.js';
import { card, empty, heading, table, time } from '../parts/layout.js';
import { poll } from '../refresh.js';

/** @param {View} view */
export const agentsPage = (view) => poll(view, async () => {
  /** @type {[{ agents: Agent[], past_replays: PastReplay[] }, { approvals: Approval[] }]} */
  const [{ agents, past_replays: replays }, { approvals }] = await Promise.all([get('agents'), get('approvals')]);
  return [
    heading('Agents', { about: 'Everyone who is connected. Open one to watch its browser or take it over.' }),
    agents.length
      ? agentTable(agents, approvals)
      : empty('No agent is connected', 'An agent appears here at its first call.', h('a.button.primary', { href: '#/connect' }, 'Connect an agent')),
    replays.length > 0 && card('Replays of ended sessions', { about: 'The last five that ended in a space, until the server stops.' }, replayTable(replays.toReversed())),
  ];
});

/** @param {Agent[]} agents @param {Approval[]} approvals */
const agentTable = (agents, approvals) => table('Agents', agents, ({ agent }) => agent, [
  { title: 'Agent', cell: ({ agent, transport }) => [h('a.name', { href: path`#/agents/${agent}` }, agent), h('small', {}, TRANSPORTS[transport])] },
  { title: 'State', cell: (agent) => controlBadge(agent, approvals.some((approval) => approval.agent === agent.agent)) },
  { title: 'Tab', class: 'wide minor', cell: ({ tabs }) => describeTab(tabs.find((tab) => tab.active)) },
  { title: 'Space', class: 'minor', cell: ({ space }) => space ?? h('span.faint', {}, 'Private') },
  { title: 'Last call', class: 'minor', cell: ({ last_call: call }) => call && [call.tool, h('small', {}, call.outcome !== 'ok' && `${call.outcome}, `, time(call.at))] },
]);

/** @param {Tab} [tab] */
const describeTab = (tab) => (tab ? [h('div.clip', {}, tab.title), h('small.clip', {}, shortURL(tab.url))] : h('span.faint', {}, 'No browser open'));

/** @param {PastReplay[]} replays */
const replayTable = (replays) => table('Replays', replays, ({ agent }) => agent, [
  { title: 'Agent', cell: ({ agent, ended_at }) => [agent, h('small', {}, 'ended ', time(ended_at))] },
  { title: 'Space', class: 'wide', cell: ({ space }) => h('div.clip', {}, space) },
  { title: 'Steps', class: 'number minor', cell: ({ steps }) => count(steps) },
  { title: 'Download', class: 'buttons', cell: ({ agent }) => h('div.actions', {}, replayButtons(agent)) },
]);
