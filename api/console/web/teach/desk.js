// A row's fields beside its kept page, where the owner corrects them by pointing.

import { query, setQuery } from '../address.js';
import { path, send } from '../api.js';
import { h, patch } from '../dom.js';
import { isWithin, placeName } from '../envelope.js';
import { plural, shortURL } from '../format.js';
import { button } from '../parts/actions.js';
import { isActive } from '../parts/job.js';
import { card } from '../parts/layout.js';
import { lessonOf } from './lesson.js';
import { sheet } from './sheet.js';
import { slotList } from './slots.js';
import { changesElsewhere, rowLink, trialDetails, trialSummary } from './trial.js';

/** @param {Slot[]} slots @returns {Slot[]} */
const valueSlots = (slots) => slots.flatMap((slot) => (slot.records ? valueSlots(slot.records.flat()) : slot));

/**
 * Draws into root, and returns a function that takes the job's later states.
 * @param {View} view @param {Job} job @param {number} index @param {KeptPage} page
 */
export function teachingDesk({ root, signal }, job, index, page) {
  const route = path`jobs/${job.job}/rows/${index}`;
  const lesson = lessonOf(job.job);
  const slots = valueSlots(page.slots);
  const kept = sheet(page.body, (pointed, { marked, again }) => {
    const slot = chosen;
    if (slot && page.teachable) reading = reading.then(() => read(slot, pointed, again));
    else if (marked) choose(slots.find(({ pointer }) => isWithin(marked, pointer))?.pointer ?? null);
  }, signal);
  const [fields, bar, outcome] = [h('div.slots'), h('div.teach-bar'), h('div.stack')];
  root.append(h('div.desk', {}, fields, kept.element), bar, outcome);

  const asked = query().get('field')?.replaceAll('/*', '/0');
  let chosen = slots.find(({ pointer }) => asked !== undefined && isWithin(pointer, asked)) ?? null;
  let canWiden = false;
  /** Why what was last pointed at or typed gave no value. */
  let refusal = '';
  /** @type {unknown} The open field's correction before the last pointing, which a second click or a wider choice replaces. */
  let beforeLast;
  /** @type {Marking} */
  let marking = page;
  /** @type {Trial | Error | null} The outcome of the lesson as it is, or null while that is not known. */
  let trial = null;
  let trials = 0;
  /** @type {Promise<unknown>} So that clicks count in their order. */
  let reading = Promise.resolve();

  /** @param {string | null} pointer */
  function choose(pointer) {
    [chosen, canWiden, refusal] = [slots.find((slot) => slot.pointer === pointer) ?? null, false, ''];
    setQuery({ field: pointer ?? '' });
    showChosen(true);
    draw();
  }

  /** @param {boolean} scroll */
  function showChosen(scroll) {
    kept.element.classList.toggle('pointing', Boolean(chosen) && page.teachable);
    kept.choose(chosenMarks(), scroll);
  }

  const chosenMarks = () => marking.marks.filter(({ pointer }) => chosen && isWithin(pointer, chosen.pointer));

  /** Reports whether it gave a value. @param {Slot} slot @param {Pointed} pointed @param {boolean} [again] */
  async function read(slot, { place, ...pointed }, again) {
    const { value, message } = await send('POST', `${route}/value`, { ...pointed, pointer: slot.pointer }).catch((error) => error);
    const given = lesson.body.corrections[index]?.[slot.pointer];
    if (!again) beforeLast = given?.value;
    canWiden = !pointed.typed && slot === chosen && slot.kind !== 'address';
    if (message) {
      refusal = message;
      draw();
    } else if (Array.isArray(beforeLast)) correct(slot.pointer, [...new Set([...beforeLast, ...value])], given?.place);
    else correct(slot.pointer, value, place);
    return !message;
  }

  /** @param {string} pointer @param {unknown} [value] @param {number} [place] */
  function correct(pointer, value, place) {
    lesson.set(index, pointer, value, place);
    refusal = '';
    canWiden &&= place !== undefined;
    tryLesson();
  }

  async function tryLesson() {
    const turn = ++trials;
    trial = null;
    draw();
    const result = lesson.isEmpty() ? null : await send('POST', `${route}/trial`, lesson.body).catch((error) => error);
    if (turn !== trials) return;
    [trial, marking] = [result, result && !(result instanceof Error) ? result : page];
    kept.mark(marking, (pointer) => placeName(pointer).replace(/^.*\]\.|\[\d+\]$/g, ''));
    showChosen(false);
    draw();
  }

  async function reextract() {
    const started = await send('POST', path`jobs/${job.job}/reextract`, lesson.body);
    lesson.clear();
    location.hash = path`#/jobs/${started.job}`;
  }

  function draw() {
    const result = trial instanceof Error ? null : trial;
    patch(fields,
      h('p.about', {}, page.teachable ? 'Choose a field to see where it was found, and to correct it.' : 'This job has CSS fields, which cannot be taught.'),
      slotList(page.slots, {
        chosen: chosen?.pointer ?? null, corrections: lesson.of(index), teachable: page.teachable, canWiden, refusal, choose, correct, read, widen: kept.widen,
        unmet: result?.pages.find((tried) => tried.index === index)?.unmet ?? [], values: result?.values,
        marks: chosenMarks(), elsewhere: result && chosen && changesElsewhere(result.pages, chosen.pointer, job.job, index),
      }));
    patch(bar, !lesson.isEmpty() && [
      h('p', { role: 'status' }, result ? trialSummary(result.pages, job, lesson.body) : trial instanceof Error ? h('span.bad', {}, trial.message) : 'Trying it on other pages…', hindrance(job)),
      h('div.actions', {},
        result && button('See the changes', () => outcome.scrollIntoView()),
        button('Discard', () => {
          lesson.clear();
          tryLesson();
        }),
        button('Re-extract', reextract, { class: 'primary', disabled: !result || isActive(job), title: 'Make a new job from the kept pages. This one stays as it is.' })),
    ]);
    patch(outcome, examples(), result && card('What it changes', { about: 'Open a row that is still wrong, and correct it too.' }, trialDetails(result, lesson.body, job.job, index)));
  }

  function examples() {
    const rows = Object.keys(lesson.body.corrections).map(Number);
    /** @param {() => void} change */
    const thenTry = (change) => () => {
      change();
      tryLesson();
    };
    return rows.length + page.examples.length > 0 && card('Pages that teach', { about: 'A job learns from up to five. Two that differ teach more than five alike.' }, h('div.options', {},
      page.examples.map((url) => h('div', { key: url },
        h(lesson.body.forget.includes(url) ? 'del.clip' : 'span.clip', { title: url }, shortURL(url)),
        button(lesson.body.forget.includes(url) ? 'Keep' : 'Leave out', thenTry(() => lesson.toggleExample(url))))),
      rows.map((row) => h('div', { key: row },
        h('span.clip', {}, rowLink(job.job, { index: row }), `: ${Object.keys(lesson.of(row)).map(placeName).join(', ')}`),
        button('Leave out', thenTry(() => lesson.set(row, '')))))));
  }

  tryLesson().then(() => {
    if (!chosen) kept.choose(marking.marks.filter(({ pointer }) => pointer === marking.marks[0].pointer), true);
    showChosen(true);
  });
  return (/** @type {Job} */ now) => {
    job = now;
    draw();
  };
}

/** What stands between a job and a reextract with no request. @param {Job} job */
function hindrance(job) {
  if (isActive(job)) return 'Pause the job, or let it end, to re-extract.';
  return job.archived < job.visited && `${plural(job.visited - job.archived, 'page')} not kept would be fetched again.`;
}
