// Firecrawl's own SDK, with only its base URL and key changed. firecrawl_test.go runs this.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, describe, test } from "node:test";

import { Firecrawl } from "firecrawl";

const { SWARMTAB_URL, SWARMTAB_AGENT_TOKEN, SHOP_URL, SHOP_SCHEMA, SHOP_PRODUCTS } = process.env;
assert.match(SWARMTAB_URL, /^http:\/\/127\.0\.0\.1:/, "with no base URL, the SDK calls Firecrawl's service");
const app = new Firecrawl({ apiUrl: SWARMTAB_URL, apiKey: SWARMTAB_AGENT_TOKEN });
const [schema, products] = [JSON.parse(SHOP_SCHEMA), JSON.parse(SHOP_PRODUCTS)];
const paths = Object.keys(products);
const urls = paths.map((path) => SHOP_URL + path);
const PAGES = 130;

const silent = createServer(() => {}).listen(0, "127.0.0.1");
await once(silent, "listening");
const unanswered = `http://127.0.0.1:${silent.address().port}/`;
after(() => silent.close().closeAllConnections());

/** The typed rows of the product pages among documents, by path. */
const productsIn = (documents) => Object.fromEntries(documents
  .map(({ metadata, json }) => [new URL(metadata.sourceURL).pathname, json])
  .filter(([path]) => path in products));

/** Runs a v2 watcher to its end. */
async function watch(id, kind, onSnapshot = () => {}) {
  const seen = { documents: [], ends: [] };
  const watcher = app.watcher(id, { kind });
  watcher.on("document", (document) => seen.documents.push(document)).once("snapshot", onSnapshot);
  watcher.on("done", ({ status }) => seen.ends.push(status)).on("error", ({ error }) => seen.ends.push(error));
  await watcher.start();
  return seen;
}

describe("v2", { concurrency: true }, () => {
  test("scrapes", async () => {
    const page = await app.scrape(urls[0], { formats: ["markdown", "links", { type: "json", schema }] });
    assert.deepEqual([page.json, page.metadata.statusCode, page.warning], [products[paths[0]], 200, undefined]);
    assert.ok(page.markdown.includes(page.json.title));
    assert.ok(page.links.includes(`${SHOP_URL}/`));
    assert.equal((await app.scrape(`${SHOP_URL}/nothing`)).metadata.statusCode, 404);
    await assert.rejects(app.scrape(urls[0], { formats: ["summary"] }), { status: 400, message: /summary needs a language model/ });
  });

  test("maps", async () => {
    assert.equal((await app.map(SHOP_URL)).links.length, PAGES);
    assert.ok((await app.getCreditUsage()).remainingCredits > 0);
  });

  test("crawls the shop into typed rows", async () => {
    const job = await app.crawl(SHOP_URL, { pollInterval: 1, scrapeOptions: { formats: [{ type: "json", schema }] } });
    assert.deepEqual([job.status, job.completed, job.total, job.data.length], ["completed", PAGES, PAGES, PAGES]);
    assert.deepEqual(productsIn(job.data), products);
    assert.deepEqual(await app.getCrawlErrors(job.id), { errors: [], robotsBlocked: [] });
    assert.equal(await app.cancelCrawl(job.id), false);
    const late = await watch(job.id, "crawl");
    assert.deepEqual([late.ends, productsIn(late.documents)], [["completed"], products]);
  });

  test("batches, and watches", async () => {
    const { id, invalidURLs } = await app.startBatchScrape([...urls, "no URL"]);
    const { ends, documents } = await watch(id, "batch");
    assert.deepEqual([invalidURLs, ends, documents.map(({ metadata }) => metadata.sourceURL)], [["no URL"], ["completed"], urls]);
    assert.equal((await app.getBatchScrapeStatus(id)).data.length, urls.length);
  });

  test("cancels", async () => {
    const { id } = await app.startCrawl(unanswered);
    assert.ok((await app.getActiveCrawls()).crawls.some((crawl) => crawl.id === id));
    assert.deepEqual((await watch(id, "crawl", () => app.cancelCrawl(id))).ends, ["cancelled"]);
  });
});

describe("v1", { concurrency: true }, () => {
  const typed = { formats: ["json"], jsonOptions: { schema } };

  test("scrapes and maps", async () => {
    assert.deepEqual((await app.v1.scrapeUrl(urls[0], { formats: ["extract"], extract: { schema } })).extract, products[paths[0]]);
    assert.ok((await app.v1.mapUrl(SHOP_URL)).links.includes(urls[0]));
  });

  test("crawls the shop into typed rows", async () => {
    assert.deepEqual(productsIn((await app.v1.crawlUrl(SHOP_URL, { scrapeOptions: typed })).data), products);
  });

  test("batches, and watches", async () => {
    const watcher = await app.v1.batchScrapeUrlsAndWatch(urls, typed);
    const documents = [];
    watcher.addEventListener("document", ({ detail }) => documents.push(detail));
    await once(watcher, "done");
    assert.deepEqual([documents.length, productsIn(documents)], [urls.length, products]);
    assert.deepEqual((await app.v1.checkBatchScrapeErrors(watcher.id)).errors, []);
    assert.equal((await app.v1.checkBatchScrapeStatus(watcher.id, true)).data.length, urls.length);
  });
});
