// Calls the owner's routes with the window token.

import { parse } from './json.js';

const TOKEN_KEY = 'swarmtab-window-token';

/** A refusal by the server, as opposed to no answer. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// sessionStorage ends with the tab, so the next program to use this port cannot read the token.
export const token = () => sessionStorage.getItem(TOKEN_KEY);

/** @param {string} value */
export const setToken = (value) => sessionStorage.setItem(TOKEN_KEY, value);

/** Shows the page afresh, after the token has been refused or replaced. */
export const startOver = () => dispatchEvent(new Event('tokenchange'));

/** A template tag that escapes each value. @param {TemplateStringsArray} fixed @param {...(string | number)} values */
export const path = (fixed, ...values) => String.raw(fixed, ...values.map(encodeURIComponent));

/** @param {string} method @param {string} route @param {unknown} [body] @param {AbortSignal} [signal] */
async function request(method, route, body, signal) {
  const presented = token();
  const response = await fetch(`../owner/${route}`, {
    method, signal,
    headers: { Authorization: `Bearer ${presented}` },
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
  if (response.ok) return response;
  if (response.status === 401 && presented === token()) {
    sessionStorage.removeItem(TOKEN_KEY);
    startOver();
  }
  const { error } = await response.json().catch(() => ({})); // a proxy's error page is not JSON
  throw error ? new Refusal(response.status, error.message) : new Error(`The server answered ${response.status} ${response.statusText}.`);
}

/** @param {string} method @param {string} route @param {unknown} [body] @returns {Promise<any>} */
export const send = async (method, route, body) => parse(await (await request(method, route, body)).text());

/** @param {string} route */
export const get = (route) => send('GET', route);

/**
 * Saves a route's reply as a file, by default under the name that the server gives it. A plain link could not carry the token.
 * @param {string} route @param {string} [name]
 */
export async function download(route, name) {
  const response = await request('GET', route);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([await response.blob()], { type: 'application/octet-stream' }));
  link.download = name ?? /filename="?([^";]+)/.exec(response.headers.get('Content-Disposition') ?? '')?.[1] ?? '';
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Delivers a route's server-sent events until they end. EventSource could not carry the token.
 * @param {string} route @param {AbortSignal} signal @param {Record<string, (data: any) => void>} listeners
 */
export async function stream(route, signal, listeners) {
  const response = await request('GET', route, undefined, signal);
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let partial = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (partial + chunk.value).split('\n\n');
    partial = events.pop() ?? '';
    for (const event of events) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(event) ?? [];
      listeners[name]?.(JSON.parse(data));
    }
  }
}
