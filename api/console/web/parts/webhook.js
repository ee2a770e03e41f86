// How the delivery of a job's or a monitor's events stands.

import { h } from '../dom.js';
import { count } from '../format.js';
import { notice } from './layout.js';

/** @param {{ webhook?: WebhookTally }} work */
export function webhookNotice({ webhook }) {
  if (!webhook) return null;
  const { delivered, waiting, dropped, last_error: problem } = webhook;
  return notice(problem ? 'warn' : 'info', h('strong', {}, 'Webhook events: '),
    `${count(delivered)} delivered, ${count(waiting)} waiting${dropped ? `, ${count(dropped)} dropped` : ''}${problem ? `; ${problem}` : ''}.`);
}
