// Shows the page that the address's fragment names.

import { Outage, setToken, signIn, startOver, token } from './api.js';
import { find, h } from './dom.js';
import { agentPage } from './pages/agent.js';
import { agentsPage } from './pages/agents.js';
import { archivePage } from './pages/archive.js';
import { connectPage } from './pages/connect.js';
import { crawlPage } from './pages/crawl.js';
import { filesPage } from './pages/files.js';
import { jobPage } from './pages/job.js';
import { jobsPage } from './pages/jobs.js';
import { monitorPage } from './pages/monitor.js';
import { monitorsPage } from './pages/monitors.js';
import { rowPage } from './pages/row.js';
import { settingsPage } from './pages/settings.js';
import { signInPage } from './pages/signin.js';
import { spacePage } from './pages/space.js';
import { spacesPage } from './pages/spaces.js';
import { attempt } from './parts/actions.js';
import { showApprovals } from './parts/approvals.js';
import { showFailure } from './refresh.js';

/** @param {View} view @param {string} item @param {string} [row] */
const jobsItemPage = (view, item, row) => (item === 'new' ? crawlPage(view) : row ? rowPage(view, item, Number(row)) : jobPage(view, item));

/** For each section, its own page and the page of one of its items. @type {Map<string, ((view: View, item: string, part?: string) => unknown)[]>} */
const SECTIONS = new Map([
  ['agents', [agentsPage, agentPage]],
  ['jobs', [jobsPage, jobsItemPage]],
  ['monitors', [monitorsPage, monitorPage]],
  ['archive', [archivePage]],
  ['spaces', [spacesPage, spacePage]],
  ['files', [filesPage]],
  ['settings', [settingsPage]],
  ['connect', [connectPage]],
]);

const RETRY_MS = 1000;

let shown = new AbortController();

async function show() {
  shown.abort();
  shown = new AbortController();
  const view = { root: h('div.page'), signal: shown.signal };
  find('main').replaceChildren(view.root);
  document.body.classList.toggle('signed-out', !token());
  if (!token()) {
    find('#outage').hidden = true;
    return signInPage(view);
  }

  const [, named, item = '', part] = location.hash.split('?')[0].split('/');
  const section = SECTIONS.has(named) ? named : 'agents';
  for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.getAttribute('href') === `#/${section}` ? 'page' : null;
  showApprovals({ root: find('#approvals'), signal: view.signal });
  const [list, single = list] = SECTIONS.get(section) ?? [];
  try {
    await (item ? single : list)(view, decodeURIComponent(item), part);
  } catch (error) {
    showFailure(view.root, error);
    if (error instanceof Outage) setTimeout(() => view.signal.aborted || show(), RETRY_MS);
  }
}

/**
 * Takes the token out of the address, if it has one. A tab that is signed in changes its token only for one that the server accepts.
 * @param {string} previous the address to go back to @returns {boolean} whether the tab stays where it was
 */
function followLink(previous) {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!given) return false;
  const signedIn = Boolean(token());
  history.replaceState(null, '', (signedIn && URL.parse(previous)?.hash) || '#/agents');
  if (signedIn) attempt(() => changeToken(given));
  else setToken(given);
  return signedIn;
}

/** @param {string} given */
async function changeToken(given) {
  const before = token();
  if (!await signIn(given)) throw new Error(`That link is out of date.${token() ? ' This tab is still signed in.' : ''}`);
  if (given !== before) startOver();
}

addEventListener('hashchange', ({ oldURL }) => {
  if (followLink(oldURL)) return;
  find('#toasts').replaceChildren();
  show();
  scrollTo(0, 0);
  find('main').focus({ preventScroll: true });
});
addEventListener('tokenchange', show);
followLink('');
show();
