// Reading a reply: the notices that it may start with, and then its result or its error.

import {SwarmtabError} from './errors.mjs';

/** @import {IncomingMessage} from 'node:http' */
/** @import * as api from './index.d.mts' */

const NOTICE_START = '{"approval":';

/** @param {api.Approval} approval */
export function printApproval({message}) {
  console.error(`swarmtab: ${message}`);
}

/**
 * Reports the notices that a reply starts with, and gives the rest of it.
 * @param {AsyncIterable<Uint8Array>} chunks
 * @param {api.Options['onApproval']} onApproval
 */
export async function readPastNotices(chunks, onApproval) {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of chunks) {
    rest += decoder.decode(chunk, {stream: true});
    for (let end; rest.startsWith(NOTICE_START) && (end = rest.indexOf('\n')) >= 0; rest = rest.slice(end + 1)) {
      const {approval} = JSON.parse(rest.slice(0, end));
      if (approval) await onApproval?.(approval);
    }
  }
  return rest;
}

/**
 * @param {IncomingMessage} response
 * @param {string} body
 */
export function decode(response, body) {
  const reply = parse(body);
  if (response.statusCode !== 200 || !reply || reply.isError || reply.error || reply.structuredContent?.error) throw refusal(response, body);
  return reply;
}

/**
 * Describes a reply that holds no result.
 * @param {IncomingMessage} response
 * @param {string} body
 */
export function refusal({statusCode: status, headers}, body) {
  const reply = parse(body);
  const seconds = headers['retry-after'] ?? '';
  const details = {status, retryAfter: /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined};
  const failure = reply?.error ?? reply?.structuredContent?.error;
  if (failure?.code) return new SwarmtabError(failure.code, failure.message, details);
  return new SwarmtabError('http_error', `The reply is not Swarmtab's: HTTP ${status}, ${JSON.stringify(body.slice(0, 200))}.`, details);
}

/** @param {string} body */
function parse(body) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}
