// Typing: finding the field that is meant, readying it for the keyboard, and telling what came of the text.

const BOX_CHARS = 4; // a field that holds no more may be one of a row of boxes for a code
const ECHO_FRAMES = 12; // frames that an editor may take to draw what was typed

const takesKeys = (el) => !isNativeControl(el) && /textbox|searchbox|spinbutton/.test(roleOf(el));
const takesText = (el) => isTextField(el) || takesKeys(el) || el.shadowRoot?.delegatesFocus === true;

// The field that takes the text which is meant for el: el itself, the field of the editor that el is part of, or the
// only field or frame inside it.
function fieldFor(el) {
  el = fieldOf(el);
  if (takesText(el) || isFrame(el) || (isWidget(el) && roleOf(el) !== 'combobox') || el.matches('html, body')) return el;
  const editors = editorsIn();
  const surface = closest(el, (at) => editors.has(at));
  if (surface) return editors.get(surface);
  const isUsable = (field) => within(field, el) && (takesText(field) || isFrame(field)) && (isVisible(field) || editorSurface(field));
  const inner = queryRoots('input, textarea, [contenteditable], [role=textbox], iframe').filter(isUsable);
  const outermost = inner.filter((field) => !field.parentElement?.isContentEditable);
  return outermost.length === 1 ? outermost[0] : el;
}

// Identifies the field for an element. If there is none, mayLead says whether a click on it may put the focus in one.
function typingTarget(handle) {
  const el = elementOf(handle);
  const field = fieldFor(el);
  const mayLead = !takesText(field) && !closest(fieldOf(el), isWidget) && !el.matches('html, body') && sightOf(el).style?.cursor !== 'pointer';
  return { ...identify(field === fieldOf(el) ? handle : handleFor(field)), typable: takesText(field), mayLead };
}

// What the page did while text was entered.
let entry = null;

function watchEntry(field) {
  entry?.stop.abort();
  const watched = (entry = { field, before: field.value, focus: field, keys: [], redrawn: false, stop: new AbortController() });
  const { signal } = watched.stop;
  for (const type of ['keydown', 'keypress']) addEventListener(type, (event) => event.key?.length === 1 && !event.ctrlKey && watched.keys.push(event), { capture: true, signal });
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
// the host sets with keys. listens admits an element that is no field, but has a key listener.
function beginTyping(handle, text, append, listens) {
  let el = fieldOf(elementOf(handle));
  if (!takesText(el) && !listens) throw new Refusal('not_editable');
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
  const boxed = el.maxLength > 0 && el.maxLength <= BOX_CHARS && text.length > el.maxLength;
  return { kind, length: lengthOf(el), whole: el === host || kind === 'editor', boxed, apple: navigator.platform.startsWith('Mac') };
}

function caretToEnd(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  let last = null;
  while (walker.nextNode()) if (walker.currentNode.data.trim()) last = walker.currentNode;
  getSelection().collapse(last ?? el, last ? last.length : 0);
}

const lengthOf = (el) => (editorValue(el)?.text ?? (hasOwnValue(el) ? el.value : el.textContent.trim())).length;

// Reports whether the page has handled a character's key itself. If the key was a shortcut that took the focus away,
// the focus is put back.
function keysTaken() {
  const { field, before } = entry;
  if (!within(focusedElement(), field) && field.isConnected && field.value === before) {
    field.focus({ preventScroll: true });
    entry.keys = [];
  }
  return entry.keys.some((event) => event.defaultPrevented);
}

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

// The boxes from field on that hold the parts of text, if the page spread it over several.
function boxesFilled(field, text) {
  if (field.localName !== 'input' || !field.value || field.value.length > BOX_CHARS || field.value.length >= text.length) return [];
  const inputs = queryRoots('input').filter((input) => hasOwnValue(input) && isLaidOut(input));
  const boxes = inputs.slice(inputs.indexOf(field));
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
  const { field, keys, stop } = entry;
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
  const handled = kind === 'editor' || entry.redrawn || keys.some((event) => event.defaultPrevented);
  const state = editorState(field);
  if (!value && text.trim() && handled) return { ...state, outcome: kind === 'editor' ? 'unshown' : 'emptied' };
  return { ...state, value };
}
