// Calls the owner's routes with the window token.

import { parse } from './json.js';
import { labelled, labelReports } from './labels.js';

const TOKEN_KEY = 'swarmtab-window-token';

/** A refusal by the server, as opposed to no answer. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message @param {string} [code] */
  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** No answer from the server, or only part of one. */
export class Outage extends Error {}

// sessionStorage ends with the tab, so the next program to use this port cannot read the token.
export const token = () => sessionStorage.getItem(TOKEN_KEY);

/** @param {string} value */
export const setToken = (value) => sessionStorage.setItem(TOKEN_KEY, value);

/** Shows the page afresh, after the token has been refused or replaced. */
export const startOver = () => dispatchEvent(new Event('tokenchange'));

let refused = false;

/** Whether this tab was signed out because the server refused its token. */
export const refusedToken = () => refused;

/** Makes candidate this tab's token if the server accepts it, and says whether it did. @param {string} candidate */
export async function signIn(candidate) {
  const response = await reach('GET', 'approvals', candidate);
  if (response.status === 401) return false;
  if (!response.ok) throw await failureOf(response);
  setToken(candidate);
  return true;
}

/** A template tag that escapes each value. @param {TemplateStringsArray} fixed @param {...(string | number)} values */
export const path = (fixed, ...values) => String.raw(fixed, ...values.map(encodeURIComponent));

/** Words a failure of the network, which each browser names in its own way. @param {string} message @returns {(cause: Error) => never} */
const outage = (message) => (cause) => {
  throw cause.name === 'AbortError' ? cause : new Outage(`${message} Check that it is running, then try again.`, { cause });
};

const brokenOff = outage('The server stopped before its answer was complete.');

/** @param {string} method @param {string} route @param {string | null} presented @param {unknown} [body] @param {AbortSignal} [signal] */
const reach = (method, route, presented, body, signal) => fetch(`../owner/${route}`, {
  method, signal,
  headers: { Authorization: `Bearer ${encodeURIComponent(presented ?? '')}` }, // a damaged link may hold what no header can
  body: body instanceof Blob ? body : JSON.stringify(body),
}).catch(outage(method === 'GET' ? 'The server does not answer.' : 'The server does not answer, so this may not have been done.'));

/** @param {Response} response */
async function failureOf(response) {
  const { error } = await response.json().catch(() => ({})); // a proxy's error page is not JSON
  return error?.message
    ? new Refusal(response.status, labelled(error.message), error.code)
    : new Outage(`The server does not answer: something in front of it replied ${response.status}. Check that it is running, then try again.`);
}

/** @param {string} method @param {string} route @param {unknown} [body] @param {AbortSignal} [signal] */
async function request(method, route, body, signal) {
  const presented = token();
  const response = await reach(method, route, presented, body, signal);
  if (response.ok) return response;
  if (response.status !== 401) throw await failureOf(response);
  if (presented && presented === token()) {
    sessionStorage.removeItem(TOKEN_KEY);
    refused = true;
    startOver();
  }
  throw new Refusal(401, 'That was not done, since the server no longer accepts the token that it was sent with.');
}

/** @param {string} method @param {string} route @param {unknown} [body] @returns {Promise<any>} */
export const send = async (method, route, body) => labelReports(parse(await (await request(method, route, body)).text().catch(brokenOff)));

/** @param {string} route */
export const get = (route) => send('GET', route);

/**
 * Saves a route's reply as a file, by default under the name that the server gives it. A plain link could not carry the token.
 * @param {string} route @param {string} [name]
 */
export async function download(route, name) {
  const response = await request('GET', route);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([await response.blob().catch(outage('The download broke off at the server, so no file was saved.'))], { type: 'application/octet-stream' }));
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
  const next = () => reader.read().catch(brokenOff);
  for (let chunk = await next(); !chunk.done; chunk = await next()) {
    const events = (partial + chunk.value).split('\n\n');
    partial = events.pop() ?? '';
    for (const event of events) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(event) ?? [];
      listeners[name]?.(JSON.parse(data));
    }
  }
}
