// Fields: focusing and selecting for the keyboard, and setting those that no keyboard fills reliably.

const TYPED_INPUTS = ['text', 'search', 'email', 'url', 'tel', 'password', 'number'];
const PICKER_FORMATS = {
  color: '#rrggbb', date: 'YYYY-MM-DD', 'datetime-local': 'YYYY-MM-DDTHH:MM', month: 'YYYY-MM',
  range: 'a number', time: 'HH:MM', week: 'YYYY-Www',
};

const hasOwnValue = (el) => isInput(el, ...TYPED_INPUTS) || el instanceof HTMLTextAreaElement;
const isTextField = (el) => hasOwnValue(el) || el.isContentEditable;
const isNumber = (text) => text.trim() !== '' && Number.isFinite(Number(text));

function announce(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

// Gives a field the focus and selects its text, or puts the caret at the end. Returns its length.
function beginTyping(handle, text, append) {
  let el = fieldOf(elementOf(handle));
  const takesKeys = !isNativeControl(el) && /textbox|searchbox|spinbutton/.test(roleOf(el));
  if (!isTextField(el) && !takesKeys && !el.shadowRoot?.delegatesFocus) throw new Refusal('not_editable');
  if (isInput(el, 'number') && text && !isNumber(text)) throw new Refusal('bad_value', 'a number');
  const host = el.isContentEditable ? (closest(el, isEditingHost) ?? el) : el;
  host.focus({ preventScroll: true });
  const focused = focusedElement();
  if (!within(focused, host)) throw new Refusal('unfocused', sketch(focused));
  if (!el.isContentEditable) el = focused;
  if (el.readOnly || el.getAttribute('aria-readonly') === 'true') throw new Refusal('readonly');
  if (hasOwnValue(el)) el.select();
  else getSelection().selectAllChildren(el);
  if (append && hasOwnValue(el)) getSelection().modify('move', 'forward', 'documentboundary');
  if (append && !hasOwnValue(el)) caretToEnd(el);
  return { length: lengthOf(el), rich: !hasOwnValue(el), whole: el === host };
}

function caretToEnd(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  let last = null;
  while (walker.nextNode()) if (walker.currentNode.data.trim()) last = walker.currentNode;
  getSelection().collapse(last ?? el, last ? last.length : 0);
}

const lengthOf = (el) => (hasOwnValue(el) ? el.value : el.textContent.trim()).length;

// Sets a date, time, colour or range input as its picker would.
function pick(handle, text) {
  const el = fieldOf(elementOf(handle));
  if (el.readOnly) throw new Refusal('readonly');
  const value = text.trim();
  const trial = el.cloneNode();
  trial.value = value;
  const accepted = { color: /^#[0-9a-f]{6}$/i.test(value), range: isNumber(value) }[el.type] ?? (trial.value !== '' || value === '');
  if (!accepted) throw new Refusal('bad_value', PICKER_FORMATS[el.type]);
  el.focus({ preventScroll: true });
  el.value = value;
  announce(el);
}

// Finds an option by value, then by visible text, then by that text in any letter case.
function findOption(options, wanted, valueOfOption, textOfOption) {
  const text = squeeze(wanted);
  const tests = [
    (option) => valueOfOption(option) === wanted,
    (option) => squeeze(textOfOption(option)) === text,
    (option) => squeeze(textOfOption(option)).toLowerCase() === text.toLowerCase(),
  ];
  for (const test of tests) {
    const matches = options.filter(test);
    const option = matches.find((match) => !isDisabled(match)) ?? matches[0];
    if (option && isDisabled(option)) throw new Refusal('option_disabled', wanted);
    if (option) return option;
  }
  const offered = options.slice(0, OPTIONS_LISTED).map((option) => JSON.stringify(squeeze(textOfOption(option))));
  throw new Refusal('no_option', `${JSON.stringify(wanted)}; it offers ${offered.join(', ') || 'none'}`);
}

function choose(handle, wanted) {
  const select = fieldOf(elementOf(handle));
  if (wanted.length !== 1 && !select.multiple) throw new Refusal('single_choice');
  const options = [...select.options];
  const chosen = wanted.map((one) => findOption(options, one, (option) => option.value, (option) => option.label));
  select.focus({ preventScroll: true });
  select.selectedIndex = -1;
  for (const option of chosen) option.selected = true;
  announce(select);
}

// The visible options of a select that is built from other elements.
function shownOptions(el) {
  const lists = [el, ...referenced(el, 'aria-controls'), ...referenced(el, 'aria-owns')];
  const all = queryRoots('[role=option], [role=menuitemradio], [role=menuitem]').filter(isVisible);
  const own = all.filter((option) => lists.some((list) => within(option, list)));
  return own.length || lists.length > 1 || el.getAttribute('aria-expanded') === 'false' ? own : all;
}

function isOpenList(handle) {
  const el = elementOf(handle);
  const options = shownOptions(el);
  return el.getAttribute('aria-expanded') === 'true' || options.some((option) => within(option, el));
}

function customOption(handle, wanted) {
  const valueOfOption = (option) => option.getAttribute('data-value') ?? option.getAttribute('value');
  return identify(handleFor(findOption(shownOptions(peek(handle)), wanted, valueOfOption, nameOf)));
}

function selectedText() {
  const el = focusedElement();
  return el && isSecret(el) ? '' : getSelection().toString();
}

// Dispatches text to the page as a paste event. Returns false if the page handled the paste itself.
function offerPaste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return focusedElement().dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
}
