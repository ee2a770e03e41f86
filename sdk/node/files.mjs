// Saving one of the agent's files.

import {once} from 'node:events';
import {createWriteStream} from 'node:fs';
import {rename, rm} from 'node:fs/promises';
import {finished} from 'node:stream/promises';
import {fileURLToPath} from 'node:url';

/** @import {Session} from './session.mjs' */

/**
 * A path gets the whole file, or is left as it was.
 * @param {Session} session
 * @param {string} name
 * @param {string | URL | NodeJS.WritableStream} destination
 */
export async function download(session, name, destination) {
  if (typeof destination !== 'string' && !(destination instanceof URL)) return session.download(name, destination);
  const path = destination instanceof URL ? fileURLToPath(destination) : destination;
  const part = `${path}.part`;
  const file = createWriteStream(part);
  await once(file, 'open');
  try {
    await session.download(name, file);
    await finished(file.end());
    await rename(part, path);
  } catch (error) {
    file.destroy();
    await rm(part, {force: true});
    throw error;
  }
}
