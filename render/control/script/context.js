// Context: the words that tell a control from others of its name, such as the dish beside a "+" or the month above a day.

const CONTEXT_CHARS = 80; // no further phrase is added beyond this length
const TITLE_CHARS = 40;
const CONTEXT_ROUNDS = 3; // a column, its row and the table's title
const LABEL_GAP = 40; // pixels between a field and the words above it that are about it
const HEAD_ROWS = 3; // of a table, in which its columns' headings are looked for
const COLUMNS = 500; // headings among which a cell's is looked for
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
const FIELDS = 'input, select, textarea';
const CHOICE_ROLES = words('checkbox menuitemradio option radio');

// The heading of a cell's column, found by position so that merged cells need no counting.
function columnHeading(cell, headingsOf) {
  const table = closest(cell, (at) => at.matches('table, [role=table], [role=grid], [role=treegrid]'));
  if (!table) return [];
  if (!headingsOf.has(table)) {
    const rows = [...table.querySelectorAll('tr, [role=row]')];
    const isHeadRow = (row) => row.matches('thead > tr') || !row.querySelector('input, button, select, textarea, a[href]');
    const body = rows.findIndex((row) => !isHeadRow(row));
    const cells = rows.slice(0, Math.min(Math.max(body, 1), HEAD_ROWS)).flatMap((row) => [...row.querySelectorAll(CELLS)]);
    headingsOf.set(table, cells.map((node) => ({ node, box: boundsOf(node), text: visibleText(node, NAME_LIMIT) })).filter(({ text }) => text));
  }
  const { left, right, top } = boundsOf(cell);
  const middle = (left + right) / 2;
  const headings = headingsOf.get(table);
  return headings.slice(0, COLUMNS).filter(({ box }) => box.left <= middle && middle < box.right && box.top < top).slice(-2);
}

// A control with no namesake is explained only by the words on its line or, if it is a field, just above it.
function explains({ node, aside }, el) {
  if (aside || boundsOf(el).height > innerHeight / 2 && !el.matches(FIELDS)) return false; // all is level with a backdrop
  const gap = boundsOf(el).top - boundsOf(node).bottom;
  return onOneLine(node, el) || (el.matches(FIELDS) && gap > -TINY && gap < LABEL_GAP);
}

const isPageTitle = ({ node }) => closest(node, (at) => at.localName === 'h1') !== null;

// Namesakes that are not built alike, such as two search buttons, have no row. Far words would mislead, so only a
// heading or a short title counts.
function titleOfStray(phrases, el) {
  if (phrases.some(isPageTitle)) return [];
  const own = phrases.filter((phrase) => !phrase.aside && boundsOf(phrase.node).top < boundsOf(el).bottom);
  if (own[0]?.heading) return own.slice(0, 1);
  const isTitle = phrases.length <= TITLE_PHRASES && own.length > 0 && own[0].text.length <= TITLE_CHARS && !/[.!。]$/.test(own[0].text);
  return isTitle ? own : [];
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
    if (round > 0) return control.context || namesakes.isInSeries(el) ? widerWords(el, namesakes, had) : [];
    const cell = closest(el, (at) => at.matches(CELLS) || at.matches(ROWS));
    const row = cell?.matches(CELLS) && !namesakes.holdsSeveral(cell) && parentOf(cell);
    const column = row && namesakes.holdsSeveral(row) ? columnHeading(cell, headingsOf) : [];
    if (column.length) return [...telling(wording.phrases(row)).slice(0, 1), ...column];
    const card = namesakes.card(el).filter((phrase) => !had(phrase));
    const label = control.name && labelsOf(el).find((one) => one.contains(el));
    const title = () => namesakes.title(label || el, false).filter((phrase) => !had(phrase));
    if (!namesakes.isInSeries(el) && !(card.length && rowOf(el))) {
      const beside = [title(), card].map((phrases) => phrases.filter((phrase) => !(control.name && (phrase.control || isPageTitle(phrase))) && explains(phrase, el)));
      const above = members.length > 1 ? titleOfStray(card.length ? card : title(), el) : [];
      return (control.name ? [above, ...beside] : [...beside, above]).find((phrases) => phrases.length) ?? [];
    }
    inCards ||= card.length > 0;
    return card.length ? card : title();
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
  const part = namesakes.partOf(el);
  const label = namesakes.wording.label(part).filter((phrase) => !had(phrase));
  if (label.length) return label;
  const [first] = telling(namesakes.wording.phrases(part));
  return first && !had(first) ? [first] : namesakes.title(part, false).filter((phrase) => !had(phrase));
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
    entry.holdsControls = HOLDING_ROLES.has(entry.control.role) && i + 1 < entries.length && entry.el.contains(entries[i + 1].el);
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
