// Two programs as they look after a move to Swarmtab.
//
//   node migrate.mjs browserstation URL   fills #name, checks #agree and prints the page, without submitting
//   node migrate.mjs stagehand URL        prints a product's title and price

import {Swarmtab} from '../../sdk/node/index.mjs';
import {requireExtraction} from './migration-results.mjs';

const PRODUCT = {type: 'object', properties: {title: {type: 'string'}, price: {type: 'number'}}, required: ['title', 'price']};

/** @param {Swarmtab} client */
async function browserstation(client) {
  await client.type({ref: '#name', text: 'Ada Lovelace'}); // was fill
  await client.check({ref: '#agree', on: true});
  // Was page_read. The text is the page's words; the controls show what its fields now hold.
  const reads = [await client.read({format: 'text'}), await client.read({format: 'controls'})];
  return reads.map((read) => read.content[0].text).join('\n');
}

/** @param {Swarmtab} client */
async function stagehand(client) {
  const result = await client.read({format: 'json', schema: PRODUCT}); // was extract(instruction, schema)
  return JSON.stringify(requireExtraction(result, ({title, price}) => ({title, price})));
}

const [from, url] = process.argv.slice(2);
const program = [browserstation, stagehand].find(({name}) => name === from);
if (!program || !url) {
  console.error('Usage: node migrate.mjs browserstation|stagehand URL');
  process.exit(2);
}

const client = new Swarmtab();
try {
  await client.open(url); // was session_open and navigate, or page.goto
  console.log(await program(client));
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
} finally {
  await client.close();
}
