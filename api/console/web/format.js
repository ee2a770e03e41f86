// Numbers, times and values, in words.

import { isRecord } from './json.js';

/** @param {number} n */
export const count = (n) => n.toLocaleString('en');

/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

/** Only none is 0%, and only all is 100%. @param {number} part @param {number} whole */
export const percent = (part, whole) => `${part <= 0 ? 0 : part >= whole ? 100 : Math.min(99, Math.max(1, Math.round(100 * part / whole)))}%`;

/** @param {number} n */
export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(n, 1)) / 10));
  const scaled = n / 1024 ** power;
  return `${scaled.toFixed(power && scaled < 100 ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const [size, unit] = /** @type {const} */ ([[86400, 'd'], [3600, 'h'], [60, 'min']]).find(([size]) => seconds >= size) ?? [1, 's'];
  return `${Number((seconds / size).toFixed(size === 1 || seconds / size >= 10 ? 0 : 1))} ${unit}`;
}

/** @param {string} time */
export function relative(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  if (Math.abs(seconds) < 3) return 'just now';
  const rounded = duration(Math.abs(seconds)).replace(/\.\d/, '');
  return seconds > 0 ? `in ${rounded}` : `${rounded} ago`;
}

/** @param {string} url */
export const shortURL = (url) => url.replace(/^https?:\/\//, '').replace(/^([^/]*)\/$/, '$1');

/** An extracted value as one piece of text. @param {unknown} value @returns {string} */
export function valueText(value) {
  if (Array.isArray(value)) return value.map(valueText).join(' · ') || 'no items';
  if (isRecord(value)) return Object.entries(value).map(([name, member]) => `${name}: ${valueText(member)}`).join(', ');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Escapes characters that could hide or reorder text that the owner is asked to approve. @param {string} text */
export const unmasked = (text) => text.replace(/[\p{Cc}\p{Cf}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);

/** The lines of a text field that are not blank. @param {string} text */
export const lines = (text) => text.split('\n').map((line) => line.trim()).filter(Boolean);
