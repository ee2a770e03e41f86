// Edits a schema as named fields or as JSON.

import { h, patch } from '../dom.js';
import { emptyField } from '../draft.js';
import { checkJSON, KINDS, namedFields, schemaText, tryNamedFields } from '../schema.js';
import { button, field } from './actions.js';

/** The schema to send, as text, or nothing if none is used. Throws if it is not fit to send. @param {SchemaDraft} schema */
export function chosenSchema(schema) {
  if (schema.unused) return '';
  if (schema.view === 'json') {
    if (!schema.text.trim()) throw new Error('Write a schema, or choose “No schema”.');
    checkJSON(schema.text);
    return schema.text;
  }
  if (!schema.fields.some(({ name }) => name.trim())) throw new Error('Name a field, or choose “No schema”.');
  return schemaText(schema);
}

/** Throws if the other view cannot hold the schema. One that already says the same stays as it was typed. @param {SchemaDraft} schema @param {SchemaDraft['view']} view */
function convert(schema, view) {
  if (view === schema.view) return;
  if (view === 'fields') {
    const named = namedFields(schema.text);
    if (schemaText(named) !== schemaText(schema)) Object.assign(schema, named);
  } else {
    const text = schemaText(schema);
    const { named } = tryNamedFields(schema.text);
    if (!named || schemaText(named) !== text) schema.text = text;
  }
  schema.view = view;
}

/** @type {[SchemaDraft['view'] | 'none', string][]} */
const VIEWS = [['fields', 'Fields'], ['json', 'JSON Schema'], ['none', 'No schema']];

/**
 * Changes schema in place, and sends an input event after each change.
 * @param {SchemaDraft} schema @param {Child} withoutSchema says what a page gives when no schema is used
 */
export function schemaEditor(schema, withoutSchema) {
  const views = h('div.segments', { role: 'group', 'aria-label': 'How to give the schema' });
  const body = h('div.stack');

  function draw() {
    const shown = schema.unused ? 'none' : schema.view;
    patch(views, VIEWS.map(([view, label]) => button(label, () => choose(view), { 'aria-pressed': String(view === shown) })));
    body.replaceChildren(...{ fields: () => fieldsView(schema, changed), json: () => [jsonView(schema)], none: () => [h('p.about', {}, withoutSchema)] }[shown]());
  }

  const changed = () => body.dispatchEvent(new Event('input', { bubbles: true }));

  /** @param {SchemaDraft['view'] | 'none'} view */
  function choose(view) {
    try {
      schema.unused = view === 'none';
      if (view !== 'none') convert(schema, view);
    } finally { // a refusal is shown beside the view that caused it
      draw();
      changed();
    }
  }

  draw();
  return h('div.stack.schema', {}, h('header', {}, h('span', {}, 'What to read'), views), body);
}

/** @param {SchemaDraft} schema */
function jsonView(schema) {
  const hint = h('span', {}, tryNamedFields(schema.text).reason);
  const text = h('textarea.code', {
    name: 'schema', rows: 9, spellcheck: 'false', 'aria-label': 'JSON Schema',
    oninput({ target }) {
      schema.text = target.value;
      patch(hint, tryNamedFields(schema.text).reason);
    },
  }, schema.text);
  return h('div.field', {}, text, h('small', {}, hint));
}

/** @param {SchemaDraft} schema @param {() => void} changed */
function fieldsView(schema, changed) {
  /** @param {NamedField} named */
  function row(named) {
    const drawn = fieldRow(named, () => {
      schema.fields.splice(schema.fields.indexOf(named), 1);
      drawn.remove();
      adder.focus();
      changed();
    });
    return drawn;
  }
  const rows = h('div.named-fields', {}, schema.fields.map(row));
  const adder = button('Add field', () => {
    const named = emptyField();
    schema.fields.push(named);
    rows.appendChild(row(named)).querySelector('input')?.focus();
    changed();
  });
  /** @param {boolean} list @param {string} label */
  const shape = (list, label) => h('label.choice', {}, h('input', { type: 'radio', name: 'shape', checked: schema.list === list, oninput: () => { schema.list = list; } }), label);
  return [
    h('div.choices', { role: 'radiogroup', 'aria-label': 'What a page holds' }, shape(false, 'One record a page'), shape(true, 'A list of records')),
    rows,
    h('div.actions', {}, adder, h('small', {}, 'Name each as the page labels it. A record that lacks a required field is incomplete.')),
  ];
}

/** @param {NamedField} named @param {() => void} remove */
function fieldRow(named, remove) {
  /** @param {'name' | 'kind' | 'description'} part @returns {Props} */
  const edits = (part) => ({ name: `field-${part}`, oninput: ({ target }) => { named[part] = target.value; } });
  return h('div', {},
    field('Name', h('input', { ...edits('name'), value: named.name, spellcheck: 'false', autocapitalize: 'none' })),
    field('Kind', h('select', edits('kind'), Object.entries(KINDS).map(([kind, { label }]) => h('option', { value: kind, selected: kind === named.kind }, label)))),
    field('Description (optional)', h('input', { ...edits('description'), value: named.description })),
    h('label.choice', {}, h('input', { type: 'checkbox', name: 'field-required', checked: named.required, oninput: ({ target }) => { named.required = target.checked; } }), 'Required'),
    button('Remove', remove));
}
