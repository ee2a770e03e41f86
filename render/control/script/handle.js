// Handles are how the host refers to elements. A control's handle is valid only while the element keeps the role and
// name that it was listed with. If only its row distinguished it from other controls, the row must stay the same too.

const handles = []; // handle -> { element: WeakRef, label, aliases, pointed, row: { text, texts } }
const handlesByElement = new WeakMap(); // element -> Map(label -> handle)

const labelFor = (role, name) => `${role} "${name}"`;

// A handle with no label stays valid when its element is renamed.
function handleFor(el, label = '') {
  let known = handlesByElement.get(el);
  if (!known) handlesByElement.set(el, (known = new Map()));
  if (!known.has(label) || isRowReused(known.get(label))) known.set(label, handles.push({ element: new WeakRef(el), label, pointed: label && underPointer() }) - 1);
  return known.get(label);
}

const rowOf = (el) => closest(el, (at) => at.matches('tr, li, article, [role=row], [role=listitem]'));
const firstWord = (text) => /\p{L}+/u.exec(text)?.[0];

// Hidden text is included, so that text revealed by hovering does not change the result.
function textOfRow(row) {
  if (!row) return '';
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let text = '';
  while (text.length < NAME_LIMIT && walker.nextNode()) text += ` ${walker.currentNode.data.trim()}`;
  return squeeze(text);
}

// Binds each control in a group with the same name to its row, if that row's text is unique in the group.
function bindToRows(group) {
  const byText = Map.groupBy(group, (handle) => textOfRow(rowOf(peek(handle))));
  const texts = new Set(byText.keys());
  for (const [text, [handle, other]] of byText) if (text && other === undefined) handles[handle].row = { text, texts };
}

// Reports whether a row's elements show a different item, as when a list is sorted, paged or shortened in place. A
// count or a time that changes within a row does not count.
function isRowReused(handle) {
  const { row } = handles[handle];
  if (!row) return false;
  const now = textOfRow(rowOf(peek(handle)));
  return now !== row.text && (row.texts.has(now) || firstWord(now) !== firstWord(row.text));
}

const peek = (handle) => handles[handle].element.deref();

function elementOf(handle) {
  const el = peek(handle);
  if (!el?.isConnected || el.ownerDocument !== document) throw new Refusal('gone');
  const { label } = handles[handle];
  // A hidden element has no name to compare; it is refused later for being hidden.
  if (label && (isLaidOut(el) || el instanceof HTMLInputElement) && !renamesItself(el, label)) {
    const now = currentLabel(el);
    if (!hasLabel(handle, now)) learnOwnChange(el, now);
    if (!hasLabel(handle, now)) throw new Refusal(mayBeHover(handle, now) ? 'renamed' : 'changed', now);
    if (isRowReused(handle)) throw new Refusal('changed', `${now} in the row "${visibleText(rowOf(el) ?? el, 200)}"`);
  }
  return el;
}

function onlyMatch(selector) {
  const found = queryAll(selector);
  if (found.length === 0) throw new Refusal('no_match');
  if (found.length > 1) throw new Refusal('ambiguous', `${found.length} elements, first ${found.slice(0, 2).map(sketch).join(' and ')}`);
  return found[0];
}

// A label stands for its field, and a component for the control inside it.
const labelled = (el) => (el instanceof HTMLLabelElement && el.control) || el;
const fieldOf = (el) => coreOf(labelled(el)) ?? labelled(el);

// What the host needs to know before it acts on an element.
function identify(handle) {
  const el = elementOf(handle);
  const field = fieldOf(el);
  noteSecretFields();
  return {
    handle,
    role: roleOf(field),
    name: nameOf(field),
    ...(nameOf(field) ? {} : bestHint(hintsOf(field))),
    tag: field.localName,
    type: field instanceof HTMLInputElement ? field.type : '',
    multiple: field.multiple === true,
    checked: checkedState(field),
    mixed: isMixed(field),
    secret: isSecret(field),
    ownersEntry: isSecret(field) && !isSecretField(field),
    popup: /listbox|menu|true/.test(ariaOf(field, 'aria-haspopup')),
  };
}

// What an element holds after input, even if the input renamed it.
function stateOf(handle) {
  const el = peek(handle);
  if (!el) throw new Refusal('gone');
  // A menu's item that has closed with its menu no longer tells its state.
  if (!el.isConnected && !isNativeControl(el)) throw new Refusal('gone');
  return { value: valueOf(fieldOf(el)), checked: checkedState(fieldOf(el)) };
}

function focused() {
  const el = focusedElement() ?? document.documentElement;
  const found = identify(handleFor(el));
  return el === document.body && !el.isContentEditable ? { ...found, role: 'document', name: document.title } : found;
}

// The only file input inside an element, as in an upload button or a drop zone, or else the element itself.
function heldFileInput(handle) {
  const el = elementOf(handle);
  const held = queryRoots('input[type=file i]').filter((input) => within(input, el));
  return identify(held.length === 1 ? handleFor(held[0]) : handle);
}
