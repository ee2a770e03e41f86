// Context: the words that tell a control from others of its name, such as the dish beside a "+" or the month above a day.

const CONTEXT_CHARS = 80; // no further phrase is added beyond this length
const CONTEXT_ROUNDS = 3; // a column, its row and the table's title
const SIBLINGS_SEARCHED = 50; // a month's empty and disabled days, and its weekdays
const MONTH_DAYS = 28;
const ROWS = 'tr, li, article, fieldset, [role=row], [role=listitem], [role=group], [role=radiogroup]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
const FIELDS = 'input, select, textarea';
const CHOICE_ROLES = words('checkbox menuitemradio option radio');

const isNumeral = (name) => /^\p{Nd}{1,2}(?!\p{Nd})\P{L}*(\p{L}{1,3})?$/u.test(name);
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

  constructor(elements, wording) {
    this.wording = wording;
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

  // The words of the row or card around el, which holds no other member. With nearest, of the smallest that has any.
  card(el, nearest) {
    let found = [];
    for (let at = parentOf(el); !isPage(at) && !this.holdsSeveral(at); at = parentOf(at)) {
      const phrases = this.wording.phrases(at);
      if (found.length && phrases.length > PHRASES_KEPT && !at.matches(ROWS)) break;
      const label = this.wording.label(at);
      const own = telling(phrases);
      if (label.length) return found.length ? found : at.matches('tr, li, [role=row]') ? [...label, ...own] : label;
      if (!own.length) continue;
      const heading = own.findIndex((phrase) => phrase.heading);
      found = own.slice(Math.max(heading, 0));
      if (nearest || heading >= 0 || at.matches(ROWS) || isOneOfMany(at)) break;
    }
    return found;
  }

  // The words that stand before el or before something that holds it. Members with no words between them share theirs.
  title(el, numerals) {
    const passed = [];
    let found;
    for (let at = el; !found && !isPage(at) && !(found = this.#titles.get(at));) {
      passed.push(at);
      const { phrases, holder } = this.#beside(at, numerals);
      const label = holder || isPage(parentOf(at)) ? [] : this.wording.label(parentOf(at));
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
      const phrases = this.wording.phrases(at).map((phrase) => ({ ...phrase, distance: i }));
      // A day that cannot be chosen is no title, whatever else its cell says.
      if (numerals && at.localName === node.localName && /^\p{Nd}{1,2}$/u.test(phrases[0]?.text)) continue;
      between = step < 0 ? [...phrases, ...between] : [...between, ...phrases];
      if (between.length > PHRASES_KEPT + STRIP_CELLS) break;
    }
    const phrases = telling(numerals ? withoutWeekdays(between) : between);
    const lettered = phrases.filter(({ text }) => hasLetter(text));
    const nearest = lettered.at(step < 0 ? -1 : 0);
    const heading = !numerals && step < 0 && phrases.findLast((phrase) => phrase.heading && !closest(parentOf(phrase.node), (at) => at.localName === 'h1'));
    if (heading) return { phrases: phrases.filter((phrase) => phrase.distance <= heading.distance), holder };
    const isNear = (phrase) => phrase.distance === nearest.distance || (onOneLine(phrase.node, nearest.node) && !(numerals && /^\d\d?$/.test(phrase.text)));
    return { phrases: phrases.filter(isNear), holder };
  }

  #sides = new Map();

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

// The heading of a cell's column, found by position so that merged cells need no counting.
function columnHeading(cell, headingsOf) {
  const table = closest(cell, (at) => at.matches('table, [role=table], [role=grid], [role=treegrid]'));
  if (!table) return [];
  if (!headingsOf.has(table)) {
    const rows = [...table.querySelectorAll('tr, [role=row]')];
    const isHeadRow = (row) => row.matches('thead > tr') || !row.querySelector('input, button, select, textarea, a[href]');
    const body = rows.findIndex((row) => !isHeadRow(row));
    const cells = rows.slice(0, Math.min(Math.max(body, 1), CONTEXT_ROUNDS)).flatMap((row) => [...row.querySelectorAll(CELLS)]);
    headingsOf.set(table, cells.map((node) => ({ node, box: boundsOf(node), text: visibleText(node, NAME_LIMIT) })).filter(({ text }) => text));
  }
  const { left, right, top } = boundsOf(cell);
  const middle = (left + right) / 2;
  const headings = headingsOf.get(table);
  return headings.slice(0, 10 * SIBLINGS_SEARCHED).filter(({ box }) => box.left <= middle && middle < box.right && box.top < top).slice(-2);
}

// Of titles that stand side by side, as those of two months may, keeps the one above el.
function titleOver(el, phrases) {
  const lettered = phrases.filter(({ text }) => hasLetter(text));
  if (lettered.length < 2 || !onOneLine(lettered[0].node, lettered[1].node) || boundsOf(lettered[0].node).bottom > boundsOf(el).top) return phrases;
  const { x } = centreOf(el);
  const distance = ({ node }) => {
    const box = boundsOf(isText(node) ? parentOf(node) : node);
    return Math.max(box.left - x, x - box.right, 0);
  };
  const start = phrases.indexOf(lettered.reduce((best, phrase) => (distance(phrase) < distance(best) ? phrase : best)));
  const end = phrases.findIndex((phrase, i) => i > start && hasLetter(phrase.text));
  return phrases.slice(start, end < 0 ? undefined : end);
}

function joinPhrases(texts) {
  let joined = texts[0] ?? '';
  for (const text of texts.slice(1)) {
    if (joined.length + 1 + text.length <= CONTEXT_CHARS) joined += ` ${text}`;
  }
  return joined;
}

// Adds to the context of each member, and then to that of the members that still read alike.
function tellApart(members, wording, headingsOf, round = 0) {
  const namesakes = new Namesakes(members.map(({ el }) => el), wording);
  let inCards = false;
  const phrasesFor = ({ el, control }) => {
    const had = (phrase) => phrase.node === el || phrase.text === control.name || control.context?.includes(phrase.text);
    if (round > 0) return widerWords(el, namesakes, had);
    const cell = closest(el, (at) => at.matches(CELLS) || at.matches(ROWS));
    const row = cell?.matches(CELLS) && !namesakes.holdsSeveral(cell) && parentOf(cell);
    const column = row && namesakes.holdsSeveral(row) ? columnHeading(cell, headingsOf) : [];
    if (column.length) return [...telling(wording.phrases(row)).slice(0, 1), ...column];
    const card = namesakes.card(el, members.length === 1).filter((phrase) => !had(phrase));
    inCards ||= card.length > 0;
    if (card.length) return card;
    const label = control.name && labelsOf(el).find((one) => one.contains(el));
    const title = namesakes.title(label || el, false).filter((phrase) => !had(phrase));
    // A lone icon is not explained by whatever stands above it.
    return members.length > 1 || !control.hint || el.matches(FIELDS) ? title : title.filter(({ node }) => onOneLine(node, el));
  };
  const found = members.map((member) => [...new Set(phrasesFor(member).map(({ text }) => text))]);
  // What every member has tells none apart. A row's first phrase is kept, since it is usually the subject.
  const common = new Set(members.length > 1 ? found[0].filter((text) => found.every((texts) => texts.includes(text))) : []);
  members.forEach(({ control }, i) => {
    const added = joinPhrases(found[i].filter((text, place) => !common.has(text) || (place === 0 && round === 0 && (inCards || !control.name))));
    if (added) control.context = control.context ? `${added}, ${control.context}` : added;
  });
  if (round + 1 < CONTEXT_ROUNDS) tellTiesApart(members, wording, headingsOf, round + 1);
}

function tellTiesApart(members, wording, headingsOf, round) {
  for (const tied of Map.groupBy(members, ({ control }) => control.context).values()) {
    if (tied.length > 1) tellApart(tied, wording, headingsOf, round);
  }
}

// The title of the largest element that holds el and no other member.
function widerWords(el, namesakes, had) {
  const part = closest(el, (at) => isPage(parentOf(at)) || namesakes.holdsSeveral(parentOf(at)));
  const label = namesakes.wording.label(part).filter((phrase) => !had(phrase));
  if (label.length) return label;
  const [first] = telling(namesakes.wording.phrases(part));
  return first && !had(first) ? [first] : namesakes.title(part, false).filter((phrase) => !had(phrase));
}

// Gives a title to each run of numbers, such as days, sizes or times, that is as long as a month or has a namesake.
function titleNumerals(entries, wording) {
  const runs = [];
  entries.forEach((entry, i) => {
    if (!isNumeral(entry.control.name)) return;
    const last = entries[i - 1];
    if (last && last === runs.at(-1)?.at(-1) && last.control.role === entry.control.role) runs.at(-1).push(entry);
    else runs.push([entry]);
  });
  const inGrid = ({ el }) => closest(el, (at) => at.matches('td, [role=grid]')) !== null;
  const members = runs.filter((run) => run.length > 1 && (run.length >= MONTH_DAYS || run.some((entry) => entry.ambiguous) || run.every(inGrid))).flat();
  const numerals = new Namesakes(members.map(({ el }) => el), wording);
  for (const entry of members) {
    entry.titled = true;
    entry.control.context = joinPhrases(titleOver(entry.el, numerals.title(entry.el, true)).map(({ text }) => text)) || undefined;
  }
}

// A choice that no other question offers, such as "Maybe", gets the context of the choice beside it.
function shareAmongChoices(entries) {
  const share = (from, to) => {
    if (!from?.control.context || !from.control.name || to.control.context || from.control.role !== to.control.role || !CHOICE_ROLES.has(to.control.role)) return;
    const name = to.el.getAttribute('name');
    const together = name ? name === from.el.getAttribute('name') : parentOf(to.el) === parentOf(from.el);
    if (together && !from.control.context.includes(to.control.name)) to.control.context = from.control.context;
  };
  entries.forEach((entry, i) => share(entries[i - 1], entry));
  entries.toReversed().forEach((entry, i, reversed) => share(reversed[i - 1], entry));
}

// A link within a sentence, or to a part of a page that is called what the link is, is explained by its name and address.
function isCrossReference({ control, el }) {
  if (!control.name || !leadsSomewhere(control)) return false;
  if ([el.previousSibling, el.nextSibling].every((node) => node && isText(node)) && hasLetter(el.nextSibling.data)) return true;
  const fragment = /#([^/!\d][^/\d]*)$/.exec(control.href)?.[1];
  return fragment !== undefined && fragment.toLowerCase().includes(firstWord(control.name)?.toLowerCase() ?? '');
}

// Adds context to the controls that have no name or share one.
function addContext(controls) {
  const entries = controls.map((control) => ({ control, el: peek(control.handle) }));
  // Icons that differ are not namesakes. Fields are, since their hints often differ only by a number.
  const keyOf = ({ control, el }) => labelFor(control.role, control.name) + (control.name || el.matches(FIELDS) ? '' : withoutDigits(control.hint));
  const groups = [...Map.groupBy(entries.filter((entry) => !isCrossReference(entry)), keyOf).values()].filter((group) => {
    const { control } = group[0];
    // Links that lead to one place need not be told apart.
    if (leadsSomewhere(control) && group.every((other) => other.control.href === control.href)) return false;
    return group.length > 1 || !control.name;
  });
  for (const group of groups) {
    for (const entry of group) entry.ambiguous = entry.shared = true;
    const unaddressed = group.filter(({ control }) => !leadsSomewhere(control));
    if (unaddressed.length > 1) bindToRows(unaddressed.map(({ control }) => control.handle));
  }
  const listed = new Map(entries.map((entry) => [entry.el, entry]));
  entries.forEach((entry, i) => {
    entry.holdsControls = /^(generic|row|listitem|cell|listbox)$/.test(entry.control.role) && i + 1 < entries.length && entry.el.contains(entries[i + 1].el);
    if (groups.length && entry.control.name) for (const label of labelsOf(entry.el)) listed.set(label, { control: { name: entry.control.name }, shared: entry.shared });
  });
  const wording = new Wording(listed);
  const headingsOf = new Map();
  titleNumerals(entries, wording);
  for (const group of groups) {
    const untitled = group.filter((entry) => !entry.titled);
    if (untitled.length) tellApart(untitled, wording, headingsOf);
  }
  shareAmongChoices(entries);
}
