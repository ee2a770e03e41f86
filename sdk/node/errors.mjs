/** @import * as api from './index.d.mts' */

/** @implements {api.SwarmtabError} */
export class SwarmtabError extends Error {
  name = 'SwarmtabError';

  /**
   * @param {string} code
   * @param {string} message
   * @param {{status?: number, retryAfter?: number, cause?: unknown}} [details]
   */
  constructor(code, message, {status, retryAfter, ...origin} = {}) {
    super(`${code}: ${message}`, origin);
    this.code = code;
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

/** @implements {api.JobStoppedError} */
export class JobStoppedError extends SwarmtabError {
  name = 'JobStoppedError';

  /** @param {api.Status} job */
  constructor(job) {
    super('job_stopped', `job ${job.job} is ${job.state} (${job.reason}). ${job.note ?? ''}`.trim());
    this.reason = job.reason;
    this.job = job;
  }
}
