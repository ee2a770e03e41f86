// What keeps these scripts from running away, whatever the page is. See also bounds.go.

const STEPS_PER_CHECK = 256;
const LONGEST_GAP = 1000; // milliseconds between checks that count; a longer gap is a dialog of the page's
const DEEP = 200; // levels below which wrappers may be passed over
const TALL = 100; // levels that an element must hold to be such a wrapper

let budget = 5000; // milliseconds for which a script may keep the page's thread; each call from the host sets it
let steps = 0;
let stretch = null; // the run of script under way, which ends when it returns or awaits

// Every walk of the tree counts its steps here, and is ended once it has spent the budget.
function countStep() {
  if (++steps % STEPS_PER_CHECK) return;
  const now = performance.now();
  if (!stretch) {
    stretch = { spent: 0, checked: now };
    queueMicrotask(() => (stretch = null));
  }
  stretch.spent += Math.min(now - stretch.checked, LONGEST_GAP);
  stretch.checked = now;
  if (stretch.spent > budget) throw new Refusal('overrun');
}

// The wrappers whose children stand in their place, in a tree that is too deep for the stack.
let passedOver = null;

async function withinBounds(milliseconds, operate) {
  [budget, stretch] = [milliseconds, null];
  for (const mayRetry of [true, false]) {
    try {
      return await operate();
    } catch (thrown) {
      if (!(thrown instanceof RangeError && thrown.message.includes('call stack'))) throw thrown;
      if (mayRetry) passedOver = deepWrappers();
    }
  }
  throw new Refusal('too_deep');
}

// Controls keep their places, and so does the outermost element that hides a branch.
function deepWrappers() {
  const all = [{ el: document.documentElement, depth: 0, height: 0 }];
  for (const entry of all) {
    const { el, depth, parent } = entry;
    entry.hidden = parent?.hidden || getComputedStyle(el).display === 'none';
    for (const child of ownChildrenOf(el)) if (isElement(child)) all.push({ el: child, depth: depth + 1, height: 0, parent: entry });
  }
  const wrappers = new WeakSet();
  for (const { el, depth, height, hidden, parent } of all.reverse()) {
    if (parent) parent.height = Math.max(parent.height, height + 1);
    if (depth > DEEP && height > TALL && (parent.hidden || !(hidden || isWidget(el)))) wrappers.add(el);
  }
  return wrappers;
}

function withoutWrappers(nodes) {
  const kept = [];
  const waiting = nodes.reverse();
  while (waiting.length) {
    const node = waiting.pop();
    if (!passedOver.has(node)) kept.push(node);
    else for (const child of ownChildrenOf(node).reverse()) waiting.push(child);
  }
  return kept;
}

// Gives each member of nodes a second name, which the host has written into these scripts. A form's fields hide its
// members, and a field named "parentElement" would make a cycle. On anything but a node, both names mean the same.
function aliasMembers(names, suffix) {
  for (const name of names) {
    const alias = name + suffix;
    Object.defineProperty(Object.prototype, alias, {
      get() { return this[name]; },
      set(value) { this[name] = value; },
    });
    for (const { prototype } of [EventTarget, Node, Text, Element, HTMLElement, Document]) {
      const member = Object.getOwnPropertyDescriptor(prototype, name);
      if (member) Object.defineProperty(prototype, alias, member);
    }
  }
}
