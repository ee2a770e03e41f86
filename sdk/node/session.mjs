// One session's requests. They go through node:http, since fetch gives up on any reply after 300 s.

import http from 'node:http';
import https from 'node:https';
import {text} from 'node:stream/consumers';
import {SwarmtabError} from './errors.mjs';

/** @import * as api from './index.d.mts' */

const SESSION_HEADER = 'swarmtab-session-id';
const MAX_REQUEST_BYTES = 4 << 20; // the server hangs up on more, often before its answer can be read
const LONGEST_TIMER_MS = 2 ** 31 - 1; // a longer timer would fire at once

export class Session {
  #baseUrl;
  #token;
  /** @type {Promise<unknown> | undefined} The call that is starting the session. */
  #starting;

  /** @param {api.Options} options */
  constructor({baseUrl, token, session, timeout = 240_000}) {
    this.#baseUrl = (baseUrl || process.env.SWARMTAB_URL || '').trim().replace(/\/+$/, '');
    this.#token = (token || process.env.SWARMTAB_AGENT_TOKEN || '').trim();
    if (!this.#baseUrl || !this.#token) {
      throw new TypeError('Set SWARMTAB_URL and SWARMTAB_AGENT_TOKEN, which `swarmtab connect` prints, or pass baseUrl and token.');
    }
    if (!/^https?:\/\//i.test(this.#baseUrl) || !URL.canParse(this.#baseUrl)) {
      throw new TypeError(`The server's address must be an http:// or https:// URL, not ${this.#baseUrl}.`);
    }
    if (!(timeout > 0)) throw new RangeError(`timeout must be a positive number of milliseconds, not ${timeout}.`);
    this.timeout = timeout;
    this.id = session || undefined;
  }

  /**
   * @param {string} tool
   * @param {object} args
   * @returns {Promise<api.Result>}
   */
  async call(tool, args, timeout = this.timeout) {
    const body = encode(args);
    const send = () => this.#send('POST', `/v1/${encodeURIComponent(tool)}`, body, timeout);
    // Calls made at once wait for the first, or each would start a session of its own.
    while (this.#starting) await this.#starting;
    if (this.id) return send();
    const first = send();
    this.#starting = Promise.allSettled([first]).then(() => (this.#starting = undefined));
    return first;
  }

  async close() {
    while (this.#starting) await this.#starting;
    const closing = this.id;
    if (!closing) return;
    try {
      await this.#send('DELETE', '/v1/session', '', this.timeout);
    } catch (error) {
      if (!(error instanceof SwarmtabError && error.code === 'not_found')) throw error;
    }
    if (this.id === closing) this.id = undefined;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string} body
   * @param {number} timeout
   */
  async #send(method, path, body, timeout) {
    const url = new URL(this.#baseUrl + path);
    const joined = this.id;
    const signal = AbortSignal.timeout(Math.min(Math.ceil(timeout), LONGEST_TIMER_MS));
    const headers = {authorization: `Bearer ${this.#token}`, 'content-type': 'application/json', ...(joined && {[SESSION_HEADER]: joined})};
    /** @type {http.IncomingMessage} */
    let response;
    let reply;
    try {
      response = await new Promise((resolve, reject) => {
        // A connection of its own: a pooled one may have been closed, and a lost call cannot be sent again.
        const transport = url.protocol === 'https:' ? https : http;
        transport.request(url, {method, headers, signal, agent: false}, resolve).on('error', reject).end(body);
      });
      if (!joined) this.id = response.headers[SESSION_HEADER]?.toString();
      reply = await text(response);
    } catch (cause) {
      if (signal.aborted) throw new SwarmtabError('timeout', `No answer in ${timeout} ms. The call may still take effect.`, {cause});
      const {message, code} = /** @type {NodeJS.ErrnoException} */ (cause);
      throw new SwarmtabError('connection', `No answer from ${url.origin} (${message || code}). A call that reached it may have taken effect.`, {cause});
    }
    return decode(response, reply);
  }
}

/** @param {object} args */
function encode(args) {
  const body = JSON.stringify(args, (name, value) => {
    // JSON would turn it into null, which the server reads as "not given".
    if (typeof value === 'number' && !Number.isFinite(value)) throw new RangeError(`${name} is ${value}, which JSON cannot carry.`);
    return value;
  });
  if (Buffer.byteLength(body) > MAX_REQUEST_BYTES) throw new SwarmtabError('too_large', 'The request is larger than the limit of 4 MiB.');
  return body;
}

/**
 * @param {http.IncomingMessage} response
 * @param {string} body
 */
function decode({statusCode: status, headers}, body) {
  let reply;
  try {
    reply = JSON.parse(body);
  } catch {
    // reported below, with the status
  }
  const seconds = headers['retry-after'] ?? '';
  const details = {status, retryAfter: /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined};
  const failure = reply?.error ?? reply?.structuredContent?.error;
  if (failure?.code) throw new SwarmtabError(failure.code, failure.message, details);
  if (status !== 200 || !reply || reply.isError || reply.error) {
    throw new SwarmtabError('http_error', `The reply is not Swarmtab's: HTTP ${status}, ${JSON.stringify(body.slice(0, 200))}.`, details);
  }
  return reply;
}
