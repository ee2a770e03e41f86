// A row's fields, of which one at a time is open to be corrected.

import { h } from '../dom.js';
import { isWithin, valueAt } from '../envelope.js';
import { plural, valueText } from '../format.js';
import { button, form } from '../parts/actions.js';
import { requiredMark, sourceLine } from '../parts/value.js';

/**
 * @typedef {object} Teacher
 * @property {string | null} chosen the pointer of the open field
 * @property {Record<string, unknown>} corrections
 * @property {string[]} unmet
 * @property {unknown} values the row's data as the corrections would make it, if that is known
 * @property {string} refusal why what was last given for the open field is no value
 * @property {Mark[]} marks those of the open field
 * @property {Child} elsewhere what the open field would become on other pages
 * @property {boolean} teachable
 * @property {boolean} canWiden
 * @property {(pointer: string | null) => void} choose
 * @property {(pointer: string, value?: unknown) => unknown} correct
 * @property {(slot: Slot, pointed: Pointed) => unknown} read
 * @property {() => unknown} widen
 */

/** @param {Slot[]} slots @param {Teacher} teacher @param {boolean} [afresh] the list that holds them is begun again @returns {Child} */
export const slotList = (slots, teacher, afresh) => slots.map((slot) => (slot.records ? listSlot(slot, slot.records, teacher, afresh) : valueSlot(afresh ? { ...slot, value: null } : slot, teacher)));

/** @param {Slot} slot */
const title = (slot) => h('span.slot-name', {}, slot.name || 'The list', requiredMark(slot));

/** @param {Slot} slot @param {Teacher} teacher */
function valueSlot(slot, teacher) {
  const { pointer, value } = slot;
  const open = teacher.chosen === pointer;
  const right = teacher.corrections[pointer];
  const same = JSON.stringify(right) === JSON.stringify(value);
  return h('div.slot', { key: pointer, class: open && 'open' },
    h('button.slot-head', { type: 'button', name: pointer, 'aria-expanded': String(open), onclick: () => teacher.choose(open ? null : pointer) },
      title(slot),
      value === null ? right === undefined && h('span.faint', {}, 'not found') : h(right === undefined || same ? 'span.value' : 'del.value', {}, valueText(value)),
      right !== undefined && h('ins.value', {}, right === null ? 'none on this page' : same ? 'confirmed' : valueText(right)),
      right === undefined && sourceLine(slot.source)),
    furtherItems(right, valueAt(teacher.values, pointer)),
    teacher.unmet.includes(pointer) && h('small.bad', {}, right === null
      ? 'This page would still get a value. Point at the field on a page that has it, too.'
      : 'No rule was found that gives this value here. Point at just the value, or at another place that has it.'),
    open && right === undefined && value !== null && markNote(teacher.marks),
    open && teacher.teachable && (slot.kind === 'other' ? h('small', {}, 'A field of this kind cannot be taught.') : editor(slot, right, teacher)));
}

/** A list is taught by its first items, and may go on. @param {unknown} right @param {unknown} got */
const furtherItems = (right, got) => Array.isArray(right) && Array.isArray(got) && got.length > right.length
  && h('small', { key: 'further' }, h('span.value', {}, `This page would get ${plural(got.length, 'item')}: ${valueText(got)}`));

/** @param {Mark[]} marks */
function markNote(marks) {
  if (marks.every(({ echo }) => echo)) return h('small', { key: 'mark' }, 'The place that it was read from could not be marked.', marks.length > 0 && ' The dashes show the same value.');
  return marks.some(({ echo }) => echo) && h('small', { key: 'mark' }, 'It was read from the data at the end of the page. The dashes show the same value in its text.');
}

/** @param {Slot} slot @param {unknown} right @param {Teacher} teacher */
function editor(slot, right, teacher) {
  const { pointer, kind, value, alternatives = [] } = slot;
  return h('div.editor', { key: 'editor' },
    h('p', {}, kind === 'list' ? 'Click its first items on the page, one by one.' : kind === 'address' ? 'Click the right link or picture on the page.' : 'Click the right text on the page, or select it.'),
    teacher.refusal && h('small.bad', { key: 'refusal', role: 'alert' }, teacher.refusal),
    alternatives.length > 0 && h('div.alternatives', { key: 'alternatives', role: 'group', 'aria-label': 'Alternatives' }, h('small', {}, 'Or pick what else the page offers:'),
      alternatives.map((other) => button(valueText(other), () => teacher.correct(pointer, other), { title: valueText(other) }))),
    form({ class: 'actions', key: 'typed' }, async ({ typed }, element) => {
      if (await teacher.read(slot, { text: typed, typed: true })) element.reset();
    }, h('input', { name: 'typed', required: true, placeholder: `Or type the ${kind === 'list' ? 'next item' : kind}`, 'aria-label': 'The right value' }), h('button', {}, 'Use')),
    h('div.actions', { key: 'choices' },
      teacher.canWiden && button('Take more', teacher.widen, { title: 'Take the whole element around what you clicked' }),
      right === undefined && value !== null && button('It is right', () => teacher.correct(pointer, value)),
      right !== null && button('None on this page', () => teacher.correct(pointer, null)),
      right !== undefined && button('Undo', () => teacher.correct(pointer))),
    teacher.elsewhere);
}

/** @param {Slot} slot @param {Slot[][]} records @param {Teacher} teacher @param {boolean} [inFresh] */
function listSlot(slot, records, teacher, inFresh) {
  const afresh = inFresh || Object.hasOwn(teacher.corrections, slot.pointer);
  /** @param {number} i */
  const isInUse = (i) => [teacher.chosen ?? '', ...Object.keys(teacher.corrections)].some((pointer) => isWithin(pointer, `${slot.pointer}/${i}`));
  return h('div.slot.list', { key: slot.pointer },
    h('div.slot-head', {}, title(slot), h(afresh ? 'del' : 'span', { class: !slot.count && 'faint' }, slot.count ? plural(slot.count, 'record') : 'not found'), sourceLine(slot.source)),
    teacher.teachable && Boolean(slot.count) && !inFresh && h('div.actions', {}, afresh
      ? button('Back to the list that was found', () => teacher.correct(slot.pointer))
      : button('It is the wrong list', () => teacher.correct(slot.pointer, []), { title: 'Empty these records, to point at those of the right list' })),
    afresh && !inFresh && h('small', {}, 'Choose each field of the first record, and click its value in the right list.'),
    records.map((record, i) => (teacher.teachable || i < (slot.count ?? 0)) && h('details', { key: i, open: i === 0 || isInUse(i) || undefined },
      h('summary', {}, `Record ${i + 1}`), slotList(record, teacher, afresh))));
}
