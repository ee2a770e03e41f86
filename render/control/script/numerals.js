// Titles for runs of numbers, such as the month above a calendar's days.

const MONTH_DAYS = 28;

const isNumeral = (name) => /^\p{Nd}{1,2}(?!\p{Nd})\P{L}*(\p{L}{1,3})?$/u.test(name);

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
  const ignored = new Set();
  const inner = new Map(); // a member -> the titles that it shares with its namesakes but that still say something
  let titles = [];
  for (let round = 0, known = -1; round < CONTEXT_ROUNDS && known < ignored.size; round++) {
    known = ignored.size;
    const numerals = new Namesakes(members.map(({ el }) => el), wording, ignored);
    const found = members.map(({ el }) => numerals.title(el, true));
    titles = members.map((member, i) => {
      if (!found[i].length) return titles[i] ?? [];
      if (titles[i] && textOfPhrases(titles[i]) !== textOfPhrases(found[i]) && isShortTitle(textOfPhrases(titles[i]))) inner.set(member, textOfPhrases(titles[i]));
      return found[i];
    });
    for (const text of repeatedTitles(found)) ignored.add(text);
  }
  members.forEach((member, i) => {
    member.titled = true;
    member.control.context = [textOfPhrases(titleOver(member.el, titles[i])), inner.get(member)].filter(Boolean).join(', ') || undefined;
  });
}

const textOfPhrases = (phrases) => joinPhrases(phrases.map(({ text }) => text));
const isShortTitle = (text) => /\d/.test(text) || !text.includes(' ');

// The phrases of the titles that stand, word for word, above more than one run.
function repeatedTitles(titles) {
  const byText = Map.groupBy([...new Set(titles)].filter((title) => title.length), textOfPhrases);
  const repeated = [...byText.values()].filter((alike) => alike.some((title) => title[0].node !== alike[0][0].node));
  return repeated.flatMap(([title]) => title.map(({ text }) => text).filter(hasLetter));
}
