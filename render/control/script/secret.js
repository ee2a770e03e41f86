// Fields whose values must never leave the page. Once secret, a field stays secret, even after
// a "show password" toggle.

const SECRET = '[secret]';
// A combobox claims to be for a new password only to turn off the browser's suggestions.
const SECRET_FIELDS = 'input[type=password i], input[autocomplete*=password i]:not([role=combobox][autocomplete=new-password i]), input[autocomplete*=one-time-code i], input[autocomplete*=cc-csc i]';

const secretFields = new Set();

const isSecret = (el) => secretFields.has(el) || el.matches(SECRET_FIELDS);

new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === 'password') secretFields.add(target);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });

function noteSecretFields(roots) {
  for (const field of queryRoots('input', roots)) {
    if (field.matches(SECRET_FIELDS) || (field.type === 'text' && getComputedStyle(field).webkitTextSecurity !== 'none')) secretFields.add(field);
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

// A field for a code may lie over boxes that each draw one of its characters.
function spellsSecret(node, box) {
  if (node.data.length !== 1) return false;
  return [...secretFields].some((field) => {
    const over = field.getBoundingClientRect();
    return field.value?.includes(node.data) && box.left < over.right && box.right > over.left && box.top < over.bottom && box.bottom > over.top;
  });
}

function concealFocused() {
  const el = focusedElement();
  if (el && isTextField(el)) secretFields.add(el);
}

function veil() {
  noteSecretFields();
  for (const field of secretFields) field.style.webkitTextSecurity = 'disc';
}

let undoPose = [];

// Readies the page for a picture: secret fields show dots, and animations may be stopped.
function pose(freeze) {
  noteSecretFields();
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
