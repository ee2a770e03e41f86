// Controls as component libraries build them: a custom element around a native control, roles that are in no attribute,
// and wrappers that listen on behalf of what they hold.

const SHELL_ELEMENTS = 150; // an element that holds more is a part of the page, not one control
const FIELD_TRIM = 100; // pixels of height that a field's label and help text may add to it
const EXPANDER_NAME = /expand|switcher|toggle|twist|chevron|caret|disclos/i;

const isCustom = (el) => el.localName.includes('-');

// Remembers an answer about an element for as long as its sight is remembered.
const onceFor = (compute) => {
  let [answers, valid] = [null, null];
  return (el) => {
    if (valid !== sights) [answers, valid] = [new Map(), sights];
    if (!answers.has(el)) answers.set(el, null).set(el, compute(el));
    return answers.get(el);
  };
};

// The role and states in an element's ElementInternals, by their attributes' names without hyphens. See ../internals.js.
const internalsOf = onceFor((el) => {
  let told = null;
  const hear = (event) => (told = event.detail);
  el.addEventListener('swarmtab-internals', hear);
  el.dispatchEvent(new Event('swarmtab-ask'));
  el.removeEventListener('swarmtab-internals', hear);
  try {
    return new Map(Object.entries(JSON.parse(told)).filter(([, value]) => typeof value === 'string').map(([key, value]) => [key.toLowerCase(), value]));
  } catch {
    return null; // it has none
  }
});

const ariaOf = (el, attribute) => el.getAttribute(attribute) ?? (isCustom(el) ? internalsOf(el)?.get(attribute.replace('-', '')) : null) ?? null;

// The labels of a root, by the element that each is for. HTML labels only some kinds, but pages label any custom element.
const labelsIn = onceFor((root) => {
  const onlyCustom = (label) => (label.childElementCount === 1 && isCustom(label.firstElementChild) ? label.firstElementChild : null);
  return Map.groupBy(root.querySelectorAll('label'), (label) => label.control ?? (label.htmlFor ? root.getElementById?.(label.htmlFor) : onlyCustom(label)));
});

const customLabels = (el) => (isCustom(el) && labelsIn(el.getRootNode()).get(el)) || [];

// The outermost controls in an element, and whether it shows words or pictures besides them and their labels. It is null
// for an element that is too large to be one control.
const contentsOf = onceFor((el) => {
  const contents = { widgets: [], showsMore: false };
  const waiting = childrenOf(el).map((node) => [node, false]);
  let elements = 0;
  for (const [node, labelling] of waiting) {
    if (isText(node)) contents.showsMore ||= !labelling && node.data.trim() !== '' && isLegible(node);
    if (!isElement(node)) continue;
    if (++elements > SHELL_ELEMENTS) return null;
    if (isWidget(node)) {
      if (isOffered(node)) contents.widgets.push(node);
    } else if (!sightOf(node).gone) {
      contents.showsMore ||= !labelling && /^(img|canvas|video|iframe)$/.test(node.localName);
      for (const child of childrenOf(node)) waiting.push([child, labelling || node.localName === 'label']);
    }
  }
  return contents;
});

const isTickBox = (el) => /^(checkbox|radio|switch)$/.test(roleOf(el));
const heightOf = (el) => boxesOf(el)[0]?.height ?? 0;

// The control that an element is only a shell for, or null: the field of a component with its label and buttons, or the
// one control that fills a component or a styled input's wrapper.
const coreOf = onceFor((el) => {
  if (el === document.body || isWidget(el) || sightOf(el).gone) return null;
  if (!el.shadowRoot && !el.querySelector('input[type=checkbox], input[type=radio], input[type=range]')) return null;
  const { widgets = [], showsMore } = contentsOf(el) ?? {};
  const own = widgets.filter((widget) => !el.contains(widget));
  const fields = own.filter((widget) => widget.localName === 'summary' || (VALUE_ROLES.has(roleOf(widget)) && roleOf(widget) !== 'listbox'));
  if (fields.length === 1 && fields[0].getRootNode() === el.shadowRoot) return fields[0];
  const [only] = widgets;
  if (widgets.length !== 1 || (!el.shadowRoot && only.localName !== 'input')) return null;
  const inner = labelsOf(only).filter((label) => within(label, el));
  if (showsMore && !(own.length && isTickBox(only) && inner.length)) return null; // a tick box may have help text
  return [only, ...inner].some((part) => heightOf(part) * 3 >= heightOf(el)) ? only : null;
});

// The name that a page gives to a component belongs to the control inside it.
function nameFromHost(el, textOf) {
  for (let host = el.getRootNode().host; host; host = host.getRootNode().host) {
    const name = textOf(referenced(host, 'aria-labelledby')) || ariaOf(host, 'aria-label') || textOf(customLabels(host));
    if (name) return coreOf(host) === el ? name : '';
  }
  return '';
}

// Reports whether an element holds controls, through shadow roots and slots.
function holdsWidget(el) {
  const waiting = childrenOf(el);
  while (waiting.length) {
    const node = waiting.pop();
    if (!isElement(node)) continue;
    if (isWidget(node)) return true;
    for (const child of childrenOf(node)) waiting.push(child);
  }
  return false;
}

// Reports whether a click on an element would only be one on the controls that it holds.
function isMereWrapper(el) {
  const { widgets = [], showsMore } = contentsOf(el) ?? {};
  if (widgets.some((widget) => roleOf(widget) === 'combobox') && heightOf(el) <= heightOf(widgets[0]) + FIELD_TRIM) return true;
  return widgets.length > 0 && !showsMore && (widgets.length > 1 || [widgets[0], ...labelsOf(widgets[0])].some((part) => heightOf(part) * 3 >= heightOf(el)));
}

const isRipple = (el) => !el.firstChild && !el.shadowRoot && getComputedStyle(el).pointerEvents === 'none';

const captionsIn = onceFor((root) => {
  const named = [...root.querySelectorAll('[aria-labelledby]')].filter((el) => isWidget(el) || roleOf(el) === 'radiogroup');
  return new Set(named.flatMap((el) => referenced(el, 'aria-labelledby')));
});

// A caption that passes its clicks to a control, as a label does.
const isCaption = (el) => referenced(el, 'for').length > 0 || (el.hasAttribute('id') && captionsIn(el.getRootNode()).has(el));

// The icon that opens a tree's item, where a click on the item itself may only select it.
function isExpander(el) {
  const named = (at) => EXPANDER_NAME.test(at.getAttribute('class'));
  if (!named(el) || named(parentOf(el))) return false;
  const item = closest(el, isWidget);
  return item !== null && roleOf(item) === 'treeitem' && expandedState(item, 'treeitem') !== undefined && !visibleText(el, NAME_LIMIT) && !holdsWidget(el);
}

// A component may draw its label inside its field.
const labelWithin = (field) => (field.getRootNode() instanceof ShadowRoot && !hasOwnValue(field) ? field.getAttribute('aria-label') : null);

// An option's value, which a component keeps on its host.
function optionValue(option) {
  const host = option.getRootNode().host;
  return option.getAttribute('data-value') ?? option.getAttribute('value') ?? (host && coreOf(host) === option ? host.getAttribute('value') : null);
}

// A component's field that stays transparent until it has the focus, while its label is drawn in its place.
function isRestingField(el) {
  const host = el.getRootNode().host;
  if (!host || !hasOwnValue(el) || !isLaidOut(el) || !isVisible(host)) return false;
  return heightOf(host) <= heightOf(el) + FIELD_TRIM && visibleText(host, NAME_LIMIT) !== '';
}

// The unseen input that carries a drawn control's value to its form.
const isFormTwin = (el) => el.getAttribute('aria-hidden') === 'true' && el.tabIndex < 0 && !isInput(el, 'file');

// A dialog that has the focus makes the rest of the page unusable by hiding it from screen readers.
function focusedDialog() {
  const dialog = closest(focusedElement(), (at) => DIALOG_ROLES.has(roleOf(at)));
  return dialog && isVisible(dialog) ? dialog : null;
}

const isBehind = (el, dialog) => dialog !== null && el.parentElement === document.body && el.getAttribute('aria-hidden') === 'true' && !within(dialog, el);

// true or false for something that opens, otherwise undefined.
function expandedState(el, role) {
  const said = ariaOf(el, 'aria-expanded');
  if (said !== null) return said === 'true';
  const branch = role === 'treeitem' ? el.querySelector('[role=treeitem]') : null;
  return branch ? isVisible(branch) : undefined;
}

// Gives a drawn slider the focus, and returns its value.
function beginSliding(handle) {
  const el = fieldOf(elementOf(handle));
  const value = parseFloat(ariaOf(el, 'aria-valuenow'));
  if (Number.isNaN(value)) throw new Refusal('not_editable');
  if (el.getAttribute('aria-readonly') === 'true') throw new Refusal('readonly');
  el.focus({ preventScroll: true });
  if (!within(focusedElement(), el)) throw new Refusal('unfocused', sketch(focusedElement()));
  return value;
}

// A slider's value after a key, which it may take a frame or two to show.
async function sliderValue(handle, before) {
  const read = () => {
    if (!peek(handle)?.isConnected) throw new Refusal('gone');
    forgetSights();
    return parseFloat(ariaOf(fieldOf(peek(handle)), 'aria-valuenow'));
  };
  for (let frames = 0; frames < 3 && read() === before; frames++) await nextFrame();
  return read();
}
