// Code that expects extraction to succeed or throw, as Stagehand's does, can pass each result through this.

/** @import {Envelope, Result} from '../../sdk/node/index.mjs' */

/**
 * Throws unless the envelope is complete, then returns what `validate` makes of its data.
 * @template T
 * @param {Result | Envelope} result of `read` or `site scrape` with a schema, or of `extractSchema`
 * @param {(data: any) => T} validate such as a Zod schema's `parse`
 */
export function requireExtraction(result, validate) {
  const envelope = 'structuredContent' in result ? result.structuredContent.data : result;
  if (envelope?.complete === true) return validate(envelope.data);
  throw new Error(`The extraction is incomplete: ${shortfall(envelope)}.`, {cause: result});
}

/** @param {Partial<Envelope> & {error?: {message: string}}} envelope */
function shortfall({error, missing, truncated, validated} = {}) {
  if (error) return `the page failed (${error.message})`;
  if (validated === undefined) return 'the result holds no envelope';
  if (truncated) return 'it was truncated';
  if (missing?.length) return `the page does not state ${missing.join(', ')}`;
  return validated ? 'it is empty' : 'its data has not passed the schema';
}
