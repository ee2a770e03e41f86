// A job's pages per second, over time.

import { h } from '../dom.js';
import { duration } from '../format.js';

const SIDE = 100;

/** The rate between each sample and the next, placed at the later one. @param {Sample[]} samples */
export const rates = (samples) => samples.slice(1).map(({ at, visited }, i) => ({
  second: (Date.parse(at) - Date.parse(samples[0].at)) / 1000,
  rate: (1000 * (visited - samples[i].visited)) / Math.max(1, Date.parse(at) - Date.parse(samples[i].at)),
}));

/** @param {number} rate */
export const rateText = (rate) => rate.toLocaleString('en', { maximumFractionDigits: rate < 10 ? 1 : 0 });

/** The next round number, whose half is round too. @param {number} value */
function ceiling(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return magnitude * ([1, 2, 3, 4, 6, 8].find((step) => step * magnitude >= value) ?? 10);
}

/** @param {ReturnType<typeof rates>} points at least one */
export function plot(points) {
  const peak = Math.max(...points.map(({ rate }) => rate));
  const top = ceiling(Math.max(peak, 1));
  const span = Math.max(points[points.length - 1].second, 0.001);
  const line = [{ ...points[0], second: 0 }, ...points].map(({ second, rate }) => `${(SIDE * second) / span} ${SIDE - (SIDE * rate) / top}`).join(' L');
  return h('figure.plot', { role: 'img', 'aria-label': `Up to ${rateText(peak)} pages a second over ${duration(span)}` },
    h('div.y', {}, [top, top / 2, 0].map((rate) => h('span', {}, rateText(rate)))),
    h('svg', { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: 'none' },
      [0, SIDE / 2, SIDE].map((y) => h('line', { x1: 0, x2: SIDE, y1: y, y2: y })),
      h('path.area', { d: `M0 ${SIDE} L${line} V${SIDE} Z` }),
      h('path.curve', { d: `M${line}` })),
    h('div.x', {}, [0, span / 2, span].map((second) => h('span', {}, duration(second)))));
}
