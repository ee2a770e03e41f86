import { h } from '../dom.js';
import { field, form } from '../parts/actions.js';
import { card } from '../parts/layout.js';

/** @param {View} view */
export function signInPage({ root }) {
  document.title = 'Swarmtab';
  root.append(card('Open the console with its link', { about: ['Run ', h('code', {}, 'swarmtab console'), ' on the server. The link that it prints carries your token, which this tab forgets when it closes.'] },
    form({ class: 'stack' }, ({ link }) => {
      const token = /st_window_\w+/.exec(link)?.[0];
      if (!token) throw new Error('That holds no window token. One begins with st_window_.');
      location.replace(`#token=${token}`);
    },
    field('Or paste the link here', h('input', { name: 'link', required: true, autofocus: true, spellcheck: 'false' })),
    h('div.actions', {}, h('button.primary', {}, 'Open the console')))));
}
