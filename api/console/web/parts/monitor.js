// What the list of monitors and a monitor's own page both show.

import { path, send } from '../api.js';
import { plural } from '../format.js';
import { riskyButton } from './actions.js';
import { badge } from './layout.js';

/** A check that is this late has not begun, or takes long. */
const OVERDUE_MS = 60_000;

/** How a monitor is doing. It is good only if its last check read every page. @param {Monitor} monitor @returns {{ text: string, tone?: string, why?: string }} */
export function monitorHealth({ state, checks, pages, next_at: next, failed_checks: failedChecks, failed_pages: failedPages, warnings }) {
  if (state === 'cancelled') return { text: 'Cancelled' };
  if (state !== 'active') return { text: 'Failed', tone: 'bad', why: 'Its stored data is damaged' };
  if (failedChecks) return { text: 'Failing', tone: 'bad', why: `The last ${failedChecks === 1 ? 'check' : plural(failedChecks, 'check')} read no page` };
  if (failedPages) return { text: 'Partly failing', tone: 'warn', why: `${plural(failedPages, 'page')} failed at the last check` };
  if (next && Date.now() - Date.parse(next) > OVERDUE_MS) return { text: 'Check overdue', tone: 'warn', why: 'Its check has not begun, or is still under way' };
  if (pages === 0) return checks ? { text: 'Failing', tone: 'bad', why: 'It has no page to watch' } : { text: 'Not checked yet', tone: 'busy' };
  if (warnings?.some(({ code }) => code === 'drift')) return { text: 'Watching', tone: 'warn', why: 'The site may have been redesigned' };
  return { text: 'Watching', tone: 'good' };
}

/** @param {Monitor} monitor */
export function monitorBadge(monitor) {
  const { text, tone } = monitorHealth(monitor);
  return badge(text, tone);
}

/** @param {Monitor} monitor */
export const cancelButton = ({ monitor }) => riskyButton('Cancel monitor', 'It checks no more, and its kept pages are deleted. Its changes stay readable.', () => send('POST', path`monitors/${monitor}/cancel`));
