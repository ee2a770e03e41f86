// The fields of a space's proxy.

import { h } from '../dom.js';
import { field, select } from './actions.js';
import { textOf } from './editor.js';

/** No port is 0, and what is not a port is -1, which the server refuses. @param {string} text */
const portOf = (text) => (text === '' ? 0 : /^[1-9]\d{0,4}$/.test(text) ? Number(text) : -1);

/** @type {import('./editor.js').Part<SpaceForm>} */
export const proxyPart = {
  name: 'proxy',
  draw({ proxy }) {
    /** @type {[string, string][]} */
    const kinds = [['', 'None'], ['http', 'HTTP'], ['https', 'HTTPS'], ['socks5', 'SOCKS5']];
    if (proxy?.kind === 'socks5h') kinds.push(['socks5h', 'SOCKS5h']);
    return h('div.proxy', {},
      field('Kind', select('kind', kinds, proxy?.kind)),
      field('Host', h('input', { name: 'host', value: proxy?.host, placeholder: 'proxy.example', spellcheck: 'false' })),
      field('Port', h('input', { name: 'port', inputmode: 'numeric', value: proxy?.port || null })),
      field('User', h('input', { name: 'user', value: proxy?.user, spellcheck: 'false' })),
      field('Password', h('input', { name: 'password', type: 'password', autocomplete: 'new-password', placeholder: proxy?.has_password ? 'Unchanged' : 'None' })),
      proxy?.has_password && h('label.tick', {}, h('input', { name: 'no_password', type: 'checkbox' }), 'Remove the saved password'));
  },
  read(fields) {
    const [kind, host, port, user, password] = ['kind', 'host', 'port', 'user', 'password'].map((name) => textOf(fields, name));
    return kind ? { kind, host, port: portOf(port.trim()), user, password: password || (fields.has('no_password') ? '' : undefined) } : null;
  },
  describe: ({ proxy }) => (proxy
    ? [`${proxy.kind} at ${proxy.host}`, proxy.port && `port ${proxy.port}`, proxy.user && `user ${proxy.user}`, proxy.has_password && 'with a password'].filter(Boolean).join(', ')
    : 'none'),
};
