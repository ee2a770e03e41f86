// Sends what the owner does in an agent's browser, in order, and tells when it has arrived.

import { path, send } from '../api.js';
import { toast } from './actions.js';

const EVENTS_PER_REQUEST = 200;

/**
 * One agent's input: the events that wait, those in the request under way, and the other actions under way.
 * @typedef {{ waiting: OwnerEvent[], sending: OwnerEvent[], request?: Promise<void>, actions: Set<Promise<unknown>>, lost: boolean }} Queue
 */

/** They outlive the agent's page, since Done is on every page. @type {Map<string, Queue>} */
const queues = new Map();

/** @param {string} agent */
function queueOf(agent) {
  const queue = queues.get(agent) ?? { waiting: [], sending: [], actions: new Set(), lost: false };
  queues.set(agent, queue);
  return queue;
}

/** Whether something is on its way that changes what the page holds, unlike a move, a scroll or a key's release. @param {Queue} queue */
const pending = ({ sending, waiting }) => [...sending, ...waiting].some(({ type }) => !['mousemove', 'wheel', 'keyup'].includes(type));

/** @param {string} agent @param {OwnerEvent} event */
export function enqueue(agent, event) {
  const queue = queueOf(agent);
  const last = queue.waiting.at(-1);
  if (event.type === 'mousemove' && last?.type === 'mousemove') {
    Object.assign(last, event);
  } else if (event.type === 'wheel' && last?.type === 'wheel') {
    Object.assign(last, event, { deltaX: Number(last.deltaX) + Number(event.deltaX), deltaY: Number(last.deltaY) + Number(event.deltaY) });
  } else {
    queue.waiting.push(event);
  }
  queue.request ??= sendNext(agent, queue);
}

/** @param {string} agent @param {Queue} queue */
async function sendNext(agent, queue) {
  queue.sending = queue.waiting.splice(0, EVENTS_PER_REQUEST);
  await send('POST', path`agents/${agent}/input`, { events: queue.sending }).catch((error) => {
    if (pending(queue)) {
      queue.lost = true;
      toast(`Your input did not arrive. ${error.message}`, 'bad');
    }
    queue.waiting = []; // never send the rest of a password without its beginning
  });
  queue.sending = [];
  queue.request = queue.waiting.length ? sendNext(agent, queue) : undefined;
}

/** Resolves when no key or click is on its way, whether or not all arrived. @param {string} agent */
export async function inputSent(agent) {
  const queue = queueOf(agent);
  while (pending(queue)) await queue.request;
}

/** Starts an action, such as a navigation, once the keys before it are sent. @param {string} agent @param {() => Promise<unknown>} act */
export function afterInput(agent, act) {
  const { actions } = queueOf(agent);
  const action = inputSent(agent).then(act).finally(() => actions.delete(action));
  actions.add(action);
  return action;
}

/** Resolves when all that the owner did has arrived. It rejects, once, if some was lost. @param {string} agent */
export async function inputSettled(agent) {
  const queue = queueOf(agent);
  await Promise.all(queue.actions);
  await inputSent(agent);
  if (!queue.lost) return;
  queue.lost = false;
  throw new Error('Some of your input did not arrive, so you still have the browser. Check the page, then answer again.');
}

addEventListener('beforeunload', (event) => {
  if ([...queues.values()].some((queue) => pending(queue) || queue.actions.size)) event.preventDefault();
});
