// Shows the page that the address's fragment names.

import { setToken, token } from './api.js';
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
import { showApprovals } from './parts/approvals.js';
import { showFailure } from './refresh.js';

/** For each section, its own page and the page of one of its items. @type {Map<string, ((view: View, item: string, part?: string) => unknown)[]>} */
const SECTIONS = new Map([
  ['agents', [agentsPage, agentPage]],
  ['jobs', [jobsPage, (view, item, row) => (item === 'new' ? crawlPage(view) : row ? rowPage(view, item, Number(row)) : jobPage(view, item))]],
  ['monitors', [monitorsPage, monitorPage]],
  ['archive', [archivePage]],
  ['spaces', [spacesPage, spacePage]],
  ['files', [filesPage]],
  ['settings', [settingsPage]],
  ['connect', [connectPage]],
]);

let shown = new AbortController();

async function show() {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) {
    setToken(given);
    history.replaceState(null, '', '#/agents');
  }
  shown.abort();
  shown = new AbortController();
  const view = { root: h('div.page'), signal: shown.signal };
  find('main').replaceChildren(view.root);
  document.body.classList.toggle('signed-out', !token());
  if (!token()) return signInPage(view);

  const [, named, item = '', part] = location.hash.split('?')[0].split('/');
  const section = SECTIONS.has(named) ? named : 'agents';
  for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.getAttribute('href') === `#/${section}` ? 'page' : null;
  showApprovals({ root: find('#approvals'), signal: view.signal });
  const [list, single = list] = SECTIONS.get(section) ?? [];
  try {
    await (item ? single : list)(view, decodeURIComponent(item), part);
  } catch (error) {
    showFailure(view.root, error);
  }
}

addEventListener('hashchange', () => {
  find('#toasts').replaceChildren();
  show();
  scrollTo(0, 0);
  find('main').focus({ preventScroll: true });
});
addEventListener('tokenchange', show);
show();
