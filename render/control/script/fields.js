// What fields hold, for a read of the page's text. The attributes are described in ../read.go.

const FIELD_ATTRIBUTES = ['data-swarmtab-value', 'data-swarmtab-label', 'data-swarmtab-part'];

// What a field shows that its markup does not, or undefined.
function shownValue(el) {
  // In HTML the lines and indents of such an editor would run together.
  const keepsSpaces = () => isEditingHost(el) && /^pre|break-spaces/.test(sightOf(el).style?.whiteSpace) && !el.querySelector(':not(div, span, br)');
  if (!el.matches('input, textarea, select') && !el.editContext && !keepsSpaces()) return undefined;
  if (!isVisible(el) || !hasInk(el, sightOf(el).style)) return undefined;
  if (isSecret(el)) return valueOf(el);
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  if (el.isContentEditable) return showsOnlyLegibleText(el) ? valueOf(el) : undefined;
  return el.editContext || el.value ? valueOf(el) : undefined;
}

function showsOnlyLegibleText(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (walker.currentNode.data.trim() && !isLegible(walker.currentNode)) return false;
  return true;
}

// Gives a function that adds a field's value to its attributes. An editor's value goes on its surface. editorTexts
// holds the whole texts of code editors, by handle.
function valueMarker(roots, editorTexts) {
  const [VALUE, LABEL, PART] = FIELD_ATTRIBUTES;
  const editors = editorsIn(roots);
  const told = new Map(Object.entries(editorTexts).map(([handle, text]) => [peek(Number(handle)), text]));
  return (el, attributes) => {
    for (const name of FIELD_ATTRIBUTES) attributes.delete(name); // a page cannot pass hidden text off as a value
    const field = editors.get(el) ?? el;
    const drawn = editors.has(el) && !told.has(el) ? editorValue(field) : undefined;
    let value = told.get(el) ?? drawn?.text ?? (field === el ? shownValue(el) : field.isContentEditable && valueOf(field));
    if (value && isSecret(field)) value = SECRET;
    if (!value) return;
    attributes.set(VALUE, value);
    if (!told.has(el) && (drawn?.partial || el.querySelector('.cm-gap'))) attributes.set(PART, '');
    const labels = [...labelsOf(field), ...referenced(field, 'aria-labelledby')];
    if (!labels.some((label) => isVisible(label) && (field === el || !within(label, el)))) attributes.set(LABEL, nameOf(field));
  };
}
