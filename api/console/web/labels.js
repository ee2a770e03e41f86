// What the console calls each setting.

import { GATES } from './gates.js';

export const LIMITS = {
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

export const LABELS = new Map(Object.entries({
  ...LIMITS,
  ...Object.fromEntries(Object.entries(GATES).flatMap(([gate, { title }]) => [[`gates.${gate}`, title], [`standing_grants.${gate}`, 'Always allowed']])),
  local_origins: 'Always allowed',
  user_agent: 'User agent',
  'search.provider': 'Provider',
  'search.key': 'Key',
  'search.base_url': 'Base URL',
  firecrawl_space: 'Space for Firecrawl',
  firecrawl_webhook_secret: 'Webhook secret',
  search: 'Search',
  proxy: 'Proxy',
  headers: 'Headers',
  extensions: 'Extensions',
  name: 'Name',
}));

// A quotation or a command is matched so that it is passed over. A key that is also a plain word counts only before the opening colon.
const KEYS = /"(?:[^"\\]|\\.)*"|`[^`]*`|^[a-z_.]+(?=: )|(?<=[ (])[a-z]+(?:[_.][a-z]+)+(?=[ ,;)]|\.?$|\. )/g;

/** A message of the server's, with each setting named by its label. @param {string} message */
export const labelled = (message) => message.replace(KEYS, (key, at) => {
  const label = LABELS.get(key);
  if (!label) return key;
  return at === 0 ? label : `“${label}”`;
});

/** The lists in a reply whose items are the server's own reports. What a page gave is in none of them. */
const REPORTS = ['rows', 'jobs', 'monitors', 'changes', 'keep_failures'];

/** Labels the settings in a reply's notes, errors and warnings, in place. @param {any} reply */
export function labelReports(reply) {
  if (typeof reply?.note === 'string') reply.note = labelled(reply.note);
  for (const report of [reply?.error, reply?.warnings].flat()) if (typeof report?.message === 'string') report.message = labelled(report.message);
  for (const name of REPORTS) if (Array.isArray(reply?.[name])) reply[name].forEach(labelReports);
  return reply;
}
