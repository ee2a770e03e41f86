// Runs the orders of driver_test.go on the Node SDK.

import {createInterface} from 'node:readline';
import {setTimeout as sleep} from 'node:timers/promises';
import {Swarmtab} from '../../../../../sdk/node/index.mjs';

const clients = new Map();
const approvalHandlers = {silence: null, handle: ({id, gate}) => console.error('handled', id, gate)};

// seen holds what a callback or a loop saw, which is reported even after an error.
async function run({client: id, method, args, options}, seen) {
  const client = clients.get(id);
  switch (method) {
    case 'new':
      return void clients.set(id, new Swarmtab({...options, onApproval: approvalHandlers[options.onApproval]}));
    case 'session':
      return client.session;
    case 'failThenClose':
      try {
        throw new Error('the first failure');
      } finally {
        await client.close();
      }
    case 'iterResults': {
      const {rows, releases} = Object.assign(seen, {rows: [], releases: []});
      const beforeRelease = async () => {
        releases.push(rows.length);
        if (options.unsafe) throw new Error('the disk is full');
      };
      for await (const row of client.iterResults(...args, {...options, beforeRelease})) {
        rows.push(row);
        if (options.linger) await sleep(options.linger);
      }
      return seen;
    }
    case 'extractSchema': {
      const callback = async (evidence) => {
        seen.evidence = evidence;
        return options.answer;
      };
      seen.envelope = await client.extractSchema(...args, options.answer && callback);
      return seen;
    }
    default:
      return client[method](...args, options);
  }
}

createInterface(process.stdin).on('line', async (line) => {
  const order = JSON.parse(line);
  const seen = {};
  const answer = await run(order, seen).then(
    (value) => ({value}),
    ({code, message, status, retryAfter, reason}) => ({value: seen, error: {code, message, status, retryAfter, reason}}),
  );
  console.log(JSON.stringify({id: order.id, ...answer}));
});
