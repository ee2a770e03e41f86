// Runs the calls in the migration guides' tables, as they are printed, and checks what each one did.

import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {requireExtraction} from '../../../../../examples/integrations/migration-results.mjs';
import {Swarmtab} from '../../../../../sdk/node/index.mjs';

const {PAGES, SWARMTAB_URL: baseUrl, SWARMTAB_AGENT_TOKEN: token} = process.env;
const [form, lamp] = [`${PAGES}/form.html`, `${PAGES}/lamp.html`];
const schema = {type: 'object', properties: {title: {type: 'string'}, price: {type: 'number'}}, required: ['title', 'price']};
const needsIsbn = {...schema, properties: {...schema.properties, isbn: {type: 'string'}}, required: ['isbn']};
const product = {title: 'Brass lamp', price: 41.5};

const client = new Swarmtab();
after(() => client.close());

const data = async (call) => (await call).structuredContent.data;
const inPage = async (expression) => (await data(client.read({format: 'script', expression}))).value;
const tabs = async () => (await data(client.tabs({action: 'list'}))).tabs;
const numberOf = async (find) => (await data(client.read({find}))).controls[0].ref;
const image = async (call) => Buffer.from((await call).content.find(({type}) => type === 'image').data, 'base64');
const startBatch = async () => (await data(client.site('batch', {urls: [lamp], schema}))).job;

// A check gets `run`, which takes the call's variables and evaluates it. The form is open when it starts.
const gives = (pick, want) => async (run) => assert.deepEqual(pick(await data(run())), want);
const holds = (pick, pattern) => async (run) => assert.match(JSON.stringify(pick(await data(run()))), pattern);
const leaves = (expression, want, variables = () => ({})) => async (run) => {
  await run(await variables());
  assert.deepEqual(await inPage(expression), want);
};
const fires = (event) => leaves(`events.includes('${event}')`, true);
const on = (page, check) => (run) => client.open(page).then(() => check(run));

async function startsSession(run) {
  const other = await run();
  assert.deepEqual((await data(other.site('jobs'))).jobs, []);
  assert.notEqual(other.session, client.session);
  await other.close();
}

async function endsSession(run) {
  const other = new Swarmtab();
  await other.site('jobs');
  const {session} = other;
  await run({client: other, clients: [other]});
  await assert.rejects(new Swarmtab({session}).site('jobs'), {status: 404});
}

async function picturesWholePage(run) {
  assert.ok((await data(run({url: form}))).height > 3000);
}

const browserstation = {
  session_open: startsSession,
  session_close: endsSession,
  session_list: async (run) => assert.match((await run({clients: [client]}))[0], /^s_/),
  browser_reset: endsSession,
  browser_status: gives(({tabs}) => tabs.find(({active}) => active).url, form),

  browse: holds(({text}) => text, /weighted foot/),
  navigate: leaves('location.href', lamp),
  go_back: on(lamp, leaves('location.href', form)),
  go_forward: on(lamp, leaves('location.href', lamp, () => client.nav({action: 'back'}))),
  reload: leaves('events', [], () => client.press({key: 'a'})),
  page_read: gives(({controls: [{ref, name}]}) => [ref, name], [0, 'Name']),
  list_frames: gives(({controls}) => controls.filter(({frame}) => frame).map(({name}) => name), ['Call us']),
  use_frame: leaves('frames[0].document.body.innerText', 'Called', async () => ({number: await numberOf('Call us')})),
  page_html: holds(({text}) => text, /<select id=/),
  page_head: holds((seo) => seo, /Order a lamp/),
  storage: gives(({local}) => local, {colour: 'brass'}),
  eval_js: gives(({value}) => value, 'Order form'),
  wait_for: async (run) => {
    await inPage(`document.body.textContent = '', setTimeout(() => document.body.append('The end'), 300)`);
    await leaves('document.body.innerText', 'The end')(run);
  },

  click: fires('click agree'),
  double_click: fires('dblclick item'),
  right_click: fires('contextmenu item'),
  hover: fires('mouseover basket'),
  drag: fires('drop basket'),
  fill: leaves('new URLSearchParams(location.search).get("name")', 'Ada'),
  press: fires('keydown Escape'),
  check: leaves('agree.checked', true),
  select: leaves('size.value', 'l'),
  scroll: leaves('scrollY > 2000', true),

  list_tabs: gives(({tabs}) => tabs.map(({id}) => id), ['t1']),
  new_tab: async (run) => {
    await run();
    assert.deepEqual((await tabs()).map(({url}) => url), [form, lamp]);
  },
  switch_tab: leaves('location.href', form, () => client.tabs({action: 'new', url: lamp}).then(() => ({id: 't1'}))),
  close_tab: async (run) => {
    for (const {id} of (await tabs()).slice(1)) await run({id});
    assert.equal((await tabs()).length, 1);
  },

  screenshot: on(lamp, picturesWholePage),
  session_screenshot: async (run) => assert.equal((await image(run())).toString('latin1', 1, 4), 'PNG'),
  console_logs: holds(({entries}) => entries, /form ready/),
  network_requests: holds(({entries}) => entries, /frame\.html/),
  download: holds(({files}) => files, /report\.html/),
  upload_file: leaves('photo.files[0].name', 'lamp.html', () => ({path: fileURLToPath(new URL('site/lamp.html', import.meta.url))})),
  get_cookies: async (run) => {
    await inPage('document.cookie = "basket=three-lamps"');
    assert.doesNotMatch(JSON.stringify(await run()), /three-lamps/);
    await inPage('document.cookie = "basket=; max-age=0"');
    await client.space({action: 'import_cookies', path: 'cookies.json'});
    assert.equal(await inPage('document.cookie'), 'basket=three-lamps');
  },
  set_cookies: leaves('document.cookie.includes("member=ada")', true),
};

const browserbase = {
  'Create a session': startsSession,
  'Reconnect by ID': async (run) => assert.equal((await data((await run()).read())).url, form),
  'Persisted context': async (run) => {
    const other = new Swarmtab();
    await run({client: other});
    await other.open(form);
    await other.read({format: 'script', expression: 'document.cookie = "visit=first; max-age=3600"'});
    await other.close();
    await run({client: other});
    await other.open(form);
    assert.equal((await data(other.read({format: 'script', expression: 'document.cookie'}))).value, 'visit=first');
    await other.close();
  },
  Incognito: startsSession,

  'page.goto': leaves('location.href', lamp),
  observe: gives(({controls}) => controls.map(({role}) => role), ['checkbox']),
  act: leaves('agree.checked', true, async () => ({number: await numberOf('agree')})),
  extract: on(lamp, gives(({data, complete}) => [data, complete], [product, true])),
  'extract with a model': on(lamp, async (run) => {
    const envelope = await run({schema: needsIsbn, askYourModel: ({data}) => ({...data, isbn: 'none'})});
    assert.deepEqual(envelope.data, {...product, isbn: 'none'});
    assert.throws(() => requireExtraction(envelope, assert.fail), /incomplete/);
  }),
  'extract that throws': on(lamp, async (run) => {
    assert.equal(await run({validate: ({price}) => price}), 41.5);
    await assert.rejects(run({schema: needsIsbn, validate: assert.fail}), /does not state \/isbn/);
    const absent = await client.site('scrape', {url: `${PAGES}/absent`, schema});
    assert.throws(() => requireExtraction(absent, assert.fail), /the page failed.*404/);
    const text = await client.read({format: 'text'});
    assert.throws(() => requireExtraction(text, assert.fail), /no envelope/);
  }),

  Fetch: holds(({html}) => html, /<h1>Brass lamp/),
  'Fetch with a schema': gives(({data}) => data, product),
  Search: gives(({results}) => results.map(({address}) => URL.canParse(address)), Array(5).fill(true)),
  'Start an async run': holds(({job}) => job, /^"j_/),
  'Await a run': async (run) => assert.equal((await data(run({job: await startBatch()}))).state, 'done'),
  'Read a run': async (run) => {
    const job = await startBatch();
    await client.waitJob(job);
    assert.deepEqual(JSON.parse((await data(run({job}))).rows[0].text).data, product);
  },

  screenshot: picturesWholePage,
  pdf: async (run) => {
    const {name} = await data(run());
    assert.match(atob((await data(client.files({action: 'read', name}))).base64), /^%PDF/);
  },
  setInputFiles: leaves('photo.files[0].name', 'photo.txt'),
  Downloads: async (run) => {
    const {download} = await data(client.click({ref: '#report'}));
    assert.match((await data(run({name: download.name}))).text, /<h1>Brass lamp/);
  },
};

test('the wrapper has 40 tools', () => assert.equal(Object.keys(browserstation).length, 40));

for (const [guide, checks] of Object.entries({browserstation, browserbase})) {
  const page = readFileSync(new URL(`../../../../../docs/from-${guide}.md`, import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\| ([^|]+) \| `([^`]+)` \|/gm)].map(([, theirs, call]) => [theirs.replaceAll('`', ''), call]);
  test(`every row of the ${guide} guide has a check`, () => assert.deepEqual(rows.map(([theirs]) => theirs), Object.keys(checks)));

  for (const [theirs, call] of rows) {
    test(`${guide}: ${theirs}`, async () => {
      await client.open(form);
      await checks[theirs]((variables) => {
        const scope = {Swarmtab, requireExtraction, client, baseUrl, token, schema, url: lamp, urls: [lamp], query: 'lamps', ...variables};
        return new Function(...Object.keys(scope), `return ${call}`)(...Object.values(scope));
      });
    });
  }
}
