// Lists that hold several choices, where a click on an option that is chosen takes it out.

// The choices that a widget shows outside its list.
function chipsOf(widget) {
  if (hasOwnValue(widget)) return chosenBeside(widget);
  return isPlainList(widget) ? [] : textsIn(widget, widget);
}

// Reports whether a list says that an option is chosen. In a combobox, aria-selected may only mark the row that the
// arrow keys are on.
function isMarked(option) {
  if (option.hasAttribute('aria-checked')) return option.ariaChecked === 'true';
  if (option.ariaSelected !== 'true') return false;
  const search = searchField();
  return !search || !referenced(peek(search.field.handle), 'aria-activedescendant').includes(option);
}

function takesSeveral(options) {
  const says = (option) => roleOf(option) === 'menuitemcheckbox' || closest(option, (at) => at.ariaMultiSelectable === 'true');
  choice.multiple ||= options.length > 0 && (Boolean(says(options[0])) || options.filter(isMarked).length > 1);
  return choice.multiple;
}

// Reports whether an option is chosen already.
function isChosen(wanted) {
  const { options, match } = shownMatch(wanted);
  if ((takesSeveral(options) || choice.several) && match) {
    if (isMarked(match)) return true;
    if (!searchField() && match.matches('[aria-selected], [aria-checked]')) return false;
  }
  const chips = chipsOf(choice.widget);
  return [wanted, ...(match ? textsOfOption(match) : [])].some((text) => chips.includes(text));
}

function isWanted(text, wanted) {
  const own = wanted.flatMap((one) => [one, ...(choice.labels.get(one) ?? [])]);
  return own.some((other) => squeeze(other).toLowerCase() === text.toLowerCase());
}

// Reports whether the widget may hold choices besides the wanted ones.
function mayHoldOthers(wanted) {
  const chips = chipsOf(choice.widget);
  const holdsOthers = chips.some((text) => !isWanted(text, wanted));
  if (choice.multiple && !hasOwnValue(choice.widget)) return holdsOthers || !chips.length;
  return holdsOthers && chips.length > 1 && (hasOwnValue(choice.widget) || !choice.clicked.length);
}

// The ticks of a menu or a tree stay, since they may be separate settings.
const isDroppable = (option) => !/^(menu|tree)item/.test(roleOf(option));

// The texts of the choices that are not wanted.
function otherChoices(wanted) {
  const options = shownOptions();
  const kept = wanted.map((one) => shownMatch(one).match);
  const marked = takesSeveral(options) ? options.filter((option) => isDroppable(option) && !kept.includes(option) && isMarked(option)) : [];
  const chips = chipsOf(choice.widget).filter((text) => hasOwnValue(choice.widget) || (choice.multiple && options.some((option) => nameOf(option) === text && isDroppable(option))));
  const keptTexts = kept.flatMap((option) => (option ? textsOfOption(option) : []));
  return [...new Set([...marked.map((option) => nameOf(option)), ...chips])].filter((text) => !isWanted(text, [...wanted, ...keptTexts]));
}

// Reports whether a click would take a choice out: its option is in the list, and is marked.
function canDrop(text) {
  const { match } = shownMatch(text);
  return match !== undefined && (match.ariaSelected === 'true' || match.ariaChecked === 'true') && isChosen(text);
}

// Keeps what an open list marks, for a widget that shows only a count or its name once the list is closed.
function noteMarked() {
  if (choice.multiple) choice.marked = shownOptions().filter(isMarked).map((option) => nameOf(option));
}
