// Fields: setting those that no keyboard fills reliably, and the clipboard.

const OFFER_CHARS = 200; // of options named in a refusal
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
function matchOption(options, wanted, valueOfOption, textsOfOption) {
  const plain = (text) => squeeze(text).normalize();
  const text = plain(wanted);
  const tests = [
    (option) => valueOfOption(option) === wanted,
    (option) => textsOfOption(option).some((own) => plain(own) === text),
    (option) => textsOfOption(option).some((own) => plain(own).toLowerCase() === text.toLowerCase()),
  ];
  const isOff = (option) => isDisabled(option) || sightOf(option).style?.cursor === 'not-allowed';
  for (const test of tests) {
    const matches = options.filter(test);
    const option = matches.find((match) => !isOff(match));
    if (matches.length && !option) throw new Refusal('option_disabled', wanted);
    if (option) return option;
  }
}

// Names some of the options, and says how many there are besides.
function listOptions(texts) {
  const named = [];
  for (let room = OFFER_CHARS; named.length < texts.length && room > 0; room -= named.at(-1).length + 2) {
    named.push(JSON.stringify(squeeze(texts[named.length])));
  }
  const more = texts.length - named.length;
  return (more ? `${texts.length}, such as ` : '') + (named.join(', ') || 'none');
}

function findOption(options, wanted) {
  const option = matchOption(options, wanted, ({ value }) => value, ({ label }) => [label]);
  if (option) return option;
  throw new Refusal('no_option', `${JSON.stringify(wanted)}; it offers ${listOptions(options.map(({ label, value }) => label || value))}`);
}

// The value of the option of an input's datalist that is wanted.
function suggestion(handle, wanted) {
  return findOption([...(peek(handle).list?.options ?? [])], wanted).value;
}

function choose(handle, wanted) {
  const select = fieldOf(elementOf(handle));
  if (wanted.length !== 1 && !select.multiple) throw new Refusal('single_choice');
  const options = [...select.options];
  const chosen = wanted.map((one) => findOption(options, one));
  select.focus({ preventScroll: true });
  select.selectedIndex = -1;
  for (const option of chosen) option.selected = true;
  announce(select);
}

function selectedText() {
  const el = focusedElement();
  return el && isSecret(el) ? '' : getSelection().toString();
}

// Dispatches text to the page as a paste event. Returns false if the page handled the paste itself.
function offerPaste(text, html) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  if (html) clipboardData.setData('text/html', html);
  return focusedElement().dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
}
