// What the owner has corrected of a job. It lasts as long as the tab, so that it can take in several rows.

import { isWithin } from '../envelope.js';
import { parse } from '../json.js';

/** @param {string} job */
export function lessonOf(job) {
  const key = `swarmtab-lesson-${job}`;
  /** @type {Lesson} */
  const lesson = parse(sessionStorage.getItem(key) ?? '{"corrections": {}, "forget": []}');
  const save = () => sessionStorage.setItem(key, JSON.stringify(lesson));
  return {
    body: lesson,
    isEmpty: () => !Object.keys(lesson.corrections).length && !lesson.forget.length,
    /** A row's right values, by pointer. @param {number} row */
    of: (row) => Object.fromEntries(Object.entries(lesson.corrections[row] ?? {}).map(([pointer, { value }]) => [pointer, value])),
    /**
     * Corrects a value, and drops the corrections within it. With no value it only drops.
     * @param {number} row @param {string} pointer @param {unknown} [value] @param {number} [place] where it was pointed at
     */
    set(row, pointer, value, place) {
      const others = Object.entries(lesson.corrections[row] ?? {}).filter(([other]) => !isWithin(other, pointer));
      lesson.corrections[row] = Object.fromEntries(value === undefined ? others : [...others, [pointer, { value, place }]]);
      if (!others.length && value === undefined) delete lesson.corrections[row];
      save();
    },
    /** Leaves one of the job's examples out, or takes it back. @param {string} url */
    toggleExample(url) {
      lesson.forget = lesson.forget.includes(url) ? lesson.forget.filter((other) => other !== url) : [...lesson.forget, url];
      save();
    },
    clear() {
      Object.assign(lesson, { corrections: {}, forget: [] });
      sessionStorage.removeItem(key);
    },
  };
}
