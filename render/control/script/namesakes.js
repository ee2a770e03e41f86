// Finding the words around one of a set of controls that read alike.

const SIBLINGS_SEARCHED = 50; // a month's empty and disabled days, and its weekdays
const TITLE_PHRASES = 3; // more are a part of the page, and not the title of one
const ROWS = 'tr, li, article, fieldset, [role=row], [role=listitem], [role=group], [role=radiogroup]';

const isPage = (el) => !el || el === document.body || el === document.documentElement;

// Reports whether an element has the tag, classes and number of children of the one beside it, as the rows of a list do.
function isOneOfMany(el) {
  const isLike = (other) => other?.localName === el.localName && other.classList.value === el.classList.value && other.childElementCount === el.childElementCount;
  return el.classList.length > 0 && el.childElementCount > 1 && (isLike(el.previousElementSibling) || isLike(el.nextElementSibling)) && !onOneLine(el, el.previousElementSibling ?? el.nextElementSibling);
}

// A set of controls that are to be told apart, and the elements that hold them.
class Namesakes {
  // Maps each holder to its children that hold a member, in order.
  #branches = new Map();
  #several = new Set();
  #titles = new Map();
  #sides = new Map();
  #series = null;

  // Phrases whose text is in ignored are never a title.
  constructor(elements, wording, ignored = new Set()) {
    this.elements = elements;
    this.wording = wording;
    this.ignored = ignored;
    for (const el of elements) if (!this.#branches.has(el)) this.#add(el);
  }

  #add(el) {
    this.#branches.set(el, []);
    for (let at = el, parent; (parent = parentOf(at)); at = parent) {
      if (!this.#branches.has(parent)) {
        this.#branches.set(parent, [at]);
        continue;
      }
      this.#branches.get(parent).push(at);
      closest(parent, (above) => this.#several.has(above) || !this.#several.add(above));
      return;
    }
  }

  holdsSeveral = (el) => this.#several.has(el);

  // The largest element that holds el and no other member.
  partOf = (el) => closest(el, (at) => isPage(parentOf(at)) || this.holdsSeveral(parentOf(at)));

  // Reports whether a member is one of a series: whether another sits in a part of the page that is built like its own.
  isInSeries(el) {
    if (!this.#series) {
      const alike = Map.groupBy(this.elements.flatMap((member) => this.#shapesOf(member).map((shape) => ({ member, shape }))), ({ shape }) => shape);
      this.#series = new Set([...alike.values()].filter((group) => group.length > 1).flat().map(({ member }) => member));
    }
    return this.#series.has(el);
  }

  // Parts are alike if they have one tag and are rows, or have a class or the tags that lead to their member in common.
  #shapesOf(el) {
    const part = this.partOf(el);
    if (part.matches(ROWS)) return [part.localName];
    let path = '';
    for (let at = el; at !== part; at = parentOf(at)) path += ` ${at.localName}`;
    return [`${part.localName} >${path}`, ...[...part.classList].map((name) => `${part.localName}.${name}`)];
  }

  // The words of the row or card around el, which holds no other member.
  card(el) {
    let found = [];
    let figures = []; // all that a row without a letter has
    for (let at = parentOf(el); !isPage(at) && !this.holdsSeveral(at); at = parentOf(at)) {
      const isRow = at.matches(ROWS);
      // Something with many parts is no card.
      if (found.length && !isRow && (at.childElementCount > PHRASES_KEPT || this.wording.phrases(at).length > PHRASES_KEPT)) break;
      const phrases = this.wording.phrases(at);
      const label = this.wording.label(at);
      const own = telling(phrases);
      if (label.length) return [...label, ...(at.matches('tr, li, [role=row]') ? own : found)];
      if (isRow && !figures.length) figures = phrases.filter((phrase) => !phrase.aside);
      if (!own.length) continue;
      const heading = own.findIndex((phrase) => phrase.heading);
      found = heading < 0 ? own : own.slice(heading).filter((phrase) => phrase.heading || !phrase.control);
      if (heading >= 0 || isRow || isOneOfMany(at)) break;
    }
    return found.length ? found : figures;
  }

  // The words that stand before el or before something that holds it. Members with no words between them share theirs.
  title(el, numerals) {
    const passed = [];
    let found;
    for (let at = el; !found && !isPage(at) && !(found = this.#titles.get(at));) {
      passed.push(at);
      const { phrases, holder } = this.#beside(at, numerals);
      const label = holder || isPage(parentOf(at)) ? [] : this.wording.label(parentOf(at)).filter(({ text }) => !this.ignored.has(text));
      if (phrases.length || label.length) found = phrases.length ? phrases : label;
      at = holder ?? parentOf(at);
    }
    for (const at of passed) this.#titles.set(at, found ?? []);
    return found ?? [];
  }

  // Reads the siblings on one side of a node, up to the next that holds a member.
  #beside(node, numerals) {
    const step = !numerals && this.#wordsFollow(parentOf(node)) ? 1 : -1;
    let between = [];
    let holder;
    for (let i = 1, at; i <= SIBLINGS_SEARCHED && (at = this.wording.sibling(node, i * step)); i++) {
      if (this.#branches.has(at)) {
        if (step < 0) holder = at;
        break;
      }
      const phrases = this.wording.phrases(at).filter(({ text }) => !this.ignored.has(text)).map((phrase) => ({ ...phrase, distance: i }));
      // The rows of a list are no title of what follows it, and neither is one link of a menu that of the next.
      const isPeer = at.localName === 'li' && node.localName === 'li' && phrases.every((phrase) => phrase.control);
      if (!numerals && (isPeer || (phrases.length > TITLE_PHRASES && phrases.some((phrase) => phrase.listed) && !phrases.some((phrase) => phrase.heading)))) continue;
      // A day that cannot be chosen is no title, whatever else its cell says.
      if (numerals && at.localName === node.localName && /^\p{Nd}{1,2}$/u.test(phrases[0]?.text)) continue;
      between = step < 0 ? [...phrases, ...between] : [...between, ...phrases];
      if (between.length > PHRASES_KEPT + STRIP_CELLS || between.reduce((sum, { text }) => sum + text.length, 0) > TEXT_CHARS) break;
    }
    const phrases = telling(numerals ? withoutWeekdays(between) : between);
    const lettered = phrases.filter(({ text }) => hasLetter(text));
    const nearest = lettered.at(step < 0 ? -1 : 0);
    const heading = !numerals && step < 0 && phrases.findLast((phrase) => phrase.heading && !closest(parentOf(phrase.node), (at) => at.localName === 'h1'));
    if (heading) return { phrases: phrases.filter((phrase) => phrase.distance <= heading.distance), holder };
    const isNear = (phrase) => phrase.distance === nearest.distance || (onOneLine(phrase.node, nearest.node) && !(numerals && /^\d\d?$/.test(phrase.text)));
    const place = phrases.indexOf(nearest);
    const start = phrases.findLastIndex((phrase, i) => i < place && !isNear(phrase)) + 1;
    const end = phrases.findIndex((phrase, i) => i > place && !isNear(phrase));
    return { phrases: phrases.slice(start, end < 0 ? undefined : end), holder };
  }

  // Reports whether the members in a parent come before their words, as tick boxes do.
  #wordsFollow(parent) {
    if (!this.#sides.has(parent)) {
      const branches = this.#branches.get(parent);
      const hasWords = (node, step) => {
        const next = this.wording.sibling(node, step);
        return next !== undefined && telling(this.wording.phrases(next)).some((phrase) => !phrase.aside) && onOneLine(node, next);
      };
      const isBare = isInput(branches[0], 'checkbox', 'radio') && !this.wording.controls.get(branches[0])?.control.name;
      this.#sides.set(parent, hasWords(branches.at(-1), 1) && (isBare || !hasWords(branches[0], -1)));
    }
    return this.#sides.get(parent);
  }
}
