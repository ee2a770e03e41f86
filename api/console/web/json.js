// JSON whose numbers keep every digit.

const { rawJSON, isRawJSON } = /** @type {any} */ (JSON);

/**
 * As JSON.parse, except that a number that a double may not hold stays as it was written, also for JSON.stringify.
 * @param {string} text @returns {any}
 */
export const parse = (text) => JSON.parse(text, (_, value, /** @type {{ source?: string }} */ { source = '' } = {}) => (
  typeof value === 'number' && (source.length > 15 || /e/i.test(source)) && source !== String(value) ? rawJSON(source) : value));

/** Whether a parsed value is a JSON object. @param {unknown} value @returns {value is Record<string, any>} */
export const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value) && !isRawJSON?.(value);
