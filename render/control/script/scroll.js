// Scrolling the page, or its main pane if the page itself does not scroll.

const PAGE_SHARE = 0.85; // of a screen, when no distance is given; the overlap keeps some context
const PASSING_MS = 5000;
const PASSING_GROWTH = 3; // times the way that was left at the start

function scrollsDown(el) {
  return el.scrollHeight > el.clientHeight + 1 && el !== document.documentElement && /auto|scroll/.test(getComputedStyle(el).overflowY);
}

// The page itself if it scrolls, otherwise its largest pane that does. An open modal dialog comes first.
function mainScroller() {
  const page = document.scrollingElement ?? document.documentElement;
  const roots = allRoots();
  const modal = topModal(roots) ?? queryRoots('[aria-modal=true]', roots).findLast(isVisible);
  const locked = [document.documentElement, document.body].some((el) => el && getComputedStyle(el).overflowY === 'hidden');
  if (!modal && !locked && page.scrollHeight > page.clientHeight + page.clientHeight / 10) return page;
  const area = (el) => el.clientWidth * el.clientHeight;
  const panes = queryRoots('*', roots).filter((el) => scrollsDown(el) && isVisible(el) && (!modal || within(el, modal) || within(modal, el)));
  return panes.reduce((largest, pane) => (area(pane) > area(largest) ? pane : largest), panes[0]) ?? page;
}

function positionOf(el) {
  return { top: Math.round(el.scrollTop), max: el.scrollHeight - el.clientHeight };
}

async function scrollPane(handle, to, pixels) {
  const pane = handle === null ? mainScroller() : (closest(elementOf(handle), scrollsDown) ?? document.scrollingElement);
  const step = pixels || pane.clientHeight * PAGE_SHARE;
  if (to === 'bottom') await passThrough(pane);
  const top = { top: -pane.scrollHeight, bottom: pane.scrollHeight, up: -step, down: step }[to];
  pane.scrollBy({ top, behavior: 'instant' });
  return afterScroll(pane);
}

// Shows each screen on the way down, since sections load only once they are in view. A page that grows as fast as it
// is scrolled has no bottom, so the way is bounded.
async function passThrough(pane) {
  const step = pane.clientHeight * PAGE_SHARE;
  const rest = () => pane.scrollHeight - pane.clientHeight - pane.scrollTop;
  const until = performance.now() + PASSING_MS;
  for (let way = rest() * PASSING_GROWTH; way > 0 && step > 0 && rest() > step && performance.now() < until; way -= step) {
    pane.scrollBy({ top: step, behavior: 'instant' });
    await afterScroll(pane);
    if (memory) remember();
  }
}

// Scroll events come with the next frame and intersection observers just after it.
async function afterScroll(pane) {
  await nextFrame();
  await nextFrame();
  return positionOf(pane);
}

function scrollToControl(handle) {
  reveal(handle);
  return afterScroll(closest(parentOf(peek(handle)), scrollsDown) ?? document.scrollingElement);
}
