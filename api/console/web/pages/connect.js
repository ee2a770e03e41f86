// Ready-made settings for agents' clients, and the tokens.

import { get, send, setToken, startOver } from '../api.js';
import { h } from '../dom.js';
import { button, riskyButton, toast } from '../parts/actions.js';
import { card, heading } from '../parts/layout.js';
import { poll, refresh } from '../refresh.js';

const POLL_MS = 10_000;
const HIDDEN_TOKEN = `st_agent_${'•'.repeat(12)}`;

/** @param {object} server */
const mcpSettings = (server) => JSON.stringify({ mcpServers: { swarmtab: server } }, null, 2);

/** @param {string} word */
const shellQuoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** @param {View} view */
export function connectPage(view) {
  let revealed = false;
  return poll(view, async () => {
    /** @type {Connection} */
    const { url, agent_token: token, command, data_dir, version } = await get('connect');
    /** @param {string} title @param {string} about @param {string} text */
    const snippet = (title, about, text) => card(title, { about, actions: button('Copy', () => copy(text)) },
      h('pre.snippet', { tabindex: 0 }, revealed ? text : text.replaceAll(token, HIDDEN_TOKEN)));
    const reveal = () => {
      revealed = !revealed;
      refresh();
    };
    return [
      heading('Connect', { about: `Swarmtab ${version} at ${url}`, actions: button(revealed ? 'Hide token' : 'Show token', reveal, { key: 'reveal' }) }),
      snippet('MCP over stdio', 'For a client on the server’s own machine. It needs no token.', mcpSettings({ command, args: ['mcp', '--data-dir', data_dir] })),
      snippet('MCP over HTTP', 'For a client anywhere that can reach this server.', mcpSettings({ type: 'http', url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } })),
      snippet('SDKs and REST', 'The Node, Python and Go SDKs read these two variables.', [
        `export SWARMTAB_URL=${shellQuoted(url)}`,
        `export SWARMTAB_AGENT_TOKEN=${token}`,
        'curl "$SWARMTAB_URL/v1/tools" -H "Authorization: Bearer $SWARMTAB_AGENT_TOKEN"',
      ].join('\n')),
      snippet('Firecrawl’s clients', 'For Dify, n8n, LangChain, Open WebUI, LibreChat and Firecrawl’s SDKs. Set the base URL as well as the key, or they call Firecrawl’s service. For n8n, end the URL in /v2.', [
        `export FIRECRAWL_API_URL=${shellQuoted(url)}`,
        `export FIRECRAWL_API_KEY=${token}`,
        'curl "$FIRECRAWL_API_URL/v2/team/credit-usage" -H "Authorization: Bearer $FIRECRAWL_API_KEY"',
      ].join('\n')),
      tokens(),
    ];
  }, POLL_MS);
}

/** @param {string} text */
async function copy(text) {
  if (!navigator.clipboard) throw new Error('Browsers allow copying only over HTTPS or from localhost. Show the token, then select the text.');
  await navigator.clipboard.writeText(text);
  toast('Copied.');
}

const tokens = () => card('Tokens', { about: 'Replace one that may have leaked. The old one stops working at once.' }, h('div.options', {},
  h('div', {},
    h('div', {}, 'Agent token', h('small', {}, 'Opens the tools, and is the API key of Firecrawl’s clients.')),
    riskyButton('Replace agent token', 'Agents connected over REST or HTTP lose their sessions, and need the new token.', async () => {
      await send('POST', 'tokens/agent');
      toast('The agent token is replaced.');
    })),
  h('div', {},
    h('div', {}, 'Window token', h('small', {}, 'Opens this console and the metrics.')),
    riskyButton('Replace window token', 'Every other console is signed out, and old links stop working. This tab stays signed in.', async () => {
      setToken((await send('POST', 'tokens/window')).window_token);
      startOver();
      toast('The window token is replaced.');
    }))));
