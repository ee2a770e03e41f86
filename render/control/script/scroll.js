// Scrolling the page, or its main pane if the page itself does not scroll.

const PAGE_SHARE = 0.85; // of a screen, when no distance is given; the overlap keeps some context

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
  const top = { top: -pane.scrollHeight, bottom: pane.scrollHeight, up: -step, down: step }[to];
  pane.scrollBy({ top, behavior: 'instant' });
  return afterScroll(pane);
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
