// The flat tree: the page as it is drawn, through open shadow roots and slots.
// A form's fields hide its properties ("children", "id", "name"), so on elements of unknown kind these scripts keep to
// the members that bounds.go lists. Every walk goes through parentOf or childrenOf, which count its steps.

// Thrown to decline an operation. The host turns the reason into a code and a sentence.
class Refusal {
  constructor(reason, detail = '') {
    this.reason = reason;
    this.detail = detail;
  }
}

const { ELEMENT_NODE, TEXT_NODE } = Node;
const isElement = (node) => node.nodeType === ELEMENT_NODE;
const isText = (node) => node.nodeType === TEXT_NODE;
const isFrame = (el) => el.localName === 'iframe' || el.localName === 'frame';
const squeeze = (text) => text.replace(/\s+/g, ' ').trim();

function parentOf(node) {
  countStep();
  return node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
}

const childrenOf = (el) => (passedOver ? withoutWrappers(ownChildrenOf(el)) : ownChildrenOf(el));

function ownChildrenOf(el) {
  countStep();
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let node = (el.shadowRoot ?? el).firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

function closest(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

const within = (el, ancestor) => closest(el, (at) => at === ancestor) !== null;

// The document and every open shadow root in it.
function allRoots() {
  const roots = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) if (walker.currentNode.shadowRoot) roots.push(walker.currentNode.shadowRoot);
  }
  return roots;
}

const queryRoots = (selector, roots = allRoots()) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);

// Splits a selector at the given characters, outside brackets, strings and escapes.
function splitSelector(selector, separators) {
  const parts = [''];
  let depth = 0;
  for (const [token] of selector.matchAll(/\\[0-9a-f]{1,6} ?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|./gis)) {
    if ('(['.includes(token)) depth++;
    if (')]'.includes(token)) depth--;
    if (depth === 0 && separators.includes(token)) parts.push(token, '');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

// Matches compound selectors from the right, letting combinators cross shadow boundaries. No element is tried twice
// for one step.
function matchesSteps(el, steps) {
  let matched = [el];
  for (let i = steps.length - 2; i > 0 && matched.length; i -= 2) {
    const next = (at) => ('+~'.includes(steps[i]) ? at.previousElementSibling : (at.parentElement ?? at.parentNode?.host));
    const reached = new Set();
    for (const start of matched) {
      for (let at = next(start); at && !reached.has(at); at = next(at)) {
        countStep();
        reached.add(at);
        if ('>+'.includes(steps[i])) break;
      }
    }
    matched = [...reached].filter((at) => at.matches(steps[i - 1]));
  }
  return matched.length > 0;
}

function selectorSteps(selector) {
  const steps = [];
  let combinator = ' ';
  splitSelector(selector.trim(), ' \t\n>+~').forEach((part, i) => {
    if (i % 2) combinator = part.trim() || combinator;
    else if (part) {
      steps.push(combinator, part);
      combinator = ' ';
    }
  });
  return steps.slice(1);
}

// Every match of a selector, reaching through open shadow roots.
function queryAll(selector) {
  const roots = allRoots();
  let found;
  try {
    found = new Set(queryRoots(selector, roots));
  } catch {
    throw new Refusal('bad_selector', selector);
  }
  for (const alternative of splitSelector(selector, ',').filter((part) => part !== ',')) {
    const steps = selectorSteps(alternative);
    for (const el of queryRoots(steps.at(-1), roots.slice(1))) if (matchesSteps(el, steps)) found.add(el);
  }
  return [...found];
}

// The innermost element at a point. Each step goes one shadow root deeper.
function elementAt({ x, y }) {
  let el = document.elementFromPoint(x, y);
  while (el?.shadowRoot) {
    const root = el.shadowRoot;
    const isOwn = (at) => at?.getRootNode() === root;
    const top = root.elementFromPoint(x, y);
    // Over slotted text the browser returns the host that holds the text, which may be several roots further out.
    const inner = isOwn(top) ? top : root.elementsFromPoint(x, y).find(isOwn);
    if (!inner) break;
    el = inner;
  }
  return el;
}

function focusedElement() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}

// Resolves after the next frame is drawn. A frame that is off screen draws none.
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 50);
  });
}
