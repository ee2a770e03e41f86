// What the list of agents and an agent's own page both show.

import { download, path } from '../api.js';
import { button } from './actions.js';
import { badge } from './layout.js';

export const TRANSPORTS = { rest: 'REST', mcp: 'MCP over HTTP', local: 'stdio or command line', firecrawl: 'all Firecrawl clients' };

/** @param {Agent} agent */
export function controlBadge(agent, waiting = agent.awaits_human) {
  if (waiting) return badge('Needs you', 'warn');
  return agent.taken_over ? badge('You have the browser', 'warn') : badge('Connected', 'good');
}

/** @param {string} agent */
export const replayButtons = (agent) => ['html', 'zip'].map((format) => button(`Replay as ${format.toUpperCase()}`,
  () => download(path`agents/${agent}/replay?format=${format}`, `${agent}-replay.${format}`)));
