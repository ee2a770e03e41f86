// Editors that draw their text themselves and take keys through a field that cannot be seen, or through an EditContext.
// The field is the control. Its surface is the element that shows the text.

const SURFACE_DEPTH = 5; // ancestors among which a field's surface is looked for
const SPECK = 8; // pixels: a box narrower or lower than this shows no character
// Editors whose whole text ../editor_text.js can ask for.
const CODE_EDITORS = '.CodeMirror, .cm-editor, .ace_editor, .monaco-editor';
// A terminal passes every chord on to its program, so nothing in it can be selected or erased.
const TERMINALS = '.xterm';

function isSpeck(el) {
  const { width, height } = el.getBoundingClientRect();
  return width < SPECK || height < SPECK;
}

// Reports whether el takes keys for text that is drawn elsewhere.
function isHiddenField(el) {
  if (el.localName !== 'textarea' && !isInput(el, 'text') && !el.editContext) return false;
  const { gone, style } = sightOf(el);
  if (gone || style.visibility !== 'visible' || isSecret(el) || roleOf(el) === 'combobox') return false;
  // A transparent field of full size may well hold its own text.
  const isOverlay = () => !isSpeck(el) && isLaidOut(el) && !el.closest(`${CODE_EDITORS}, ${TERMINALS}`);
  const holdsText = () => isRestingField(el) || (!sightOf(parentOf(el)).veiled && (el.value || el.hasAttribute('name')));
  if (!isVisible(el) && isOverlay() && holdsText()) return false;
  if (el.localName === 'textarea' && !el.value && !el.placeholder && !el.name && !hasInk(el, style)) return true;
  // An input that grows with its text starts as a speck.
  return !isVisible(el) || (el.localName !== 'input' && (isSpeck(el) || style.zIndex < 0));
}

// The element that shows the text of an editor's field, or null for any other element.
function editorSurface(el) {
  if (!isHiddenField(el)) return el.editContext ? el : null;
  // A field with a name is sent with its form: it keeps its own value, or is a trap for robots.
  if (el.getAttribute('aria-hidden') === 'true' || (el.hasAttribute('name') && !isLaidOut(el))) return null;
  let surface = parentOf(el);
  for (let depth = 0; surface && (isSpeck(surface) || !isVisible(surface)); depth++) surface = depth < SURFACE_DEPTH ? parentOf(surface) : null;
  if (!surface || surface.matches('html, body, form')) return surfaceBeside(el);
  const known = surface.closest(`${CODE_EDITORS}, ${TERMINALS}`);
  if (known) return known.querySelector('textarea, [role=textbox]') === el ? known : null;
  const others = [...surface.querySelectorAll('input, select, textarea, h1, h2')];
  return others.some((other) => other !== el && isVisible(other)) ? surfaceBeside(el) : surface;
}

// The surface of a field that shares no box with it: a neighbour that looks like a place for text.
function surfaceBeside(field) {
  const item = parentOf(field)?.childElementCount === 1 && isSpeck(parentOf(field)) ? parentOf(field) : field;
  const showsText = (el) => el && isVisible(el) && !isWidget(el) && !holdsWidget(el) && (sightOf(el).style.cursor === 'text' || /^pre/.test(sightOf(el).style.whiteSpace));
  return field.value || field.name ? null : ([item.nextElementSibling, item.previousElementSibling].find(showsText) ?? null);
}

// Maps the surfaces of a document's editors to their fields.
function editorsIn(roots) {
  const pairs = queryRoots('textarea, input, [role=textbox]', roots).map((field) => [editorSurface(field) ?? codeEditorOf(field), field]);
  return new Map(pairs.filter(([surface, field]) => surface && surface !== field));
}

// The pieces of text on a surface, in rows from the top, and how far its elements reach up and down.
function drawnRows(surface) {
  const pieces = [];
  const reach = { top: Infinity, bottom: -Infinity };
  for (const pending = [surface]; pending.length; ) {
    const node = pending.pop();
    if (isText(node)) {
      const boxes = isLegible(node) ? [...rangeOver(node).getClientRects()] : [];
      if (boxes.length) pieces.push({ text: node.data, first: boxes[0], last: boxes.at(-1), parent: parentOf(node) });
    } else if (isElement(node) && !sightOf(node).gone && !node.matches('textarea, button, label, [role=listbox]') && !isHiddenField(node)) {
      const box = node.getBoundingClientRect();
      if (box.height) Object.assign(reach, { top: Math.min(reach.top, box.top), bottom: Math.max(reach.bottom, box.bottom) });
      for (const child of childrenOf(node).reverse()) pending.push(child);
    }
  }
  // Editors place their lines by position, in any order.
  const rows = [];
  for (const piece of pieces.sort((a, b) => a.first.top - b.first.top)) {
    const row = rows.at(-1);
    if (row && piece.first.top < row.at(-1).last.bottom - piece.first.height / 2) row.push(piece);
    else rows.push([piece]);
  }
  for (const row of rows) row.sort((a, b) => (Math.abs(a.first.top - b.first.top) < a.first.height / 2 ? a.first.left - b.first.left : 0));
  return { rows, reach };
}

// Takes the line numbers out of rows, and the blank that draws a caret.
function dropTrim(rows) {
  const isLineNumber = (piece) => /^\d+$/.test(piece.text) && closest(piece.parent, (at) => /gutter|line-?num/i.test(at.getAttribute('class')));
  const isCaret = (piece) => !piece.text.trim() && /cursor|caret/i.test(piece.parent.getAttribute('class'));
  return rows.map((row) => row.filter((piece) => !isLineNumber(piece) && !isCaret(piece)));
}

// The text on a surface. partial says that the editor has more lines than it draws.
function drawnText(surface) {
  const { rows, reach } = drawnRows(surface);
  if (!rows.length) return { text: '', partial: false };
  const lines = dropTrim(rows).map((row) => row.map((piece) => piece.text).join('').replace(/\u00a0/g, ' ').replace(/\u200b/g, ''));
  const frame = surface.getBoundingClientRect();
  const { top, height } = rows[0][0].first;
  const { bottom } = rows.at(-1).at(-1).last;
  const below = bottom > frame.bottom - height && reach.bottom > bottom + 2 * height;
  const above = top < frame.top + height && reach.top < top - 2 * height;
  return { text: lines.join('\n').replace(/\n+$/, ''), partial: above || below };
}

// What an editor's field stands for, or undefined if el is no such field or holds its own text.
function editorValue(el) {
  const surface = editorSurface(el);
  if (!surface || (el.localName === 'input' && el.value)) return undefined;
  const drawn = drawnText(surface);
  return drawn.text || !el.editContext || surface !== el ? drawn : { text: el.editContext.text, partial: false };
}

// The code editor whose own field el is. Its search box is not one.
function codeEditorOf(el) {
  const editor = el.closest(CODE_EDITORS);
  return editor && (el.isContentEditable || editorSurface(el) === editor) ? editor : null;
}

const codeEditors = () => queryRoots(CODE_EDITORS).filter(isVisible).map((editor) => handleFor(editor));

// An editor may name itself by the place of its caret, or by a placeholder that it has only while it is empty.
function renamesItself(el, label) {
  if (codeEditorOf(el)) return true;
  return isEditingHost(el) && (label === labelFor('textbox', '') ? el.hasAttribute('aria-placeholder') : nameOf(el) === '');
}

// Reports whether a rich-text editor shows nothing but a placeholder, which can be neither edited nor pointed at.
function showsOnlyPlaceholder(el) {
  const placeholder = el.querySelector('[contenteditable=false]');
  return placeholder !== null && getComputedStyle(placeholder).pointerEvents === 'none' && squeeze(placeholder.textContent) === squeeze(el.textContent);
}

// For an editor's field: the handle of its code editor, and whether its value is only a part of its text.
function editorState(field) {
  const editor = codeEditorOf(field);
  return { editor: editor && handleFor(editor), partial: editorValue(field)?.partial || Boolean(editor?.querySelector('.cm-gap')) };
}
