// The steps by which the host goes through a page that loads as it is scrolled or as its controls are pressed.

const PRESSABLE = 'button, a, input[type=button], input[type=submit], [role=button], [onclick], [hx-get], [class*=more i], [id*=more i]';
const LEAST_PANE = 120; // pixels; a lower pane is a field or a menu

let panes = []; // found since the start, in the order in which they are scrolled
let leavingStopped = false;

// From here on the page cannot leave, since it would take with it all that it has loaded.
async function beginExpanding() {
  globalThis.navigation?.addEventListener('navigate', (event) => {
    if (event.destination.sameDocument) return;
    event.preventDefault();
    leavingStopped = true;
  });
  remember();
  await scrollPane(null, 'top');
}

// Returns how much there is so far, and the controls in view or above it with a short label that matches the pattern.
function progress(pressed, pattern, labelChars) {
  const { size } = remember({ pressed });
  const wanted = new RegExp(pattern, 'i');
  const isLabel = (text) => text?.length <= labelChars * 4 && wanted.test(text); // there is room for white space
  const found = queryRoots(PRESSABLE).filter((el) => [el.textContent, el.getAttribute('aria-label'), el.getAttribute('value')].some(isLabel));
  const controls = found.filter((el) => el.getBoundingClientRect().top < innerHeight && isLaidOut(el) && !closest(el, (at) => at.matches('header, aside')));
  const height = [document.documentElement, ...panes].reduce((sum, pane) => sum + pane.scrollHeight, document.body?.offsetHeight ?? 0);
  const left = leavingStopped;
  leavingStopped = false;
  return { size, height, triedToLeave: left, controls: controls.map(describeControl) };
}

// The markup of a control that submits a form also says where that would go.
function describeControl(el) {
  const attributes = sourceAttributes(el, null);
  const form = el.type === 'submit' && el.form;
  for (const name of form ? ['action', 'method'] : []) {
    if (!attributes.has(`form${name}`) && form.hasAttribute(name)) attributes.set(`form${name}`, form.getAttribute(name));
  }
  const inner = childrenOf(el).map((child) => htmlOf(recordOf(child, rootPlace()))).join('');
  const place = Math.round(el.getBoundingClientRect().top + sightOf(el).scrollY);
  return { handle: handleFor(el), html: startTag(el.localName, attributes) + inner, base: el.baseURI, place };
}

// A pointer could land on something else, such as a notice that covers the control.
const pressControl = (handle) => elementOf(handle).click();

// Scrolls on by most of a screen, and reports whether there was anywhere to go. The main pane goes first.
async function scrollOn() {
  const hasRest = (pane) => pane.isConnected && pane.scrollTop + pane.clientHeight < pane.scrollHeight - 1;
  if (!panes.some(hasRest)) panes = [...new Set([...panes, mainScroller(), ...queryRoots('*').filter(isListPane)])];
  for (const pane of panes.filter(hasRest)) {
    const before = pane.scrollTop;
    pane.scrollBy({ top: pane.clientHeight * PAGE_SHARE, behavior: 'instant' });
    if (pane.scrollTop === before) continue;
    await nextFrame();
    return true;
  }
  return false;
}

const isListPane = (el) => el.clientHeight >= LEAST_PANE && scrollsDown(el) && isVisible(el) && !el.closest('nav, aside, textarea, select, pre');
