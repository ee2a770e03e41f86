// A JSON Schema as named fields, and back. Both ways work on text, since an object would reorder the names that are numbers.

/** @type {Record<string, { label: string, keywords: Record<string, unknown> }>} */
export const KINDS = {
  text: { label: 'Text', keywords: { type: 'string' } },
  number: { label: 'Number', keywords: { type: 'number' } },
  integer: { label: 'Whole number', keywords: { type: 'integer' } },
  boolean: { label: 'Yes or no', keywords: { type: 'boolean' } },
  date: { label: 'Date', keywords: { type: 'string', format: 'date' } },
  link: { label: 'Link', keywords: { type: 'string', format: 'uri' } },
  texts: { label: 'List of texts', keywords: { type: 'array', items: { type: 'string' } } },
};

/** Throws if the fields make no schema. A row that is left empty is no field. @param {NamedFields} named */
export function schemaText({ fields, list }) {
  const given = fields.map((field) => ({ ...field, name: field.name.trim(), description: field.description.trim() })).filter(({ name, description }) => name || description);
  const names = new Set();
  for (const { name, description } of given) {
    if (!name) throw new Error(`The field described as “${description}” needs a name.`);
    if (names.has(name)) throw new Error(`Two fields are named “${name}”.`);
    names.add(name);
  }
  const required = given.filter((field) => field.required).map(({ name }) => name);
  const properties = given.map(({ name, kind, description }) => `${oneLine(name)}: ${oneLine({ ...KINDS[kind].keywords, ...(description && { description }) })}`);
  const record = block(['"type": "object"', `"properties": ${block(properties)}`, ...(required.length ? [`"required": ${oneLine(required)}`] : [])]);
  return list ? block(['"type": "array"', `"items": ${record}`]) : record;
}

/** @param {unknown} value */
const oneLine = (value) => JSON.stringify(value, null, 1).replace(/\n */g, ' ');

/** @param {string[]} members */
const block = (members) => (members.length ? `{\n  ${members.join(',\n').replaceAll('\n', '\n  ')}\n}` : '{}');

/** @param {string} text */
export function checkJSON(text) {
  try {
    JSON.parse(text);
  } catch (cause) {
    throw new Error(`The schema is not valid JSON: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** Throws, with the reason, unless named fields can say all that the schema does. @param {string} text @returns {NamedFields} */
export function namedFields(text) {
  if (!text.trim()) return { fields: [], list: false };
  checkJSON(text);
  const root = parseInOrder(text);
  const list = root instanceof Map && root.get('type') === 'array';
  if (list) allowOnly(root, ['type', 'items'], 'the list');
  const record = list ? root.get('items') : root;
  if (!(record instanceof Map) || record.get('type') !== 'object' || !(record.get('properties') instanceof Map)) {
    throw staysJSON('it is neither a record with properties nor a list of such records');
  }
  allowOnly(record, ['type', 'properties', 'required'], 'the record');
  const properties = record.get('properties');
  const required = record.has('required') ? record.get('required') : [];
  if (!Array.isArray(required) || new Set(required).size < required.length || !required.every((name) => properties.has(name))) {
    throw staysJSON('“required” is not a list of its fields');
  }
  return { list, fields: [...properties].map(([name, property]) => ({ name, required: required.includes(name), ...describe(name, property) })) };
}

/** @param {string} name @param {unknown} property */
function describe(name, property) {
  const keywords = property instanceof Map ? property : new Map();
  const description = keywords.get('description');
  if (!fitsInput(name)) throw staysJSON(`the name ${JSON.stringify(name)} is not one trimmed line`);
  if (keywords.has('description') && !fitsInput(description)) throw staysJSON(`the description of “${name}” is not one trimmed line`);
  if (keywords.has('properties')) throw staysJSON(`“${name}” has fields of its own`);
  allowOnly(keywords, ['type', 'format', 'items', 'description'], `“${name}”`);
  keywords.delete('description');
  const kind = Object.keys(KINDS).find((key) => equals(keywords, KINDS[key].keywords));
  if (!kind) throw staysJSON(`“${name}” is of a kind that Fields does not offer`);
  return { kind, description: description ?? '' };
}

/** @param {unknown} text */
const fitsInput = (text) => typeof text === 'string' && text !== '' && text === text.trim() && !/[\r\n]/.test(text);

/** @param {unknown} parsed @param {any} plain @returns {boolean} */
const equals = (parsed, plain) => (parsed instanceof Map && typeof plain === 'object'
  ? parsed.size === Object.keys(plain).length && [...parsed].every(([name, value]) => equals(value, plain[name]))
  : parsed === plain);

/** @param {Map<string, unknown>} keywords @param {string[]} allowed @param {string} holder */
function allowOnly(keywords, allowed, holder) {
  const other = [...keywords.keys()].find((name) => !allowed.includes(name));
  if (other !== undefined) throw staysJSON(`${holder} has “${other}”, which Fields cannot show`);
}

/** @param {string} reason */
const staysJSON = (reason) => new Error(`This schema stays JSON: ${reason}.`);

/** Parses valid JSON, with each object as a Map in its written order. Numbering the names keeps that order, and any repeats. @param {string} text */
function parseInOrder(text) {
  let count = 0;
  const numbered = text.replace(/"((?:[^"\\]|\\.)*)"(\s*:)?/g, (string, name, colon) => (colon ? `"${count++} ${name}":` : string));
  return JSON.parse(numbered, (_, value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const members = new Map();
    for (const [key, member] of Object.entries(value)) {
      const name = key.slice(key.indexOf(' ') + 1);
      if (members.has(name)) throw staysJSON(`it gives “${name}” twice`);
      members.set(name, member);
    }
    return members;
  });
}

/** The fields of a schema, or the reason why it has to stay JSON. @param {string} text @returns {{ named?: NamedFields, reason?: string }} */
export function tryNamedFields(text) {
  try {
    return { named: namedFields(text) };
  } catch (error) {
    return { reason: /** @type {Error} */ (error).message };
  }
}
