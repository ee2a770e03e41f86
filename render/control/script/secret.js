// Fields whose values must never leave the page. Once secret, a field stays secret, even after
// a "show password" toggle. An ordinary field that the owner typed in is masked too, unless they choose to show it.

const SECRET = '[secret]';
// A combobox claims to be for a new password only to turn off the browser's suggestions.
const SECRET_FIELDS = 'input[type=password i], input[autocomplete*=password i]:not([role=combobox][autocomplete=new-password i]), input[autocomplete*=one-time-code i], input[autocomplete*=cc-csc i], input[autocomplete*=cc-number i]';

// The most text that counts as being around a field, and the greatest width in pixels of one box of a code.
const [AROUND_CHARS, BOX_WIDTH] = [300, 80];
// As shortestSeen in ../../secret/set.go.
const SHORTEST_SECRET = 3;

const secretFields = new Set();
// What secret fields held when they left the document. A toggle may put a plain field in the place of one.
const formerSecrets = new Set();

// The fields that the owner typed in; those not yet reported to the host; and those whose dots are ours.
const [enteredFields, freshEntries, veiledEntries] = [new Set(), new Set(), new Set()];
// What the agent last put in place of a field's content, which it may read back.
const agentTexts = new WeakMap();
let entriesShown = false;
// The field that took the owner's last key, and the fields of the last report to the host.
let [lastEntered, reportedFields] = [null, []];

const fieldText = (el) => (el.isContentEditable ? el.textContent : el.value);
const isSecretField = (el) => secretFields.has(el) || el.matches(SECRET_FIELDS);
const isSecret = (el) => isSecretField(el) || (enteredFields.has(el) && !entriesShown && fieldText(el) !== agentTexts.get(el));
const maskedFields = () => [...secretFields, ...enteredFields].filter(isSecret);

new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === 'password') secretFields.add(target);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });

function noteSecretFields(roots) {
  const inputs = queryRoots('input', roots);
  for (const field of inputs) {
    const showsDots = () => field.type === 'text' && !veiledEntries.has(field) && getComputedStyle(field).webkitTextSecurity !== 'none';
    if (field.matches(SECRET_FIELDS) || showsDots()) secretFields.add(field);
  }
  const held = new Set([...formerSecrets, ...[...secretFields].map(fieldText)]);
  for (const field of inputs) {
    if (field.type === 'text' && field.value.length >= SHORTEST_SECRET && held.has(field.value)) secretFields.add(field);
  }
}

// The values of the fields noted so far, for the host to mask wherever the page repeats them.
function secretValues() {
  const values = [];
  for (const field of secretFields) {
    values.push(field.isContentEditable ? field.innerText : field.value);
    if (field.isConnected) continue;
    secretFields.delete(field);
    formerSecrets.add(values.at(-1));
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

// The text of the largest small part of the page that has no other field, apart from the boxes of a code.
function textAround(field) {
  const isOther = (el) => el !== field && isTextField(el) && el.offsetWidth > BOX_WIDTH;
  let text = '';
  for (let part = parentOf(field); part && !queryRoots('input, textarea', [part]).some(isOther); part = parentOf(part)) {
    const whole = part.innerText ?? '';
    if (whole.length > AROUND_CHARS) break;
    text = whole || text;
  }
  return text;
}

// Masks the field that the owner is about to type in. Gives its kind, as in ../../secret/entry.go, and what it is called.
function concealFocused() {
  const el = focusedElement();
  const moved = el !== lastEntered;
  lastEntered = el;
  if (!el || !(isTextField(el) || isInput(el, 'date', 'datetime-local', 'month', 'time', 'week'))) {
    // The focus is on such an element only as the host of a closed shadow root, whose field may be for a password.
    if (el && el !== document.body && el.tabIndex < 0 && !el.hasAttribute('tabindex')) return { kind: 'secret', moved };
    return { kind: el?.matches('a[href], button, input, select, summary') ? 'ordinary' : 'unknown', moved };
  }
  const focus = { moved, emptied: freshEntries.has(el) && !fieldText(el) };
  enteredFields.add(el);
  freshEntries.add(el);
  agentTexts.delete(el);
  if (el.maxLength === 1) secretFields.add(el); // one box of a code
  if (isSecretField(el)) return { ...focus, kind: 'secret' };
  const wordings = [nameOf(el), ...['name', 'id', 'placeholder'].map((name) => el.getAttribute(name) ?? '')];
  // A terminal or a remote desktop takes its keys through a field that cannot be seen.
  return { ...focus, kind: isVisible(el) ? 'ordinary' : 'unknown', wordings, around: el.localName === 'input' ? textAround(el) : '' };
}

function keepFocusedSecret() {
  if (enteredFields.has(focusedElement())) secretFields.add(focusedElement());
}

// Gives the fields that the owner has just typed in, among the inputs over which the page may have spread their keys.
function takeEntries() {
  noteSecretFields();
  reportedFields = freshEntries.size ? [...new Set([...queryRoots('input').filter(isTextField), ...freshEntries])] : [];
  const report = reportedFields.map((field) => ({ value: field.isContentEditable ? editedText(field) : field.value, fresh: freshEntries.has(field), secret: isSecretField(field) }));
  freshEntries.clear();
  return report;
}

function keepEntriesSecret(indexes) {
  for (const index of indexes) secretFields.add(reportedFields[index]);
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

const plainFields = () => queryRoots('input, textarea').filter(isTextField);
const fieldTexts = () => plainFields().map(fieldText);

// Readies the page for a picture: secret fields, and those that hold one of maskedTexts, show dots. Animations may be stopped.
function pose(freeze, maskedTexts) {
  noteSecretFields();
  veilEntries();
  for (const field of new Set([...secretFields, ...plainFields().filter((el) => maskedTexts?.includes(el.value))])) {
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
