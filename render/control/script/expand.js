// The steps by which the host goes through a page that loads as it is scrolled or as its controls are pressed.

const PRESSABLE = 'button, a, input[type=button], input[type=submit], [role=button], [onclick], [hx-get], [class*=more i], [id*=more i], [class*=btn], [class*=button]';
const MOST_ALIKE = 2; // more controls with one label belong to the items, and not to their list
const LEAST_PANE = 120; // pixels; a lower pane is a field or a menu

let panes = []; // found since the start, in the order in which they are scrolled
let leavingStopped = false;
let viewAtPress;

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
  const before = memory.root;
  const after = remember({ pressed });
  const replaced = pressed && (viewName() !== viewAtPress || lostMost(before, after));
  if (replaced) Object.assign(memory, { root: before, frozen: true });
  const wanted = new RegExp(pattern, 'i');
  const isLabel = (text) => text?.length <= labelChars * 4 && wanted.test(text); // there is room for white space
  const found = queryRoots(PRESSABLE).filter((el) => [el.textContent, el.getAttribute('aria-label'), el.getAttribute('value')].some(isLabel));
  const shown = found.filter((el) => isLaidOut(el) && !closest(el, (at) => at.matches('header, aside')));
  const alike = Map.groupBy(shown, (el) => `${el.localName} ${el.className} ${squeeze(el.textContent)}`);
  const ofLists = [...alike].flatMap(([label, group]) => (group.length <= MOST_ALIKE || /load/i.test(label) ? group : []));
  const controls = ofLists.filter((el) => el.getBoundingClientRect().top < innerHeight);
  const height = [document.documentElement, ...panes].reduce((sum, pane) => sum + pane.scrollHeight, document.body?.offsetHeight ?? 0);
  const left = leavingStopped;
  leavingStopped = false;
  return { size: memory.root.size, height, replaced, triedToLeave: left, controls: controls.map(describeCandidate) };
}

// The page's path and headline, without the numbers that a further page of its list may change.
const viewName = () => `${location.pathname.replace(/(?<!\W)\W*(page\W*)?((?<!\d)\d+\W*)?$/, '')} ${document.querySelector('h1')?.textContent.replace(/[\d\s,.]/g, '')}`;

function lostMost(before, after) {
  const now = new Set(textsOf(after));
  const earlier = textsOf(before).filter((text) => !/\d\D+\d/.test(text) || now.has(text)); // but for a count such as "10 of 40"
  return earlier.filter((text) => !now.has(text)).length > earlier.length / 2;
}

function textsOf(record, texts = []) {
  if (!record.kids) {
    if (/^\s*[^\s<]/.test(record.html)) texts.push(record.html);
  } else if (!record.hidden && !record.node.matches('script, style, button, head')) {
    for (const kid of record.kids) textsOf(kid, texts);
  }
  return texts;
}

// The markup is judged alone, so it also says where a form would be sent, and that a button follows a list.
function describeCandidate(el) {
  const attributes = sourceAttributes(el, null);
  const form = el.type === 'submit' && el.form;
  for (const name of form ? ['action', 'method'] : []) {
    if (!attributes.has(`form${name}`) && form.hasAttribute(name)) attributes.set(`form${name}`, form.getAttribute(name));
  }
  const inner = childrenOf(el).map((child) => htmlOf(recordOf(child, rootPlace()))).join('');
  const place = Math.round(el.getBoundingClientRect().top + sightOf(el).scrollY);
  if (el.localName === 'button' && !el.hasAttribute('aria-expanded') && el.previousElementSibling?.childElementCount > 1) {
    attributes.set('class', `${attributes.get('class') ?? ''} load-more`);
  }
  return { handle: handleFor(el), html: startTag(el.localName, attributes) + inner, base: el.baseURI, place };
}

// A pointer could land on something else, such as a notice that covers the control.
function pressControl(handle) {
  const el = elementOf(handle);
  viewAtPress = viewName();
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
    el.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, isPrimary: true, pointerType: 'mouse' }));
  }
  el.click();
}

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
