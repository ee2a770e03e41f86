// Scrolling to an option, in a list that draws only the rows in view.

const SEEK_TIME = 500; // milliseconds of scrolling in one call from the host
const WINDOWED_ROWS = 10; // a list with room for this many times the rows that it draws is worth bisecting

function scrollerOf(option) {
  const { widget } = choice;
  const scrolls = (el) => el.scrollHeight > el.clientHeight + option.offsetHeight / 2 && /auto|scroll|hidden/.test(sightOf(el).style?.overflowY);
  const scroller = closest(parentOf(option), (at) => scrolls(at) || (at !== widget && within(widget, at)));
  return scroller && (scroller === widget || !within(widget, scroller)) && scroller !== document.documentElement ? scroller : null;
}

// Scrolls a list and waits for it to draw the rows there. The event is sent early because a frame for each step would
// make a long list take minutes.
async function scrollList(scroller, top) {
  const before = scroller.textContent;
  scroller.scrollTo({ top, behavior: 'instant' });
  scroller.dispatchEvent(new Event('scroll'));
  await scheduler.postTask(() => {}, { priority: 'user-visible' });
  for (let frames = 0; frames < 3 && scroller.textContent === before; frames++) await nextFrame();
  forgetSights();
}

// Halves the way to an option, on the guess that a long list is sorted. Reports whether that found it.
async function bisectList(scroller, wanted) {
  const { compare } = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });
  for (let low = 0, high = scroller.scrollHeight; high - low > scroller.clientHeight / 4; ) {
    const middle = (low + high) / 2;
    await scrollList(scroller, middle - scroller.clientHeight / 2);
    const { options, match } = shownMatch(wanted);
    if (match || !options.length) return match !== undefined;
    if (compare(nameOf(options[options.length >> 1]), wanted) < 0) low = middle;
    else high = middle;
  }
  return false;
}

// Looks for an option. from is "here" for the rows that are drawn, "top" to start scrolling, or "on" to go on with it.
// The answer is "found", "more" if time ran out, "end" if the list was scrolled to its end, or "none".
async function seekOption(wanted, from) {
  if (from === 'top') choice.seen.clear();
  for (const deadline = performance.now() + SEEK_TIME; performance.now() < deadline; from = 'on') {
    const { options, match } = shownMatch(wanted);
    if (match) return 'found';
    const scroller = from !== 'here' && options.length ? scrollerOf(options[0]) : null;
    if (!scroller) return 'none';
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    const isWindowed = scrollHeight > WINDOWED_ROWS * options.length * options[0].offsetHeight;
    if (from === 'top' && isWindowed && (await bisectList(scroller, wanted))) return 'found';
    if (from === 'top' && (isWindowed || scrollTop > 0)) {
      choice.seen.clear();
      await scrollList(scroller, 0);
      continue;
    }
    if (scrollTop + clientHeight >= scrollHeight - 1) return 'end';
    const drawnTo = Math.max(...options.slice(-50).map((option) => option.getBoundingClientRect().bottom)) - scroller.getBoundingClientRect().top;
    await scrollList(scroller, scrollTop + Math.max(drawnTo - 1, clientHeight / 2));
    if (scroller.scrollTop === scrollTop) return 'end';
  }
  return 'more';
}
