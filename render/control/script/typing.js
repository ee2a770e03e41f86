// Typing: finding the field that is meant, readying it for the keyboard, and telling what came of the text.

const BOX_CHARS = 4; // a field that holds no more may be one of a row of boxes for a code
const ECHO_FRAMES = 12; // frames that an editor may take to draw what was typed

const takesKeys = (el) => !isNativeControl(el) && /textbox|searchbox|spinbutton/.test(roleOf(el));
const isKeyedSurface = (el) => !takesText(el) && !isWidget(el) && el.hasAttribute('tabindex') && el !== document.body;
const takesText = (el) => isTextField(el) || takesKeys(el) || el.shadowRoot?.delegatesFocus === true;

// The field that takes the text which is meant for el: el itself, the field of the editor that el is part of, or the
// only field or frame inside it.
function fieldFor(el) {
  el = fieldOf(el);
  if (isTextField(el) || isFrame(el)) return el;
  const editors = editorsIn();
  const drawing = takesKeys(el) && [...editors.values()].filter((field) => within(field, el));
  if (drawing.length === 1) return drawing[0];
  if (takesText(el) || (isWidget(el) && roleOf(el) !== 'combobox') || el.matches('html, body')) return el;
  const surface = closest(el, (at) => editors.has(at));
  if (surface) return editors.get(surface);
  const isShown = (field) => editorSurface(field) || (isVisible(field) && !isHiddenField(field));
  const isUsable = (field) => within(field, el) && (takesText(field) || isFrame(field)) && isShown(field);
  const inner = queryRoots('input, textarea, [contenteditable], [role=textbox], iframe').filter(isUsable);
  const outermost = inner.filter((field) => !field.parentElement?.isContentEditable);
  return outermost.length === 1 ? outermost[0] : el;
}

// The hidden field, kept elsewhere on the page, that takes the keys for a surface: the one that a click on the surface
// has put the focus in or, if the surface has a text cursor, the only one.
function remoteField(surface) {
  const remote = queryRoots('textarea, input').filter((field) => isHiddenField(field) && !editorSurface(field) && !field.value && !isFormTwin(field));
  if (surface.matches(':hover') && remote.includes(focusedElement())) return focusedElement();
  return remote.length === 1 && !remote[0].name && sightOf(surface).style?.cursor === 'text' ? remote[0] : null;
}

// Identifies the field for an element. See Remote and Keyed in ../ref.go.
function typingTarget(handle) {
  const el = elementOf(handle);
  const field = fieldFor(el);
  const remote = !takesText(field) && !isFrame(field) && !closest(field, isWidget) && !el.matches('html, body') ? remoteField(field) : null;
  if (remote) return { ...identify(handleFor(remote)), remote: true };
  return { ...identify(field === fieldOf(el) ? handle : handleFor(field)), keyed: isKeyedSurface(field) };
}

// What the page did while text was entered.
let entry = null;

function watchEntry(field) {
  entry?.stop.abort();
  const watched = (entry = { field, before: field.value, focus: field, keys: [], inserts: [], redrawn: false, stop: new AbortController() });
  const { signal } = watched.stop;
  for (const type of ['keydown', 'keypress']) addEventListener(type, (event) => event.key?.length === 1 && !event.ctrlKey && watched.keys.push(event), { capture: true, signal });
  addEventListener('beforeinput', (event) => watched.inserts.push(event), { capture: true, signal });
  const observer = new MutationObserver(() => (watched.redrawn = true));
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  signal.addEventListener('abort', () => observer.disconnect());
}

// The kinds are those of fieldKind in ../typing.go.
function kindOfField(el) {
  if (el.closest(TERMINALS) && isHiddenField(el)) return 'terminal';
  if (el.editContext || codeEditorOf(el) || (isHiddenField(el) && !(el.localName === 'input' && el.value))) return 'editor';
  if (hasOwnValue(el)) return 'plain';
  if (el.isContentEditable) return 'rich';
  return takesKeys(el) ? 'keyed' : 'terminal';
}

// Gives a field the focus and selects its text, or puts the caret at the end. An editor keeps its own selection, which
// the host sets with keys.
function beginTyping(handle, text, append) {
  let el = fieldOf(elementOf(handle));
  if (!takesText(el) && !isKeyedSurface(el)) throw new Refusal('not_editable');
  if (isInput(el, 'number') && text && !isNumber(text)) throw new Refusal('bad_value', 'a number');
  const host = el.isContentEditable ? (closest(el, isEditingHost) ?? el) : el;
  host.focus({ preventScroll: true });
  const focused = focusedElement();
  if (!within(focused, host)) throw new Refusal('unfocused', sketch(focused));
  if (!el.isContentEditable) el = focused;
  if (el.readOnly || el.getAttribute('aria-readonly') === 'true') throw new Refusal('readonly');
  forgetSights();
  const kind = kindOfField(el);
  if (kind === 'plain') el.select();
  if (kind === 'plain' && append) getSelection().modify('move', 'forward', 'documentboundary');
  if (kind === 'rich' || kind === 'keyed') getSelection().selectAllChildren(el);
  if (append && (kind === 'rich' || kind === 'keyed')) caretToEnd(el);
  watchEntry(el);
  if (!append) agentTexts.set(el, text);
  const boxed = el.maxLength > 0 && el.maxLength <= BOX_CHARS && text.length > el.maxLength && inputsFrom(el)[1]?.maxLength > 0;
  return { kind, length: lengthOf(el), whole: el === host || kind === 'editor', boxed, apple: navigator.platform.startsWith('Mac') };
}

function caretToEnd(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  let last = null;
  while (walker.nextNode()) if (walker.currentNode.data.trim()) last = walker.currentNode;
  getSelection().collapse(last ?? el, last ? last.length : 0);
}

const lengthOf = (el) => (editorValue(el)?.text ?? (hasOwnValue(el) ? el.value : el.textContent.trim())).length;

// What became of the last key; see keyFate in ../entry.go. If it was a shortcut that took the focus away, the focus is
// put back.
function keyFate() {
  const { field, before, keys } = entry;
  entry.before = field.value;
  if (within(focusedElement(), field) || !field.isConnected || entry.left) return keys.some((event) => event.defaultPrevented) ? 'taken' : '';
  // A field that has changed is full, and passes the focus on.
  if ((entry.left = field.value !== before)) return '';
  field.focus({ preventScroll: true });
  entry.keys = [];
  return 'strayed';
}

// Puts many lines in a textarea as one piece, where the keyboard's way makes an edit of each. Reports whether it could.
const insertLines = (text) => document.execCommand('insertHTML', false, escapeText(text));

// In a row of boxes, waits for the page to move the focus on, and selects what the next box holds.
async function nextBox() {
  await nextFrame();
  const box = focusedElement();
  if (box !== entry.focus && hasOwnValue(box)) (entry.focus = box).select();
}

// Pastes into an editor, which then neither indents nor closes brackets. Reports whether the editor took the text.
async function pasteInEditor(text, asParagraphs) {
  const before = lengthOf(entry.field);
  // As plain text, blank lines and indents are lost in some rich-text editors.
  const paragraph = (line) => `<p style="white-space:pre-wrap">${escapeText(line).replace(/(?<=^| ) /g, '&nbsp;') || '<br>'}</p>`;
  if (!offerPaste(text, asParagraphs ? text.split(/\r?\n/).map(paragraph).join('') : '')) return true;
  await nextFrame();
  forgetSights();
  return lengthOf(entry.field) !== before;
}

function inputsFrom(field) {
  const inputs = queryRoots('input').filter((input) => hasOwnValue(input) && isLaidOut(input));
  return inputs.slice(inputs.indexOf(field));
}

// The boxes from field on that hold the parts of text, if the page spread it over several.
function boxesFilled(field, text) {
  if (field.localName !== 'input' || !field.value || field.value.length > BOX_CHARS || field.value.length >= text.length) return [];
  const boxes = inputsFrom(field);
  const last = boxes.indexOf(focusedElement());
  const filled = [];
  let joined = '';
  for (const box of boxes) {
    joined += box.value;
    if (!box.value || (filled.length > last && !text.startsWith(joined))) break;
    filled.push(box);
  }
  return filled;
}

// What the field holds once text was entered. Without a value, it cannot be told. The outcomes are those of
// readTyped in ../typed.go.
async function endTyping(text) {
  const { field, keys, inserts, stop } = entry;
  const kind = kindOfField(field);
  const tail = squeeze(text).slice(-20);
  const echoed = () => squeeze(editorValue(field)?.text ?? '').includes(tail);
  // Masks and frameworks rewrite the value a moment after the edit.
  let frames = editorSurface(field) ? ECHO_FRAMES : 1;
  do {
    await nextFrame();
    forgetSights();
  } while (--frames > 0 && !echoed());
  stop.abort();
  const drawn = editorValue(field);
  if (kind === 'terminal') return drawn && echoed() ? { value: drawn.text.trimEnd().split('\n').at(-1), outcome: 'last_line' } : { outcome: 'unshown' };
  const boxes = boxesFilled(field, text);
  if (boxes.length > 1) return { value: boxes.some(isSecret) ? SECRET : boxes.map((box) => box.value).join(''), outcome: 'spread' };
  const value = valueOf(field);
  const handled = kind === 'editor' || entry.redrawn || [...keys, ...inserts].some((event) => event.defaultPrevented);
  const state = editorState(field);
  if (!value && text.trim() && handled) return { ...state, outcome: kind === 'editor' ? 'unshown' : 'emptied' };
  return { ...state, value, outcome: kind === 'plain' && keys.length <= 1 && text.length > 1 ? 'one_edit' : '' };
}
