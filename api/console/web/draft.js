// What New crawl holds, which lasts as long as the tab. Each job that it was filled in from has a draft of its own.

import { get, path } from './api.js';
import { parse } from './json.js';
import { tryNamedFields } from './schema.js';

/** @param {string} from */
const keyOf = (from) => `swarmtab-draft ${from}`;

/** @param {string} from @returns {Draft | null} */
export const savedDraft = (from) => parse(sessionStorage.getItem(keyOf(from)) ?? 'null');

/** @param {string} from */
export const dropDraft = (from) => sessionStorage.removeItem(keyOf(from));

/** Reports whether the browser had room for it. @param {string} from @param {Draft} draft */
export function saveDraft(from, draft) {
  try {
    sessionStorage.setItem(keyOf(from), JSON.stringify(draft));
    return true;
  } catch {
    dropDraft(from);
    return false;
  }
}

/** @returns {NamedField} */
export const emptyField = () => ({ name: '', kind: 'text', required: false, description: '' });

/** @returns {Draft} */
export const newDraft = () => ({
  url: '', space: '', render: 'auto', start: '', limit: '100', keep: '', carried: {}, leftOut: [],
  schema: { view: 'fields', fields: [{ ...emptyField(), name: 'title', required: true }, emptyField()], list: false, text: '', unused: false },
});

/** The draft that asks again what a job was asked. @param {string} id @returns {Promise<Draft>} */
export async function draftOf(id) {
  /** @type {[Job, Asked]} */
  const [job, { request, schema_text: text }] = await Promise.all([get(path`jobs/${id}`), get(path`jobs/${id}/request`)]);
  const draft = newDraft();
  if (!request) return { ...draft, url: job.url, leftOut: ['its schema and options, which were given to its agent’s model and not kept'] };

  const { url = '', urls, space = '', render = 'auto', limit = '', keep = [], schema, follow_unsafe: unsafe, max_age: maxAge, ...carried } = request;
  const types = carried.actions?.some((/** @type {{ text?: string }} */ step) => step.text);
  if (types) delete carried.actions;
  if (['json', 'markdown'].includes(carried.format)) delete carried.format; // it follows from the schema or its absence
  const { named } = tryNamedFields(text);
  return {
    url: carried.examples?.[0].url ?? urls?.[0] ?? url, start: url, urls: urls?.join('\n'), space, render, limit: String(limit), keep: keep.join('\n'), carried,
    schema: schema ? { fields: [], list: false, ...named, view: named ? 'fields' : 'json', text, unused: false } : { ...draft.schema, unused: true },
    leftOut: [
      types && 'its browser steps, since the text that they type may be secret',
      unsafe && 'following links that may act on the site',
      maxAge && 'using kept pages in place of requests',
      job.webhook && 'its webhook',
      job.login && !job.space && 'the login of its agent’s browser',
      !job.space && 'its privacy, since a job that starts here is saved',
    ].filter(Boolean),
  };
}
