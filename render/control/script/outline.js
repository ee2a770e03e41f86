// The outline of a document: its controls, headings, notices and frames, in reading order.

const OPTIONS_LISTED = 25; // choices shown for a <select>; the rest can still be chosen
// Controls that may have clickable things inside them, as a mail's row has its star.
const HOLDING_ROLES = words('cell generic listbox listitem row');
const LAZY_FRAME_WAIT = 1000; // milliseconds

// Elements with a pointer listener of their own, and the names of all the events that they listen for. Only the host can
// see listeners, so it fills this in.
const listening = new WeakMap();

const isNativeControl = (el) => el.matches('a[href], area[href], button, input, select, textarea, summary');
const isWidget = (el) => isNativeControl(el) || WIDGET_ROLES.has(roleOf(el));

// Reports whether an element with no widget role still looks clickable or draggable.
function isInviting(el) {
  if (el === document.body || el === document.documentElement || el.control instanceof Element) return false;
  if (el.getAttribute('draggable') === 'true') return true;
  if (startsPointerCursor(el)) return getComputedStyle(el).cursor !== 'pointer' || !(isMereWrapper(el) || isRipple(el));
  if (isDayCell(el)) return true;
  // A listener on a list or table is meant for its entries.
  if (/^(ul|ol|table|tbody)$/.test(el.localName) || isDragList(el)) return false;
  if (isDraggedRow(el)) return true;
  if (el.hasAttribute('onclick')) return !isMereWrapper(el);
  const servedByList = /^(li|tr)$/.test(el.localName) && (listening.has(el.parentElement) || listening.has(el.closest('table')));
  if (!servedByList && !listening.has(el) && !(el.hasAttribute('tabindex') && el.tabIndex >= 0)) return false;
  // A listener on a container of other controls usually only handles their events.
  return !el.querySelector('a[href], button, input, select, textarea, [role]') && !holdsWidget(el) && !isCaption(el) && roleOf(el) !== 'tabpanel';
}

// In a calendar built as an ARIA grid, only one day is a tab stop, and the listener may be anywhere.
function isDayCell(el) {
  if (el.getAttribute('role') !== 'gridcell' || !(el.hasAttribute('tabindex') || el.hasAttribute('aria-selected'))) return false;
  return /^\s*\p{Nd}{1,2}\s*$/u.test(el.textContent) && !el.querySelector('a[href], button, input, [role], [tabindex]');
}

function startsPointerCursor(el) {
  const cursor = getComputedStyle(el).cursor;
  if (cursor !== 'pointer' && cursor !== 'grab' && cursor !== 'move') return false;
  return getComputedStyle(parentOf(el)).cursor !== cursor;
}

// Styled forms hide the real field, or make it transparent, and draw something in its place.
function isOffered(el) {
  if (isInput(el, 'hidden')) return false;
  if (faceOf(el) && isVisible(faceOf(el))) return true;
  if (el.localName === 'textarea' && el.closest(CODE_EDITORS) && isHiddenField(el)) return false; // a helper of the editor's field
  if (isVisible(el)) return true;
  if (!el.matches('input, select, textarea')) return false;
  if (isInput(el, 'checkbox', 'radio', 'file') && labelsOf(el).some(isVisible)) return true;
  if (isFormTwin(el)) return false;
  const around = sightOf(parentOf(el));
  if (around.gone || around.veiled) return isRestingField(el);
  return isInput(el, 'file') || isLaidOut(el);
}

// A link whose only content is invisible text would carry hidden text into a read.
function hasOnlyHiddenWords(el) {
  if (el.localName !== 'a' || el.firstElementChild || el.hasAttribute('aria-label')) return false;
  const words = childrenOf(el).find((node) => isText(node) && node.data.trim());
  return words !== undefined && !isLegible(words) && sightOf(el).style.backgroundImage === 'none';
}

// Screen-reader text is properly part of a name, but the agent should be told that it is not visible.
function namedByHiddenText(el, name) {
  const hides = (node) => {
    if (isElement(node)) return !sightOf(node).gone && childrenOf(node).some(hides);
    const words = isText(node) ? squeeze(node.data) : '';
    return words !== '' && name.includes(words.slice(0, NAME_LIMIT / 10)) && !isLegible(node);
  };
  return !el.hasAttribute('aria-label') && !el.matches('select, textarea') && childrenOf(el).some(hides);
}

function describeControl(el, role) {
  const name = nameOf(el, role);
  const control = { kind: 'control', handle: handleFor(el, labelFor(role, name)), role, name };
  if (isDisabled(el)) control.disabled = true;
  if (namedByHiddenText(el, name)) control.hidden_text = true;
  control.expanded = expandedState(el, role);
  if (role === 'link') {
    control.href = URL.parse(el.getAttribute('href') ?? el.getAttribute('xlink:href') ?? 'javascript:', el.baseURI)?.href;
    if (/^(javascript|data):/.test(control.href)) delete control.href;
    return control;
  }
  control.value = isMixed(el) ? 'mixed' : valueOf(el);
  if (editorValue(el)?.partial) control.value_cut = true;
  control.checked = checkedState(el);
  if (el.localName === 'summary') control.expanded = el.parentElement?.open === true;
  if (ariaOf(el, 'aria-selected') === 'true') control.selected = true;
  if (el.required === true) control.required = true;
  if (el.matches(':user-invalid')) control.invalid = el.validationMessage;
  if (isInput(el, 'password', 'file', 'color', 'date', 'time', 'datetime-local', 'month', 'week')) control.type = el.type;
  if (el instanceof HTMLSelectElement) {
    control.options = [...el.options].slice(0, OPTIONS_LISTED).map((option) => option.label);
    if (el.options.length > OPTIONS_LISTED) control.options.push(`(${el.options.length - OPTIONS_LISTED} more)`);
  }
  return control;
}

// A plain element around a month's worth of controls listens only on their behalf. later is the item that far after it.
function servesItsContents(item, later) {
  if (item.role !== 'generic' || later?.kind !== 'control') return false;
  const el = peek(item.handle);
  return el.contains(peek(later.handle)) && !startsPointerCursor(el) && el.draggable !== true;
}

function describeLandmark(el, role) {
  if (role === 'heading') {
    const level = Number(el.getAttribute('aria-level') ?? el.localName[1]) || 2;
    return { kind: 'heading', level: Math.min(Math.max(Math.trunc(level), 1), 6), name: visibleText(el, NAME_LIMIT) };
  }
  if ((role !== 'generic' || el.hasAttribute('aria-live')) && el.matches(NOTICES)) {
    return { kind: 'notice', role: role === 'alert' ? 'alert' : 'status', name: visibleText(el, NAME_LIMIT) };
  }
}

// A lazy frame far below the fold has no document until something asks for it.
async function wakeLazyFrames(roots) {
  const asleep = queryRoots('iframe[loading=lazy i][src]', roots).filter((frame) => frame.contentDocument?.URL === 'about:blank' && isVisible(frame));
  await Promise.all(asleep.map((frame) => new Promise((resolve) => {
    frame.addEventListener('load', resolve, { signal: AbortSignal.timeout(LAZY_FRAME_WAIT) });
    setTimeout(resolve, LAZY_FRAME_WAIT);
    frame.loading = 'eager';
  })));
  forgetSights();
}

async function outline() {
  endApproach();
  const roots = allRoots();
  await wakeLazyFrames(roots);
  noteSecretFields(roots);
  watchForChange(roots);
  const items = [];
  const modal = topModal(roots);
  const dialog = focusedDialog();
  const editors = editorsIn(roots);
  const visit = (el, inControl, inDialog) => {
    if (isBehind(el, dialog)) return void items.push(...[...el.querySelectorAll(NOTICES)].map((at) => describeLandmark(at, roleOf(at))).filter((item) => item?.name));
    if (el.hasAttribute('inert') || el.localName === 'head') return;
    const role = roleOf(el);
    const add = (item) => items.push(inDialog ? { ...item, inDialog } : item);
    if (isFrame(el)) {
      if (isVisible(el)) add({ kind: 'frame', handle: handleFor(el), name: el.getAttribute('title') ?? '' });
      return;
    }
    if (DIALOG_ROLES.has(role) && isVisible(el)) {
      inDialog = true;
      add({ kind: 'dialog', name: nameOf(el, role) || visibleText(el, 200) });
    }
    inControl ||= editors.has(el); // its field is listed for it
    const landmark = describeLandmark(el, role);
    if (landmark?.name && !(landmark.kind === 'notice' && items.at(-1)?.kind === 'notice' && items.at(-1).name === landmark.name)) add(landmark);
    if (WIDGET_ROLES.has(role) || isNativeControl(el) || (inControl ? isExpander(el) : !DIALOG_ROLES.has(role) && isInviting(el))) {
      if (isOffered(el) && !hasOnlyHiddenWords(el)) add(describeControl(el, role));
      inControl = !HOLDING_ROLES.has(role);
    }
    if (el.localName === 'select' || el.localName === 'textarea') return;
    for (const child of childrenOf(el)) if (isElement(child)) visit(child, inControl, inDialog);
  };
  if (document.documentElement) visit(modal ?? document.documentElement, false, false);
  const listed = items.filter((item, i) => !servesItsContents(item, items[i + MONTH_DAYS]));
  const controls = listed.filter((item) => item.kind === 'control');
  addHints(controls);
  addContext(controls);
  return { url: location.href, title: document.title, items: inSeenOrder(listed), glimpsed: takeGlimpses() };
}
