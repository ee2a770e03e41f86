// The Node client of a Swarmtab server. index.d.mts documents it.

import {download} from './files.mjs';
import {iterResults, waitJob} from './jobs.mjs';
import {Session} from './session.mjs';

export {JobStoppedError, SwarmtabError} from './errors.mjs';

/** @import * as api from './index.d.mts' */

/** @implements {api.Swarmtab} */
export class Swarmtab {
  #session;

  /** @param {api.Options} [options] */
  constructor(options = {}) {
    this.#session = new Session(options);
  }

  get session() {
    return this.#session.id;
  }

  /** @param {string} name */
  call(name, args = {}) {
    return this.#session.call(name, args);
  }

  /** @param {string | URL | object} url */
  open(url, args = {}) {
    return this.call('open', typeof url === 'string' || url instanceof URL ? {...args, url} : url);
  }

  /** @param {string | object} action */
  site(action, args = {}) {
    return this.call('site', typeof action === 'string' ? {...args, action} : action);
  }

  fetch(args = {}) { return this.call('fetch', args); }
  read(args = {}) { return this.call('read', args); }
  click(args = {}) { return this.call('click', args); }
  type(args = {}) { return this.call('type', args); }
  select(args = {}) { return this.call('select', args); }
  check(args = {}) { return this.call('check', args); }
  press(args = {}) { return this.call('press', args); }
  scroll(args = {}) { return this.call('scroll', args); }
  nav(args = {}) { return this.call('nav', args); }
  tabs(args = {}) { return this.call('tabs', args); }
  wait(args = {}) { return this.call('wait', args); }
  dialog(args = {}) { return this.call('dialog', args); }
  screenshot(args = {}) { return this.call('screenshot', args); }
  settings(args = {}) { return this.call('settings', args); }
  logs(args = {}) { return this.call('logs', args); }
  files(args = {}) { return this.call('files', args); }
  space(args = {}) { return this.call('space', args); }
  askHuman(args = {}) { return this.call('ask_human', args); }
  ask_human(args = {}) { return this.askHuman(args); }

  /** @param {string} job */
  reextract(job, args = {}) { return this.site('reextract', {...args, job}); }
  /** @param {string} job */
  refresh(job, args = {}) { return this.site('refresh', {...args, job}); }
  /** @param {string} job */
  review(job) { return this.site('review', {job}); }
  /** @param {string} job */
  rows(job, args = {}) { return this.site('rows', {...args, job}); }
  /** @param {string} job */
  export(job, args = {}) { return this.site('export', {...args, job}); }
  monitor(args = {}) { return this.site('monitor', args); }
  monitors(args = {}) { return this.site('monitors', args); }
  /** @param {string} monitor */
  monitorChanges(monitor, args = {}) { return this.site('monitors', {...args, monitor}); }
  /** @param {string} monitor */
  checkMonitor(monitor, args = {}) { return this.site('check', {...args, monitor}); }

  /**
   * @param {string} name
   * @param {string | URL | api.Writable} destination
   */
  download(name, destination) {
    return download(this.#session, name, /** @type {string | URL | NodeJS.WritableStream} */ (destination));
  }

  /** @param {string} job */
  waitJob(job, options = {}) {
    return waitJob(this.#session, job, options);
  }

  /**
   * @param {string} job
   * @param {api.PageOptions} [options]
   */
  jobResults(job, {offset, limit = 10} = {}) {
    return this.site('status', {job, offset, limit});
  }

  /** @param {string} job */
  iterResults(job, options = {}) {
    return iterResults(this.#session, job, options);
  }

  /**
   * @param {object} schema
   * @param {(evidence: api.Envelope) => unknown} [callback]
   * @returns {Promise<api.Envelope>}
   */
  async extractSchema(schema, callback) {
    const envelope = (await this.read({format: 'json', schema})).structuredContent.data;
    if (envelope.complete || !callback) return envelope;
    return {...envelope, data: await callback(envelope), complete: false, validated: false, sources: {}};
  }

  // An error thrown in a `finally` block would replace the one on its way out, so this one is only a warning.
  async close() {
    try {
      await this.#session.close();
      return true;
    } catch (error) {
      process.emitWarning(`The session could not be closed, and is left to expire. ${error}`, 'SwarmtabWarning');
      return false;
    }
  }

  async [Symbol.asyncDispose]() {
    await this.close();
  }
}
