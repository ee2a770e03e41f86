// Finding an option in a select that is built from other elements. Its options may come only when it is opened, searched
// or scrolled.

const POPUP_DEPTH = 3; // ancestors of a list among which its popup, search field and scroller are looked for
const LIST_WIDGETS = '[role=combobox], [role=listbox], [aria-haspopup=listbox], [aria-haspopup=menu], [aria-haspopup=true], input[aria-autocomplete], input[list], select';

// The choice that is being made.
let choice = null;

const widgetsIn = (root) => [root, ...root.querySelectorAll(LIST_WIDGETS)].filter((el) => el.matches(LIST_WIDGETS));
const widgetAround = (el) => closest(parentOf(el), (at) => at.matches('[role=combobox], [role=listbox][aria-haspopup]'));
const isBuiltWidget = (el) => el.localName !== 'select' && isLaidOut(faceOf(el) ?? el);

// The widget that is drawn in place of a hidden select, or else the select.
function widgetForSelect(select, wanted) {
  if (widgetAround(select)) return widgetAround(select);
  // Only the select itself can drop a choice.
  const dropsSome = select.multiple && [...select.selectedOptions].some(({ value, label }) => !wanted.includes(value) && !wanted.includes(label));
  if (isVisible(select) || (isLaidOut(select) && (dropsSome || !isSpeck(select)))) return select;
  const next = select.nextElementSibling;
  const follows = next && !next.matches('select') && !next.querySelector('select');
  return (follows ? widgetsIn(next).find(isBuiltWidget) : null) ?? select;
}

// The widget that does the choosing for el: el itself, the one around it, or the only one inside it.
function widgetFor(el, wanted) {
  if (el.localName === 'select') return widgetForSelect(el, wanted);
  if (el.matches(LIST_WIDGETS) && !el.matches('input:not([role=combobox], [list])') && !listsChoices(el)) return el;
  if (widgetAround(el)) return widgetAround(el);
  if (isWidget(el)) return el.matches(LIST_WIDGETS) ? el : null;
  const inner = widgetsIn(el).filter((other) => isBuiltWidget(other) || isVisible(other));
  const outermost = inner.filter((other) => !widgetAround(other));
  return [outermost.filter((other) => !isPlainList(other)), outermost].find((found) => found.length === 1)?.[0] ?? null;
}

// Starts a choice, and identifies the widget. labels are the texts of the wanted options, if a hidden select knows them.
function beginChoosing(handle, wanted) {
  const el = fieldOf(elementOf(handle));
  const widget = widgetFor(el, wanted);
  if (!widget) throw new Refusal('not_a_list');
  if (widget.localName === 'select') return { widget: identify(widget === el ? handle : handleFor(widget)) };
  requireOperable(el);
  requireOperable(widget);
  const labelOf = (one) => (el.localName === 'select' && [...el.options].find((option) => option.value === one)?.label) || one;
  if (el.localName === 'select' && !el.multiple && wanted.length !== 1) throw new Refusal('single_choice');
  const strangers = widget.ariaExpanded === 'true' ? [] : queryRoots(OPTIONS).filter((option) => isVisible(option) && !within(option, widget));
  choice = { widget, focus: focusedElement(), labels: new Map(), strangers: new Set(strangers), clicked: [], seen: new Set(), several: wanted.length > 1 };
  const inner = [...widget.querySelectorAll('input, textarea')].find((field) => hasOwnValue(field) && isVisible(field));
  return {
    widget: identify(widget === el ? handle : handleFor(widget)),
    opener: handleFor(inner ?? widget),
    box: handleFor((widget.localName === 'input' && boxOf(widget)) || widget),
    labels: wanted.map(labelOf),
    suggests: widget.list instanceof HTMLDataListElement,
  };
}

function ownLists() {
  const parts = [choice.widget, ...choice.widget.querySelectorAll('input, textarea')];
  return parts.flatMap((part) => [...referenced(part, 'aria-controls'), ...referenced(part, 'aria-owns')]);
}

// The rows of a list whose options have no role, or have it only on copies that are made for screen readers.
function rowsWithoutRole(list) {
  const popup = isVisible(list) ? list : list.querySelector(OPTIONS) && parentOf(list);
  if (!popup || popup === document.body || within(choice.widget, popup)) return [];
  const isRow = (el) => el.matches('li, [aria-selected], [data-value], [role=row]') || /pointer|not-allowed/.test(sightOf(el).style?.cursor);
  const rows = new Set([...popup.querySelectorAll('*')].filter((el) => isRow(el) && isVisible(el) && el.textContent.trim()));
  return [...rows].filter((row) => !rows.has(row.parentElement));
}

// The options that are drawn at the moment.
function shownOptions() {
  const { widget, strangers } = choice;
  const lists = ownLists();
  const all = queryRoots(OPTIONS).filter((option) => isVisible(option) && !listsChoices(option.parentElement));
  const own = all.filter((option) => [widget, ...lists].some((list) => within(option, list)));
  if (own.length) return own;
  if (lists.length) return lists.flatMap(rowsWithoutRole);
  if (widget.ariaExpanded === 'false' || roleOf(widget) === 'listbox') return [];
  const fresh = all.filter((option) => !strangers.has(option));
  if (fresh.length || widget.hasAttribute('aria-expanded')) return fresh;
  const beside = widget.nextElementSibling;
  return all.filter((option) => beside && within(option, beside));
}

function listState() {
  const { widget } = choice;
  const options = shownOptions();
  const shown = options.length;
  const isList = isPlainList(widget);
  const said = [widget, ...widget.querySelectorAll('input')].find((el) => el.hasAttribute('aria-expanded'))?.ariaExpanded;
  // A list that is fading out is still drawn, and one that was emptied may still claim to be open.
  return { open: isList || (said ? said === 'true' : shown > 0), popup: !isList, shown, scrolls: shown > 0 && scrollerOf(options[0]) !== null };
}

const focusList = () => choice.widget.focus({ preventScroll: true });

// The field that searches the open list, with its text, or null.
function searchField() {
  const { widget } = choice;
  const canSearch = (el) => el && hasOwnValue(el) && !el.readOnly && el.ariaReadOnly !== 'true' && el.inputMode !== 'none' && !isDisabled(el) && !sightOf(el).gone;
  const holders = [widget];
  const anchor = ownLists()[0] ?? closest(shownOptions()[0], (at) => roleOf(at) === 'listbox');
  for (let at = anchor; at && holders.length <= POPUP_DEPTH + 1 && !within(widget, at); at = parentOf(at)) holders.push(at);
  const inside = holders.flatMap((holder) => [...holder.querySelectorAll('input, textarea')].filter(isVisible));
  // Opening the list may have put the focus in its search field.
  const focus = focusedElement();
  const field = [widget, inside.includes(focus) || (choice.focus !== focus && !anchor) ? focus : null, ...inside].find(canSearch);
  return field ? { field: identify(handleFor(field)), text: field.value } : null;
}

const textsOfOption = (option) => [nameOf(option), visibleText(option, NAME_LIMIT)];

function shownMatch(wanted) {
  const options = shownOptions();
  const texts = new Map(options.map((option) => [option, textsOfOption(option)]));
  // A list may give the role to a message such as "No results".
  for (const [option, [name]] of texts) if (!option.matches('[aria-live], [class*=notice], [class*=message]')) choice.seen.add(name);
  return { options, match: matchOption(options, wanted, optionValue, (option) => texts.get(option)) };
}

// Identifies the option to click. Its handle goes stale if a windowed list gives its element to another option.
function soughtOption(wanted) {
  const { match } = shownMatch(wanted);
  if (!match) throw new Refusal('no_option', JSON.stringify(wanted));
  choice.clicked.push(...textsOfOption(match));
  choice.labels.set(wanted, textsOfOption(match));
  return identify(handleFor(match, labelFor(roleOf(match), nameOf(match))));
}

// The options that the last look saw. near says that one of them has the wanted text in it.
function missedOption(wanted) {
  const seen = [...choice.seen];
  return { count: seen.length, offer: listOptions(seen), near: seen.some((text) => text.toLowerCase().includes(wanted.toLowerCase())) };
}

// What the widget shows as chosen, and which of the wanted options are not among that.
function endChoosing(wanted) {
  const { widget, clicked, labels } = choice;
  if (!widget.isConnected) return { missing: [] };
  if (isSecret(widget)) return { value: valueOf(widget), missing: [] };
  let shown = chosenIn(widget, clicked);
  const isShown = (one) => [one, ...(labels.get(one) ?? [])].some((text) => shown.some((own) => own.toLowerCase().includes(text.toLowerCase())));
  if (choice.marked?.length && !wanted.every(isShown)) shown = choice.marked;
  const missing = wanted.filter((one) => !isShown(one));
  // The words on a menu's button are its name.
  const holds = shown.length && (!missing.length || roleOf(widget) !== 'button');
  return { value: holds ? oneOrAll(shown) : undefined, missing };
}
