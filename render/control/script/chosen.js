// What is chosen in a select that is built from other elements.

const BOX_DEPTH = 6; // ancestors among which the box that is drawn around a combobox's input is looked for
const OPTIONS = '[role=option], [role=menuitemradio], [role=menuitemcheckbox], [role=menuitem], [role=treeitem]';

const oneOrAll = (texts) => (texts.length > 1 ? texts : (texts[0] ?? ''));

function hasEdge(el) {
  const { style } = sightOf(el);
  return style !== undefined && (parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none');
}

// The ancestors of an input that hold no other field, nearest first.
function wrappersOf(input) {
  const wrappers = [];
  for (let at = parentOf(input); at && wrappers.length < BOX_DEPTH && !at.matches('body, form'); at = parentOf(at)) {
    if ([...at.querySelectorAll('input, select, textarea')].some((other) => other !== input && isVisible(other))) break;
    wrappers.push(at);
  }
  return wrappers;
}

// The element that looks like the field, when its input is drawn bare.
function boxOf(input) {
  if (hasEdge(input)) return undefined;
  return wrappersOf(input).find((at) => hasEdge(at) || childrenOf(at).some((child) => child.localName === 'fieldset'));
}

// The element that a person sees and points at in place of a field: an editor's surface, or the box of a combobox whose
// input is out of reach.
function faceOf(el) {
  const isAway = el.localName === 'input' && el.getAttribute('role') === 'combobox' && !sightOf(el).gone && (!isLaidOut(el) || el.getBoundingClientRect().height < TINY);
  return isAway ? (boxOf(el) ?? null) : editorSurface(el);
}

// A combobox that holds two lists shows its choices in the first.
function listsChoices(list) {
  const lists = list?.parentElement?.closest('[role=combobox], [aria-haspopup]')?.querySelectorAll('[role=listbox]');
  return lists?.length === 2 && lists[0] === list;
}

// The separate texts in a box, without its label, placeholder, buttons and open list.
// counts may refuse a text node.
function textsIn(box, field, counts = () => true) {
  const hints = [...labelsOf(field), ...referenced(field, 'aria-describedby').filter((hint) => !hint.matches('ul, [role=textbox]'))];
  const isAside = (el) => hints.includes(el) || /placeholder/i.test(el.getAttribute('class'))
    || (el.matches(`label, legend, select, textarea, kbd, [role=listbox], ${OPTIONS}, ${NOTICES}`) && !listsChoices(el.closest('[role=listbox]')))
    || el.localName === 'button';
  const texts = [''];
  for (const pending = childrenOf(box).reverse(); pending.length; ) {
    const node = pending.pop();
    if (node === null) texts.push('');
    else if (isText(node)) texts[texts.length - 1] += !node.data.trim() || (isLegible(node) && counts(node)) ? node.data : '';
    else if (isElement(node) && !sightOf(node).gone && !isAside(node)) {
      const apart = !isInline(node) || node.matches('a, [role]') || parentOf(node) === box;
      if (apart) {
        texts.push('');
        pending.push(null); // marks the element's end
      }
      for (const child of childrenOf(node).reverse()) pending.push(child);
    }
  }
  return texts.map(squeeze).filter((text) => /[\p{L}\p{N}]/u.test(text) && text !== labelWithin(field));
}

// The choices that a combobox shows beside its empty input. Other words may share the box, so a text counts only if the
// input gives way to it, or if it is marked as an item or can be removed.
function chosenBeside(input) {
  const box = boxOf(input);
  if (!box) return [];
  const givesWay = isSpeck(input) || !isVisible(input);
  const isItem = (el) => el.matches('[data-value], [title]') || (el.querySelector('button, [role=button], svg') && el.compareDocumentPosition(input) & Node.DOCUMENT_POSITION_FOLLOWING);
  return textsIn(box, input, (node) => givesWay || !closest(parentOf(node), (at) => at.contains(input) || isItem(at))?.contains(input));
}

const isPlainList = (widget) => roleOf(widget) === 'listbox' && !widget.hasAttribute('aria-haspopup');
const selectedIn = (list) => [...list.querySelectorAll(OPTIONS)].filter((option) => option.ariaSelected === 'true' || option.ariaChecked === 'true');

// The texts of what a widget shows as chosen. clicked holds the options that were just chosen, by which their place is
// known in a widget that has no box.
function chosenIn(widget, clicked = []) {
  if (isPlainList(widget)) return selectedIn(widget).map((option) => nameOf(option));
  if (!hasOwnValue(widget)) {
    // Its label may be drawn inside it.
    const name = nameOf(widget);
    return textsIn(widget, widget).filter((text, _, all) => text !== name || all.length === 1 || clicked.includes(text));
  }
  const beside = chosenBeside(widget);
  if (widget.value) return beside.some((text) => clicked.includes(text)) ? beside : [widget.value];
  if (beside.length) return beside;
  const isClicked = (text) => clicked.some((label) => text.includes(label));
  return wrappersOf(widget).map((wrapper) => textsIn(wrapper, widget).filter(isClicked)).find((texts) => texts.length) ?? [];
}
