// Crawls up to 5,000 pages into a file, a row on each line. Whatever stops it, this program or the
// server, the same command goes on from the last whole row.
//
//   node crawl.mjs URL SCHEMA.json ROWS.jsonl

import fs from 'node:fs';
import {Swarmtab} from '../../sdk/node/index.mjs';

const SPACE = 'crawl example'; // only a space's jobs outlive their session

/**
 * Cuts off a row that was half written, and counts the others.
 * @param {string} path
 */
function wholeRows(path) {
  const written = fs.readFileSync(path);
  fs.truncateSync(path, written.lastIndexOf('\n') + 1);
  return written.reduce((rows, byte) => rows + Number(byte === 0x0a), 0);
}

/**
 * @param {string} path
 * @param {object} bookmark
 */
function save(path, bookmark) {
  fs.writeFileSync(`${path}.new`, JSON.stringify(bookmark));
  fs.renameSync(`${path}.new`, path);
}

/**
 * @param {Swarmtab} client
 * @param {string[]} paths
 */
async function crawl(client, [url, schemaPath, rowsPath]) {
  const schema = JSON.parse(new TextDecoder().decode(fs.readFileSync(schemaPath))); // which drops a byte-order mark
  const bookmarkPath = `${rowsPath}.resume`;
  const bookmark = fs.existsSync(bookmarkPath) ? JSON.parse(fs.readFileSync(bookmarkPath, 'utf8')) : {url};
  if (bookmark.url !== url) throw new Error(`${rowsPath} is an unfinished crawl of ${bookmark.url}. Choose another name.`);
  const file = fs.openSync(rowsPath, 'a');
  if (!bookmark.job && fs.fstatSync(file).size) throw new Error(`${rowsPath} is no unfinished crawl. Choose another name.`);

  // A run that was killed would hold the space until its session expired.
  await new Swarmtab({session: bookmark.session}).close();
  await client.space({action: 'use', name: SPACE});
  save(bookmarkPath, {...bookmark, session: client.session});

  let job = bookmark.job;
  if (!job) {
    job = (await client.site('crawl', {url, schema, limit: 5000})).structuredContent.data.job;
    save(bookmarkPath, {url, job, session: client.session});
  } else if ((await client.site('status', {job})).structuredContent.data.state === 'paused') {
    await client.site('resume', {job});
  }

  const sync = () => fs.fsyncSync(file);
  for await (const row of client.iterResults(job, {offset: wholeRows(rowsPath), release: true, beforeRelease: sync})) {
    fs.appendFileSync(file, `${JSON.stringify(row)}\n`);
  }
  sync();
  const status = await client.site('status', {job});
  fs.rmSync(bookmarkPath);
  await client.site('release', {job});
  console.log(status.content[0].text);
}

if (process.argv.length !== 5) {
  console.error('Usage: node crawl.mjs URL SCHEMA.json ROWS.jsonl');
  process.exit(2);
}

const client = new Swarmtab();
try {
  await crawl(client, process.argv.slice(2));
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
} finally {
  await client.close();
}
