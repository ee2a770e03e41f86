// ARIA roles and accessible names, after HTML-AAM and the accessible name computation.

const NAME_LIMIT = 1000; // characters; the host masks secrets and then cuts further

const words = (list) => new Set(list.split(' '));
const WIDGET_ROLES = words(
  'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem',
);
const VALUE_ROLES = words('combobox listbox searchbox slider spinbutton textbox');
const DIALOG_ROLES = words('alertdialog dialog');
const DIALOGS = 'dialog, [role=dialog], [role=alertdialog]';
const INPUT_ROLES = {
  button: 'button', checkbox: 'checkbox', file: 'button', image: 'button', number: 'spinbutton',
  radio: 'radio', range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
};
const TAG_ROLES = new Map(Object.entries({
  button: 'button', dialog: 'dialog', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading',
  h6: 'heading', img: 'img', li: 'listitem', option: 'option', output: 'status', summary: 'button', td: 'cell',
  textarea: 'textbox', th: 'columnheader', tr: 'row',
}));

const isInput = (el, ...types) => el instanceof HTMLInputElement && types.includes(el.type);
const isEditingHost = (el) => el.hasAttribute('contenteditable') && el.isContentEditable && !el.parentElement?.isContentEditable;

function roleOf(el) {
  const explicit = ariaOf(el, 'role')?.trim().toLowerCase().split(/\s+/)[0];
  if (explicit && explicit !== 'none' && explicit !== 'presentation') return explicit;
  switch (el.localName) {
    case 'a':
    case 'area':
      return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : 'generic';
    case 'input':
      return el.list && el.type !== 'range' ? 'combobox' : (INPUT_ROLES[el.type] ?? 'textbox');
    case 'select':
      return el.multiple || el.size > 1 ? 'listbox' : 'combobox';
  }
  return isEditingHost(el) || el.editContext ? 'textbox' : (TAG_ROLES.get(el.localName) ?? 'generic');
}

function referenced(el, attribute) {
  // A script may set the elements themselves, also those of an outer root.
  if (attribute === 'aria-labelledby' && el.getAttribute(attribute) === '') return [...(el.ariaLabelledByElements ?? [])];
  const ids = el.getAttribute(attribute)?.trim().split(/\s+/) ?? [];
  return ids.map((id) => el.getRootNode().getElementById?.(id)).filter(Boolean);
}

const labelsOf = (el) => (el.labels instanceof NodeList ? [...el.labels] : customLabels(el));

function nameOf(el, role = roleOf(el)) {
  const from = (sources) => sources.map((source) => spokenText(source, el, sightOf(source).gone)).join(' ');
  const candidates = [
    () => from(referenced(el, 'aria-labelledby')),
    () => ariaOf(el, 'aria-label'),
    () => from(labelsOf(el)),
    () => nameFromHost(el, from),
    () => nativeName(el),
    () => (VALUE_ROLES.has(role) || DIALOG_ROLES.has(role) ? '' : contentText(el, el, false)),
    () => el.getAttribute('title'),
    () => el.getAttribute('placeholder') ?? el.getAttribute('aria-placeholder'),
  ];
  for (const candidate of candidates) {
    const name = squeeze(candidate() ?? '');
    if (name) return name.slice(0, NAME_LIMIT);
  }
  return '';
}

function nativeName(el) {
  if (isInput(el, 'submit', 'reset', 'button')) return el.value || { submit: 'Submit', reset: 'Reset' }[el.type];
  if (isInput(el, 'image')) return el.alt || el.title || 'Submit';
  if (el instanceof SVGElement) return el.querySelector(':scope > title')?.textContent;
  return el.getAttribute('alt');
}

// What a node adds to the name of owner. A label that is itself hidden counts in full.
function spokenText(node, owner, evenHidden) {
  if (isText(node)) return node.data;
  if (!isElement(node) || node.matches('script, style, input, select, textarea')) return '';
  if (node.localName === 'output' && roleOf(owner) === 'slider') return ''; // it shows the value
  const sight = sightOf(node);
  const hidden = sight.gone || sight.style.visibility !== 'visible' || node.getAttribute('aria-hidden') === 'true';
  if (hidden && !evenHidden) return '';
  if (/^(group|menu)$/.test(node.getAttribute('role')) && /^(tree|menu)item/.test(roleOf(owner))) return ''; // the items below it
  if (node.matches(DIALOGS) && roleOf(owner) === 'generic') return ''; // owner is its backdrop
  const given = node.getAttribute('aria-label') || nativeName(node);
  if (given) return ` ${given} `;
  const text = contentText(node, owner, evenHidden) || (node.getAttribute('title') ?? '');
  return isInline(node) ? text : ` ${text} `;
}

function contentText(el, owner, evenHidden) {
  let text = '';
  for (const child of childrenOf(el)) {
    if (text.length > 4 * NAME_LIMIT) break;
    if (child !== owner) text += spokenText(child, owner, evenHidden);
  }
  return text.trim() || sightOf(el).gone ? text : generatedText(el, '::before') + text + generatedText(el, '::after');
}

// Text from CSS `content`, without the private characters of icon fonts.
function generatedText(el, pseudo) {
  return /"([^"]*)"$/.exec(getComputedStyle(el, pseudo).content)?.[1].replace(/\p{Co}/gu, '') ?? '';
}

function isDisabled(el) {
  return closest(el, (at) => ariaOf(at, 'aria-disabled') === 'true' || (at.matches(':disabled') && at.localName !== 'fieldset')) !== null;
}

// true or false for something that can be ticked, otherwise undefined.
function checkedState(el) {
  if (isInput(el, 'checkbox', 'radio')) return el.checked;
  const state = ariaOf(el, 'aria-checked') ?? ariaOf(el, 'aria-pressed');
  if (state !== null) return state === 'true';
  return /checkbox|radio|switch/.test(roleOf(el)) ? false : undefined;
}

const isMixed = (el) => (isInput(el, 'checkbox') && el.indeterminate) || ariaOf(el, 'aria-checked') === 'mixed';

// What a field holds: a string, a list for several choices, or undefined for anything else.
function valueOf(el) {
  if (isSecret(el)) return fieldText(el) ? SECRET : '';
  const drawn = editorValue(el);
  if (drawn) return drawn.text;
  if (el instanceof HTMLSelectElement) return el.multiple ? [...el.selectedOptions].map((option) => option.value) : el.value;
  if (isInput(el, 'file')) return [...el.files].map((file) => file.name).join(', ');
  if (isInput(el, 'checkbox', 'radio', 'submit', 'reset', 'button', 'image')) return undefined;
  if (el instanceof HTMLInputElement && !el.value && el.getAttribute('role') === 'combobox') return oneOrAll(chosenBeside(el));
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el.isContentEditable) return editedText(el);
  const role = roleOf(el);
  if (!VALUE_ROLES.has(role) || role === 'listbox') return undefined;
  if (role === 'combobox' && labelWithin(el)) return oneOrAll(textsIn(el, el));
  return ariaOf(el, 'aria-valuetext') ?? ariaOf(el, 'aria-valuenow') ?? visibleText(el, NAME_LIMIT);
}

// An element's tag with its id or first class.
function tagOf(el) {
  const id = el.getAttribute('id');
  const firstClass = el.classList[0];
  return `<${el.localName}${id ? `#${id}` : firstClass ? `.${firstClass}` : ''}>`;
}

// Names an element for a message: its tag and its text.
function sketch(el) {
  const text = el.getAttribute('aria-label') || visibleText(el, NAME_LIMIT);
  return text ? `${tagOf(el)} "${text.slice(0, NAME_LIMIT)}"` : tagOf(el);
}

// An editor makes a block of each line, which innerText would set apart with blank ones.
function editedText(el) {
  if (showsOnlyPlaceholder(el)) return '';
  const nodes = [...el.childNodes].filter((node) => node instanceof Element || node.textContent.trim());
  const lines = nodes.length && nodes.every((node) => node.matches?.('p, div')) ? nodes : [el];
  return lines.map((line) => line.innerText.replace(/\u00a0/g, ' ').replace(/\ufeff/g, '').replace(/\n$/, '')).join('\n');
}
