import { refusedToken, signIn, startOver } from '../api.js';
import { h, patch } from '../dom.js';
import { field, form } from '../parts/actions.js';
import { card, notice } from '../parts/layout.js';

/** @param {View} view */
export function signInPage({ root }) {
  document.title = 'Swarmtab';
  const problem = h('div', { role: 'alert' });
  /** @param {string | false} message */
  const tell = (message) => patch(problem, message && notice('bad', message));
  tell(refusedToken() && 'The server does not accept this tab’s token. It has been replaced, or the link was incomplete or for another server.');

  /** @param {Record<string, string>} values */
  async function submit({ link }) {
    const token = /st_window_\w+/.exec(link)?.[0];
    tell(false);
    if (!token) tell(link.includes('st_agent_') ? 'That is the agents’ token. The console needs the window token, which begins with st_window_.' : 'That holds no window token. One begins with st_window_.');
    else if (await signIn(token)) startOver();
    else tell('The server does not accept that token. It has been replaced, or it is incomplete or for another server.');
  }

  root.append(card('Open the console with its link', { about: ['Run ', h('code', {}, 'swarmtab console'), ' on the server. The link that it prints carries your token, which this tab forgets when it closes.'] },
    form({ class: 'stack' }, submit,
      problem,
      field('Or paste the link here', h('input', { name: 'link', required: true, autofocus: true, spellcheck: 'false' })),
      h('div.actions', {}, h('button.primary', {}, 'Open the console')))));
}
