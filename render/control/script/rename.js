// Names that change only because the pointer, the focus or a scroll of ours reached a control. Such a name becomes
// another name of the same handle.

const OWN_CHANGE_MS = 1000; // how long after aiming a change may be put down to it; covers a tooltip's delay
const HOVER_REACH = 3; // levels above a control at which a hover may still rename it, as its row's does
const NAME_RETURN_MS = 400; // how long a name may take to return when the pointer does
const NAME_SOURCES = ['aria-label', 'title', 'alt', 'placeholder'];

const currentLabel = (el) => labelFor(roleOf(el), nameOf(el));
const partsOf = (label) => /^(\S*) "(.*)"$/s.exec(label).slice(1);
const hasLabel = (handle, label) => handles[handle].label === label || handles[handle].aliases?.has(label) === true;
const keepsRole = (handle, label) => partsOf(handles[handle].label)[0] === partsOf(label)[0];

// The listed handles of an element that fit it as it is.
function fittingHandles(el) {
  const known = handlesByElement.get(el);
  if (!known || (known.size === 1 && known.has(''))) return [];
  const label = currentLabel(el);
  return [...new Set(known.values())].filter((handle) => hasLabel(handle, label));
}

function addAlias(handle, label) {
  if (!keepsRole(handle, label) || hasLabel(handle, label)) return;
  (handles[handle].aliases ??= new Set()).add(label);
  const known = handlesByElement.get(peek(handle));
  if (!known.has(label)) known.set(label, handle);
}

// Every word that could name an element, shown or not.
function wordsOf(node) {
  if (!isElement(node)) return node.textContent;
  return [...NAME_SOURCES.map((name) => node.getAttribute(name) ?? ''), ...childrenOf(node).map(wordsOf)].join(' ');
}

const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const markupWords = (el) => new Set(wordsIn([el, ...labelsOf(el), ...referenced(el, 'aria-labelledby')].map(wordsOf).join(' ')));

// What our hover, focus or scroll changes about an element.
const stanceOf = (el) => `${hoverLevel(el, underPointer().deref())} ${el.matches(':focus-within')} ${el.getBoundingClientRect().top}`;

let approached = [];
let approachTimer;

// Notes that el, and the element that is about to lose the focus, are as listed just before we scroll, point or focus.
function expectOwnChange(el) {
  approached = [...new Set([el, fieldOf(el), focusedElement()])].flatMap((one) => fittingHandles(one).map((handle) => (
    { handle, stance: stanceOf(one), focused: one.matches(':focus-within'), markup: markupWords(one) })));
  clearTimeout(approachTimer);
  approachTimer = setTimeout(endApproach, OWN_CHANGE_MS);
}

// Reports whether words were only shown, hidden or taken away, or were given to an icon or added with the focus. Words
// that a script writes as the pointer arrives, as in "Delete" turned "Delete all", need a trial instead.
function isSameWording({ handle, focused, markup }, label) {
  const el = peek(handle);
  const [before, after] = [handles[handle].label, label].map((one) => wordsIn(partsOf(one)[1]));
  if (`${before.join(' ')} `.startsWith(`${after.join(' ')} `) || !after.length) return true;
  const present = markupWords(el);
  if (!before.every((word) => after.includes(word) || present.has(word))) return false;
  return !before.length || focused !== el.matches(':focus-within') || after.every((word) => markup.has(word) || before.includes(word));
}

function learnOwnChange(el, label) {
  for (const noted of approached) {
    if (peek(noted.handle) === el && !hasLabel(noted.handle, label) && noted.stance !== stanceOf(el) && isSameWording(noted, label)) addAlias(noted.handle, label);
  }
}

// What changes after the release, the first key or a read is the page's own doing.
function endApproach() {
  if (!approached.length) return;
  forgetSights();
  for (const el of new Set(approached.map(({ handle }) => peek(handle)))) if (el?.isConnected && isLaidOut(el)) learnOwnChange(el, currentLabel(el));
  approached = [];
}

for (const type of ['pointerup', 'keydown', 'beforeinput', 'input']) addEventListener(type, endApproach, true);

// A field may swap its placeholder or label for any other as the focus comes and goes.
for (const type of ['focus', 'blur']) {
  addEventListener(type, (event) => {
    const [el] = event.composedPath();
    if (!handlesByElement.has(el) || !VALUE_ROLES.has(roleOf(el))) return;
    forgetSights();
    const fitting = fittingHandles(el);
    setTimeout(() => {
      forgetSights();
      if (el.isConnected && isLaidOut(el)) for (const handle of fitting) addAlias(handle, currentLabel(el));
    });
  }, true);
}

let pointerRest;

// The innermost element under the pointer, found once for all the controls of a read.
function underPointer() {
  if (!pointerRest) {
    let el = null;
    for (let next = document.documentElement; next && isHovered(next); next = childrenOf(el).find((child) => isElement(child) && isHovered(child))) el = next;
    pointerRest = el ? new WeakRef(el) : { deref: () => null };
    queueMicrotask(() => (pointerRest = null));
  }
  return pointerRest;
}

// How many levels above el a pointer on pointed begins to hover, or Infinity if that is too far to matter.
function hoverLevel(el, pointed) {
  for (let level = 0; pointed && el && el !== document.body && level <= HOVER_REACH; level++, el = parentOf(el)) if (within(pointed, el)) return level;
  return Infinity;
}

const listedHoverLevel = (handle) => hoverLevel(peek(handle), handles[handle].pointed.deref());

// Reports whether the pointer has come or gone since a control was listed, which may be why it has another name.
const mayBeHover = (handle, label) => keepsRole(handle, label) && listedHoverLevel(handle) !== hoverLevel(peek(handle), underPointer().deref());

// Begins a trial of mayBeHover. It gives the present label, and points that hover as the pointer did at the listing.
function beginHoverTrial(handle) {
  const el = peek(handle);
  const label = currentLabel(el);
  const level = listedHoverLevel(handle);
  const fitting = () => {
    const around = [handles[handle].pointed.deref(), el, document.documentElement].filter((at) => at?.isConnected);
    const grid = GRID.flatMap((y) => GRID.map((x) => ({ x: x * innerWidth, y: y * innerHeight })));
    return [...around.flatMap((at) => [...pointsOn(at)]), ...grid].values().filter((point) => hoverLevel(el, elementAt(point)) === level).take(POINTS_OFFERED).toArray();
  };
  let spots = fitting();
  if (!spots.length && level !== Infinity) {
    bringIntoView(el, 'center');
    spots = fitting();
  }
  return { label, spots };
}

// Reports whether the listed name came back with the pointer. If so, label is another name of the same control.
async function endHoverTrial(handle, label) {
  for (const until = performance.now() + NAME_RETURN_MS; performance.now() < until; ) {
    await nextFrame();
    forgetSights();
    const el = peek(handle);
    if (!el?.isConnected) break;
    if (!hasLabel(handle, currentLabel(el))) continue;
    addAlias(handle, label);
    return true;
  }
  return false;
}
