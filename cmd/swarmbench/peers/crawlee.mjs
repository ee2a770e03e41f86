// Crawls the script-built shop with Crawlee and Playwright: node crawlee.mjs URL CHROMIUM
import { Configuration, LogLevel, PlaywrightCrawler, log } from "@crawlee/playwright";

const [start, executablePath] = process.argv.slice(2);
log.setLevel(LogLevel.OFF);

const crawler = new PlaywrightCrawler(
  {
    // Start at full concurrency, so that the autoscaler's slow ramp-up is not measured.
    minConcurrency: 6,
    maxConcurrency: 16,
    launchContext: { launchOptions: { executablePath, args: ["--disable-background-networking"] } },
    preNavigationHooks: [({ blockRequests }) => blockRequests()],
    async requestHandler({ page, request, enqueueLinks }) {
      await page.waitForSelector("main h1");
      if (request.url.includes("/product/")) {
        const data = await page.evaluate(() => {
          const [price, sku, stock] = [...document.querySelectorAll("table.facts td")].map((cell) => cell.textContent);
          const title = document.querySelector("main h1").textContent;
          return { title, price: Number(price.replace(/[$,]/g, "")), sku, in_stock: stock === "In stock" };
        });
        console.log(JSON.stringify({ url: request.url, data }));
      }
      await enqueueLinks({ strategy: "same-origin" });
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([start]);
