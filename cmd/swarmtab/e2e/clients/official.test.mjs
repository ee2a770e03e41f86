// What an application built on the official MCP clients sees. mcp_test.go runs this for each client and transport.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { connect } from "./connect.mjs";

const { CLIENT, TRANSPORT, SHOP_URL, SHOP_SCHEMA } = process.env;
const mood = { type: "object", properties: { mood: { type: "string" } }, required: ["mood"] };

// Every page is a poem, but for those under /held, whose replies are left to the test.
const held = new EventEmitter();
const server = createServer((request, response) => {
  response.setHeader("Content-Type", "text/html");
  if (request.url.startsWith("/held")) held.emit("request", response);
  else response.end(`<h1>Rain ${request.url.slice(1)}</h1><p>Grey rain falls on the empty pier.</p><button>Shelter</button>`);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const site = `http://127.0.0.1:${server.address().port}`;
after(() => server.close().closeAllConnections());

/** @param {{content: {type: string, text?: string}[], structuredContent?: object}} result */
function assertImageOnly({ content, structuredContent }) {
  assert.deepEqual([content.map((block) => block.type), structuredContent], [["text", "image"], undefined]);
  assert.match(content[0].text, /untrusted/);
}

test("a client that cannot sample", async (t) => {
  const { client, call } = await connect(t);

  await t.test("lists tools with annotations", async () => {
    assert.equal(client.getServerVersion().name, "swarmtab");
    assert.match(client.getInstructions(), /untrusted-page-data/);
    const hints = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool.annotations]));
    assert.equal(Object.keys(hints).length, 20);
    for (const [name, { readOnlyHint, destructiveHint }] of Object.entries(hints)) {
      assert.equal(typeof (readOnlyHint ?? destructiveHint), "boolean", name);
    }
    assert.equal(hints.fetch.readOnlyHint, true);
    assert.equal(hints.click.destructiveHint, true);
    assert.deepEqual(hints.read, { destructiveHint: true }, "it runs scripts");
    assert.deepEqual(hints.logs, { destructiveHint: false }, "it writes a file");
  });

  await t.test("is told what the session argument is, where there is one", async () => {
    for (const { name, inputSchema } of (await client.listTools()).tools) {
      const described = /first reply/.test(inputSchema.properties.session?.description);
      assert.equal(described, CLIENT === "client" && TRANSPORT === "http", name);
    }
  });

  await t.test("crawls with a schema, and reads the artifact as a resource", async () => {
    await call("space", { action: "use", name: "shop" });
    const { job } = (await call("site", { action: "crawl", url: SHOP_URL, schema: JSON.parse(SHOP_SCHEMA), keep: ["^/product/"] })).data;
    const { data: status } = await call("site", { action: "status", job, wait: 50, limit: 100 });
    assert.deepEqual([status.state, status.complete, status.rows.length], ["done", 10, 10]);

    assert.match((await client.listResourceTemplates()).resourceTemplates[0].uriTemplate, /^swarmtab:/);
    const { contents } = await client.readResource({ uri: status.artifact.uri });
    assert.deepEqual(contents[0].text.trimEnd().split("\n").map((line) => JSON.parse(line)), status.rows);
  });

  await t.test("gets a browser's controls and its picture", async () => {
    assert.equal((await call("open", { url: site })).data.controls[0].name, "Shelter");
    const image = (await call("screenshot", { format: "png" })).content.find((block) => block.type === "image");
    assert.equal(image.mimeType, "image/png");
    assert.equal(Buffer.from(image.data, "base64").toString("latin1", 1, 4), "PNG");
  });

  await t.test("gets a picture with no structured content only by asking", async () => {
    for (const [name, args] of [["screenshot", {}], ["site", { action: "scrape", url: site, format: "screenshot" }]]) {
      const usual = await call(name, args);
      assert.ok(usual.data.url);
      assert.match(usual.note, /image_only/);
      assertImageOnly(await call(name, { ...args, image_only: true }));
      assert.equal((await call(name, { ...args, image_only: "yes" })).error.message, "image_only: must be a JSON boolean");
    }
    assert.ok((await call("site", { action: "jobs", image_only: true })).data.jobs);
  });

  await t.test("hears of progress while a call is still running", async () => {
    const progress = new EventEmitter();
    const requested = once(held, "request");
    const result = call("fetch", { url: `${site}/held` }, { onprogress: (note) => progress.emit("note", note) });
    const [response] = await requested;
    const [first] = await once(progress, "note");
    const [second] = await once(progress, "note");
    response.end("<p>At last</p>");
    assert.ok(second.progress > first.progress);
    assert.equal((await result).data.markdown.trim(), "At last");
  });

  await t.test("cancels a call, which stops its work", async () => {
    const cancel = new AbortController();
    const requested = once(held, "request");
    const result = call("fetch", { url: `${site}/held` }, { signal: cancel.signal });
    const [response] = await requested;
    const hungUp = once(response, "close");
    cancel.abort();
    await assert.rejects(result);
    await hungUp;
  });

  await t.test("gets a tool's failure as a result, and a protocol's as an error", async () => {
    const refused = await call("fetch", { url: site, colour: "red" });
    assert.deepEqual([refused.isError, refused.error.code], [true, "invalid_arguments"]);
    assert.match(refused.content[0].text, /colour/);
    await assert.rejects(call("no_such_tool", {}), { code: -32602 });
    await assert.rejects(client.readResource({ uri: "swarmtab://jobs/j_none/crawl.jsonl" }), (error) => {
      assert.ok([-32002, -32602].includes(error.code), error);
      return /no artifact/.test(error.message);
    });
  });

  await t.test("gets the deterministic result for a token budget", async () => {
    const schema = { type: "object", properties: { title: { type: "string" } } };
    const { data } = await call("site", { action: "scrape", url: `${site}/1`, schema, token_budget: 300 });
    assert.deepEqual([data.data, data.sampled], [{ title: "Rain 1" }, undefined]);
    assert.equal((await call("site", { action: "scrape", url: site, format: "summary", token_budget: 300 })).error.code, "sampling_unavailable");
  });
});

for (const name of ["claude-code", "codex-mcp-client"]) {
  test(`${name}, which drops an image that comes with structured content`, async (t) => {
    const { call } = await connect(t, undefined, name);
    assertImageOnly(await call("screenshot", {}));
    assert.ok((await call("screenshot", { image_only: false })).data.width > 0);
    assert.equal((await call("settings", { close: true })).data.closed, true);
  });
}

test("a client that samples", async (t) => {
  let answer;
  const { call } = await connect(t, (params) => answer(params));
  const scrape = async (...answers) => {
    answer = () => answers.shift();
    const { data } = await call("site", { action: "scrape", url: site, schema: mood, token_budget: 300 });
    assert.deepEqual(answers, []);
    return [data.data, data.complete, data.sampled];
  };

  await t.test("is asked again after invalid JSON, but only once", async () => {
    assert.deepEqual(await scrape('{"mood": "sad"}'), [{ mood: "sad" }, true, true]);
    assert.deepEqual(await scrape("It is sad.", '{"mood": "sad"}'), [{ mood: "sad" }, true, true]);
    assert.deepEqual(await scrape("It is sad.", "Very sad."), [{}, false, true]);
  });

  await t.test("summarises the largest batch, each answer in its own row", async () => {
    answer = ({ messages }) => messages[0].content.text.match(/Rain \d+/)[0];
    const urls = Array.from({ length: 16 }, (_, i) => `${site}/${i}`);
    const { data } = await call("site", { action: "batch", urls, format: "summary", token_budget: 300 });
    assert.deepEqual(data.rows.map((row) => row.text), urls.map((_, i) => `Rain ${i}`));
  });
});
