// A kept page as text to point at. It is built from a few plain tags, so nothing of the page can run or load.

import { h } from '../dom.js';
import { count } from '../format.js';

/** @type {Record<string, string>} */
const GROUPS = { url: 'Address', title: 'Title', meta: 'Meta tags', 'json-ld': 'JSON-LD', state: 'Data in scripts' };

/** @param {PageNode} body @param {OnPoint} onPoint @param {AbortSignal} signal */
export function sheet(body, onPoint, signal) {
  /** @type {Map<number, HTMLElement>} */
  const runs = new Map();
  /** @type {WeakMap<Element, PageNode>} */
  const texts = new WeakMap();
  /** @type {HTMLElement[]} */
  let marked = [];
  /** @type {Element | undefined} */
  let pointed;

  /** @param {PageNode} node @returns {Child} */
  function draw(node) {
    if (node.tag) return h(node.tag, { colspan: node.columns, rowspan: node.rows, class: node.hidden && 'unshown' }, (node.children ?? []).map(draw));
    if (!node.run) return node.text;
    const run = h('span.run', { class: node.picture ? 'picture' : node.link ? 'link' : node.machine && 'machine', title: node.picture ?? node.link }, node.text);
    runs.set(node.run, run);
    texts.set(run, node);
    return run;
  }

  /** @param {Mark} mark */
  const runsOf = ({ first, last }) => Array.from({ length: last - first + 1 }, (_, i) => runs.get(first + i) ?? []).flat();

  /** @param {Element} part @param {string} text @param {boolean} again @param {Range} [range] narrows the part */
  function point(part, text, again, range) {
    const within = [part, ...part.querySelectorAll('.run')].filter((run) => range?.intersectsNode(run) ?? true).flatMap((run) => texts.get(run) ?? []);
    if (!within.length) return;
    pointed = part;
    const [link, picture] = [within.find((node) => node.link)?.link, within.find((node) => node.picture)?.picture];
    onPoint({ text, link, picture, machine: within[0].machine, place: within[0].place }, { marked: /** @type {HTMLElement} */ (part).dataset.pointer, again });
  }

  /** The words of a part, without the names of its pictures unless it has no others. @param {Element} part */
  function wordsOf(part) {
    part.classList.add('words-only');
    const words = /** @type {HTMLElement} */ (part).innerText;
    part.classList.remove('words-only');
    return words.trim() ? words : part.textContent ?? '';
  }

  /** The range that is selected in the sheet, if it has text. */
  function selected() {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    return range?.toString().trim() && element.contains(range.commonAncestorContainer) ? range : null;
  }

  /** @param {Range} range @param {boolean} again */
  function take(range, again) {
    const holder = range.commonAncestorContainer;
    point(holder instanceof Element ? holder : /** @type {Element} */ (holder.parentElement), String(getSelection()), again, range);
    getSelection()?.removeAllRanges();
  }

  // A selection that a finger or the keyboard makes ends with no click. Pressing this must not end it.
  const taker = h('button.primary', { type: 'button', hidden: true, onmousedown: (event) => event.preventDefault() }, 'Use the selection');
  document.addEventListener('selectionchange', () => taker.toggleAttribute('hidden', !selected()), { signal });

  const data = h('div.page-data');
  const element = h('div.sheet', {
    tabindex: 0, role: 'region', 'aria-label': 'The kept page',
    onclick({ target, detail: clicks }) {
      const [run, range] = [target.closest('.run'), selected()];
      if (range && element.classList.contains('pointing')) take(range, clicks > 1);
      else if (run && !range) point(run, wordsOf(run), clicks > 1);
    },
  }, h('div.taker', {}, taker), h('div', { dir: 'auto' }, draw(body)), data);

  return {
    element,
    /** Points at the next element around the last one that has more text. */
    widen() {
      let wider = pointed;
      while (wider && element.contains(wider.parentElement) && wider.textContent?.trim() === pointed?.textContent?.trim()) wider = wider.parentElement ?? undefined;
      if (wider) point(wider, wordsOf(wider), true);
    },
    /** @param {Marking} marking @param {(pointer: string) => string} label */
    mark({ marks, data: values, data_left: left }, label) {
      for (const run of marked) {
        run.classList.remove('marked', 'echo', 'chosen');
        delete run.dataset.label;
        delete run.dataset.pointer;
      }
      const open = new Set([...data.querySelectorAll('details[open] summary')].map((summary) => summary.textContent));
      data.replaceChildren(h('h2', {}, 'What the page tells programs'), ...[...Map.groupBy(values, ({ group }) => group)].map(([group, list]) => h('details',
        { open: open.has(GROUPS[group]) || list.length < 3 || list.some(({ run = 0 }) => marks.some(({ first, last }) => first <= run && run <= last)) },
        h('summary', {}, GROUPS[group]),
        h('dl', {}, list.map((datum) => [h('dt', {}, datum.name), h('dd', {}, draw(datum))])))));
      if (left) data.append(h('small', {}, `${count(left)} more values are not listed.`));
      marked = marks.flatMap((mark) => runsOf(mark).map((run, i) => {
        const { pointer, echo } = mark;
        run.classList.add('marked', ...(echo ? ['echo'] : []));
        run.dataset.pointer ??= pointer;
        if (i === 0) run.dataset.label = [...new Set([run.dataset.label, label(pointer)])].filter(Boolean).join(', ');
        return run;
      }));
    },
    /** Brings out a value's marks. @param {Mark[]} marks @param {boolean} scroll */
    choose(marks, scroll) {
      for (const run of marked) run.classList.remove('chosen');
      const chosen = marks.toSorted((a, b) => a.first - b.first).flatMap(runsOf);
      for (const run of chosen) run.classList.add('chosen');
      CSS.highlights?.set('part', new Highlight(...marks.flatMap((mark) => (mark.part ? rangeOf(mark.part, runsOf(mark)[0]) : []))));
      if (!scroll || !chosen.length) return;
      const [mark, frame] = [chosen[0].getBoundingClientRect(), element.getBoundingClientRect()];
      element.scrollBy(mark.left < frame.left || mark.right > frame.right ? mark.left - frame.left - 16 : 0, mark.top - frame.top - element.clientHeight / 3);
    },
  };
}

/** @param {string} part @param {HTMLElement} run */
function rangeOf(part, run) {
  const [text, startOffset] = [/** @type {Text} */ (run.firstChild), (run.textContent ?? '').indexOf(part)];
  return new StaticRange({ startContainer: text, startOffset, endContainer: text, endOffset: startOffset + part.length });
}
