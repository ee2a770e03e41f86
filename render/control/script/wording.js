// The words of a page apart from its controls, from which context.js chooses.

const PHRASES_KEPT = 12; // of one element; a context is made of its first few
const PHRASE_CHARS = 200; // characters of running text, and
const TEXT_CHARS = 400; // of all an element's phrases, after which no more of it is read
const STRIP_CELLS = 7; // a week's days, as column headings
const STRIP_CHARS = 10; // the length of "Donnerstag"
const LISTS = 'ul, ol, menu, nav, tbody, [role=list], [role=menu], [role=menubar], [role=rowgroup]';

const hasLetter = (text) => /\p{L}/u.test(text);
const hasWord = (text) => /[\p{L}\p{N}]/u.test(text);
const isHeading = (el) => roleOf(el) === 'heading';

// Reads the phrases of one outline's page, each element once. A phrase is { text, node, heading, aside }: the words of
// one block or cell. aside marks a control's name, and with value a field's value or an image's alt text. These serve
// as context only where nothing else does. control marks the words of any control, and listed those that have been read
// from outside their list.
class Wording {
  #phrases = new Map();
  #trimmed = new Map();
  #children = new Map();
  #places = new Map();

  // controls maps an element, or its label, to { control, shared }.
  constructor(controls) {
    this.controls = controls;
  }

  children(el) {
    if (!this.#children.has(el)) {
      const children = childrenOf(el).filter((node) => isElement(node) || (isText(node) && node.data.trim()));
      children.forEach((node, i) => this.#places.set(node, i));
      this.#children.set(el, children);
    }
    return this.#children.get(el);
  }

  // The sibling that is step places after a node.
  sibling(node, step) {
    const parent = parentOf(node);
    return parent ? this.children(parent)[this.#places.get(node) + step] : undefined;
  }

  phrases(node) {
    if (!this.#trimmed.has(node)) this.#trimmed.set(node, this.#untrimmed(node).filter(({ text }) => hasWord(text)).map((phrase) => ({ ...phrase, text: squeeze(phrase.text) })));
    return this.#trimmed.get(node);
  }

  // What a group or grid is called by its caption, legend or ARIA label, as a list of one phrase or none.
  label(el) {
    const title = (el.localName === 'table' || el.localName === 'fieldset') && el.querySelector(':scope > caption, :scope > legend');
    if (!title && !el.hasAttribute('aria-label') && !el.hasAttribute('aria-labelledby')) return [];
    if (isWidget(el) && roleOf(el) !== 'listbox') return [];
    const textOf = (source) => telling(this.phrases(source)).map(({ text }) => text).join(' ') || spokenText(source, el, true);
    const text = squeeze((title && textOf(title)) || referenced(el, 'aria-labelledby').map(textOf).join(' ') || el.getAttribute('aria-label') || '');
    return text ? [{ text: text.slice(0, NAME_LIMIT), node: el }] : [];
  }

  // Spaces and punctuation are kept until it is known what stands beside them.
  #untrimmed(node) {
    if (isText(node)) return !node.data.trim() || isLegible(node) ? [{ text: node.data.replace(/\s+/g, ' ').slice(0, NAME_LIMIT), node }] : [];
    if (!this.#phrases.has(node)) this.#phrases.set(node, this.#ofElement(node));
    return this.#phrases.get(node);
  }

  #ofElement(el) {
    if (sightOf(el).gone || el.matches('script, style, select, textarea') && !this.controls.has(el)) return [];
    const listed = this.controls.get(el);
    // A card or row that can itself be clicked still has words for the controls inside it.
    if (listed && !listed.holdsControls && !isHeading(el)) return this.#ofControl(el, listed);
    if (el instanceof HTMLImageElement) return el.alt.trim() && isVisible(el) ? [{ text: squeeze(el.alt.slice(0, NAME_LIMIT)), node: el, aside: true, value: true }] : [];
    const phrases = this.#ofChildren(el);
    if (isHeading(el)) return telling(phrases).map((phrase) => ({ ...phrase, heading: true, aside: false }));
    if (!el.matches(LISTS)) return phrases;
    // The links of a menu are about other pages.
    return el.childElementCount > 1 && phrases.length > 1 && phrases.every((phrase) => phrase.control) ? [] : phrases.map((phrase) => ({ ...phrase, listed: true }));
  }

  // Joins the words that run on in one line of text.
  #ofChildren(el) {
    const phrases = [];
    let chars = 0;
    let open = null; // the phrase that inline words are being added to
    const close = () => {
      if (open && (hasWord(open.text) || isInline(el))) phrases.push(open);
      open = null;
    };
    for (const child of childrenOf(el)) {
      if (phrases.length > PHRASES_KEPT + STRIP_CELLS || open?.text.length > PHRASE_CHARS || chars > TEXT_CHARS) break;
      if (!isText(child) && (!isElement(child) || sightOf(child).gone)) continue;
      const found = this.#untrimmed(child);
      for (const { text } of found) chars += text.trim().length;
      if (isText(child) || (isInline(child) && !this.controls.has(child) && found.length < 2 && !found[0]?.aside)) {
        // A margin may be all that parts two elements.
        const gap = isElement(child) && child.previousSibling && isElement(child.previousSibling) ? ' ' : '';
        if (found.length) open = { ...(open && hasWord(open.text) ? open : found[0]), text: (open?.text ?? '') + gap + found[0].text };
      } else {
        close();
        phrases.push(...found.filter(({ text }) => hasWord(text)));
      }
    }
    close();
    return phrases.slice(0, PHRASES_KEPT + STRIP_CELLS + 1);
  }

  #ofControl(el, { control, shared }) {
    if (el instanceof HTMLSelectElement) return el.selectedOptions.length === 1 ? [{ text: el.selectedOptions[0].label, node: el, aside: true, value: true }] : [];
    if (typeof control.value === 'string') return control.value && !isSecret(el) ? [{ text: squeeze(control.value.slice(0, NAME_LIMIT)), node: el, aside: true, value: true }] : [];
    const text = shared || !hasLetter(control.name) ? '' : visibleText(el, NAME_LIMIT);
    // A link that leads somewhere is often the title of its row, as is a tick box's label, or a button with a year.
    return hasLetter(text) ? [{ text, node: el, control: true, aside: !leadsSomewhere(control) && !/\d{4}/.test(text) }] : [];
  }
}

const leadsSomewhere = (control) => control.href !== undefined && !/#[!0/]?$/.test(control.href);

// Leaves out asides if there are other words, and gives nothing unless a letter is left.
function telling(phrases) {
  const tells = (choice) => choice.some(({ text }) => hasLetter(text));
  const own = phrases.filter((phrase) => !phrase.aside);
  return tells(own) ? own : ([phrases.filter((phrase) => !phrase.aside || phrase.value), phrases].find(tells) ?? []);
}

// Leaves out the days of the week above a calendar: the last seven short words in a row, in one phrase or in seven.
function withoutWeekdays(phrases) {
  const isShort = (text) => text.length <= STRIP_CHARS && /^[\p{L}\p{M}.'׳-]+$/u.test(text);
  const isStrip = (texts) => texts.length >= STRIP_CELLS && texts.every(isShort);
  const kept = phrases.filter(({ text }) => !(isStrip(text.split(' ')) && text.split(' ').length <= STRIP_CELLS + 1));
  for (let end = kept.length; end >= STRIP_CELLS; end--) {
    if (!isStrip(kept.slice(end - STRIP_CELLS, end).map(({ text }) => text))) continue;
    // A column of week numbers has a heading too.
    const first = end - STRIP_CELLS;
    const start = first > 0 && kept[first - 1].text.length <= 4 && onOneLine(kept[first - 1].node, kept[first].node) ? first - 1 : first;
    return withoutWeekdays(kept.toSpliced(start, end - start));
  }
  return kept;
}

const boundsOf = (node) => (isText(node) ? rangeOver(node) : node).getBoundingClientRect();

function onOneLine(a, b) {
  const [first, second] = [boundsOf(a), boundsOf(b)];
  return Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top) > Math.min(first.height, second.height) / 2;
}
