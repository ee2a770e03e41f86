// Fields whose values must never leave the page. Once secret, a field stays secret, even after
// a "show password" toggle. An ordinary field that the owner typed in is masked too, unless they choose to show it.

const SECRET = '[secret]';
// A combobox claims to be for a new password only to turn off the browser's suggestions.
const SECRET_FIELDS = 'input[type=password i], input[autocomplete*=password i]:not([role=combobox][autocomplete=new-password i]), input[autocomplete*=one-time-code i], input[autocomplete*=cc-csc i], input[autocomplete*=cc-number i]';

const secretFields = new Set();

// The fields that the owner typed in; those not yet reported to the host; and those whose dots are ours.
const [enteredFields, freshEntries, veiledEntries] = [new Set(), new Set(), new Set()];
// What the agent last put in place of a field's content, which it may read back.
const agentTexts = new WeakMap();
let entriesShown = false;

const fieldText = (el) => (el.isContentEditable ? el.textContent : el.value);
const isSecretField = (el) => secretFields.has(el) || el.matches(SECRET_FIELDS);
const isSecret = (el) => isSecretField(el) || (enteredFields.has(el) && !entriesShown && fieldText(el) !== agentTexts.get(el));
const maskedFields = () => [...secretFields, ...enteredFields].filter(isSecret);

new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === 'password') secretFields.add(target);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });

function noteSecretFields(roots) {
  for (const field of queryRoots('input', roots)) {
    const showsDots = () => field.type === 'text' && !veiledEntries.has(field) && getComputedStyle(field).webkitTextSecurity !== 'none';
    if (field.matches(SECRET_FIELDS) || showsDots()) secretFields.add(field);
  }
}

// The values of the fields noted so far, for the host to mask wherever the page repeats them.
function secretValues() {
  const values = [];
  for (const field of secretFields) {
    values.push(field.isContentEditable ? field.innerText : field.value);
    if (!field.isConnected) secretFields.delete(field);
  }
  return values.filter((value) => typeof value === 'string' && value);
}

// Whether a text node is a masked field's content. A field for a code may lie over boxes that each draw one of its characters.
function showsSecret(node, box) {
  if (node.parentElement?.isContentEditable) return maskedFields().some((field) => field.contains(node));
  if (node.data.length !== 1) return false;
  return maskedFields().some((field) => {
    const over = field.getBoundingClientRect();
    return field.value?.includes(node.data) && box.left < over.right && box.right > over.left && box.top < over.bottom && box.bottom > over.top;
  });
}

// All that the document holds, shown or not.
function pageContents() {
  const roots = allRoots();
  return [
    location.href,
    ...roots.map((root) => (root.documentElement ?? root).textContent),
    ...queryRoots('a[href]', roots).map((link) => link.getAttribute('href')),
    ...queryRoots('input, textarea', roots).map((field) => field.value),
  ].join('\n');
}

// Masks the field that the owner is about to type in. Gives its kind, as in ../../secret/entry.go, and what it is called.
function concealFocused() {
  const el = focusedElement();
  if (!el || !(isTextField(el) || isInput(el, 'date', 'datetime-local', 'month', 'time', 'week'))) {
    return { kind: el?.matches('a[href], button, input, select, summary') ? 'ordinary' : 'unknown' };
  }
  enteredFields.add(el);
  freshEntries.add(el);
  agentTexts.delete(el);
  if (el.maxLength === 1) secretFields.add(el); // one box of a code
  if (isSecretField(el)) return { kind: 'secret' };
  // A terminal or a remote desktop takes its keys through a field that cannot be seen.
  return { kind: isVisible(el) ? 'ordinary' : 'unknown', wordings: [nameOf(el), ...['name', 'id', 'placeholder'].map((name) => el.getAttribute(name) ?? '')] };
}

// With no handle, it is for the field that has the focus.
function keepEntrySecret(handle) {
  const field = handle === undefined ? focusedElement() : peek(handle);
  if (enteredFields.has(field)) secretFields.add(field);
}

function takeEntries() {
  noteSecretFields();
  const fields = [...freshEntries].filter((field) => !isSecretField(field));
  freshEntries.clear();
  return fields.map((field) => ({ handle: handleFor(field), value: field.isContentEditable ? editedText(field) : field.value }));
}

function followEntrySwitch(shown) {
  entriesShown = shown;
  for (const field of veiledEntries) {
    const dots = isSecret(field) ? 'disc' : '';
    if (field.style.webkitTextSecurity !== dots) field.style.webkitTextSecurity = dots;
  }
}

function veilEntries() {
  for (const field of enteredFields) if (!isSecretField(field)) veiledEntries.add(field);
  followEntrySwitch(entriesShown);
}

function veil() {
  noteSecretFields();
  veilEntries();
  for (const field of secretFields) field.style.webkitTextSecurity = 'disc';
}

let undoPose = [];

// Readies the page for a picture: secret fields show dots, and animations may be stopped.
function pose(freeze) {
  noteSecretFields();
  veilEntries();
  for (const field of secretFields) {
    if (field.type === 'password') continue;
    const before = field.style.webkitTextSecurity;
    field.style.webkitTextSecurity = 'disc';
    undoPose.push(() => (field.style.webkitTextSecurity = before));
  }
  if (!freeze) return;
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) {
    if (animation.playState !== 'running') continue;
    if (Number.isFinite(animation.effect.getComputedTiming().endTime)) {
      animation.finish();
    } else {
      animation.cancel();
      undoPose.push(() => animation.play());
    }
  }
  const noCaret = new CSSStyleSheet();
  noCaret.replaceSync('* { caret-color: transparent !important }');
  document.adoptedStyleSheets.push(noCaret);
  undoPose.push(() => (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== noCaret)));
}

function unpose() {
  for (const undo of undoPose) undo();
  undoPose = [];
}
