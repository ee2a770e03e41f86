// One session's requests. They go through node:http, since fetch gives up on any reply after 300 s.

import http from 'node:http';
import https from 'node:https';
import {text} from 'node:stream/consumers';
import {pipeline} from 'node:stream/promises';
import {SwarmtabError} from './errors.mjs';
import {decode, printApproval, readPastNotices, refusal} from './reply.mjs';

/** @import * as api from './index.d.mts' */

const SESSION_HEADER = 'swarmtab-session-id';
const NOTICES_HEADER = 'swarmtab-notices';
const MAX_REQUEST_BYTES = 4 << 20; // the server hangs up on more, often before its answer can be read
const LONGEST_TIMER_MS = 2 ** 31 - 1; // a longer timer would fire at once

export class Session {
  #baseUrl;
  #token;
  #onApproval;
  /** @type {Promise<unknown> | undefined} The call that is starting the session. */
  #starting;

  /** @param {api.Options} options */
  constructor({baseUrl, token, session, timeout = 240_000, onApproval = printApproval}) {
    this.#baseUrl = (baseUrl || process.env.SWARMTAB_URL || '').trim().replace(/\/+$/, '');
    this.#token = (token || process.env.SWARMTAB_AGENT_TOKEN || '').trim();
    if (!this.#baseUrl || !this.#token) {
      throw new TypeError('Set SWARMTAB_URL and SWARMTAB_AGENT_TOKEN, which `swarmtab connect` prints, or pass baseUrl and token.');
    }
    if (!/^https?:\/\//i.test(this.#baseUrl) || !URL.canParse(this.#baseUrl)) {
      throw new TypeError(`The server's address must be an http:// or https:// URL, not ${this.#baseUrl}.`);
    }
    if (!(timeout > 0)) throw new RangeError(`timeout must be a positive number of milliseconds, not ${timeout}.`);
    if (onApproval !== null && typeof onApproval !== 'function') throw new TypeError('onApproval must be a function, or null for silence.');
    this.#onApproval = onApproval;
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
   * @param {string} name
   * @param {NodeJS.WritableStream} destination It is not ended.
   */
  async download(name, destination) {
    while (this.#starting) await this.#starting;
    const {response, chunks} = await this.#request('GET', `/v1/files/${encodeURIComponent(name)}`, '', this.timeout);
    if (response.statusCode !== 200 || response.headers['content-type'] !== 'application/octet-stream') throw refusal(response, await text(chunks));
    await pipeline(chunks, destination, {end: false});
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string} body
   * @param {number} timeout
   */
  async #send(method, path, body, timeout) {
    const joined = this.id;
    const {response, chunks} = await this.#request(method, path, body, timeout);
    if (!joined) this.id = response.headers[SESSION_HEADER]?.toString();
    const hasNotices = response.headers['content-type'] === 'application/x-ndjson';
    return decode(response, await (hasNotices ? readPastNotices(chunks, this.#onApproval) : text(chunks)));
  }

  /**
   * Gives a reply's head, and its body as chunks. A failure to get either is a SwarmtabError.
   * @param {string} method
   * @param {string} path
   * @param {string} body
   * @param {number} timeout
   */
  async #request(method, path, body, timeout) {
    const url = new URL(this.#baseUrl + path);
    const signal = AbortSignal.timeout(Math.min(Math.ceil(timeout), LONGEST_TIMER_MS));
    const headers = {
      authorization: `Bearer ${this.#token}`,
      'content-type': 'application/json',
      [NOTICES_HEADER]: 'approval',
      ...(this.id && {[SESSION_HEADER]: this.id}),
    };
    /** @param {unknown} cause */
    const unanswered = (cause) => {
      if (signal.aborted) return new SwarmtabError('timeout', `No answer in ${timeout} ms. The call may still take effect.`, {cause});
      const {message, code} = /** @type {NodeJS.ErrnoException} */ (cause);
      return new SwarmtabError('connection', `No answer from ${url.origin} (${message || code}). A call that reached it may have taken effect.`, {cause});
    };
    /** @type {http.IncomingMessage} */
    const response = await new Promise((resolve, reject) => {
      // A connection of its own: a pooled one may have been closed, and a lost call cannot be sent again.
      const transport = url.protocol === 'https:' ? https : http;
      transport.request(url, {method, headers, signal, agent: false}, resolve).on('error', reject).end(body);
    }).catch((cause) => {
      throw unanswered(cause);
    });
    async function* chunks() {
      try {
        yield* response;
      } catch (cause) {
        throw unanswered(cause);
      }
    }
    return {response, chunks: chunks()};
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
