// Lists that listen for a press on behalf of their rows, which may have no role, cursor or listener of their own.

const dragLists = new WeakMap(); // element -> verdict, for the length of one call

// Reports whether an element listens for a press and holds only rows of one kind. One that listens for keys too is the
// root of an application or a widget.
function isDragList(el) {
  const events = listening.get(el);
  if (!events || !/\b(mouse|pointer)down\b/.test(events) || /\bkey/.test(events) || el === document.body || el === document.documentElement) return false;
  if (!dragLists.has(el)) {
    dragLists.set(el, !isWidget(el) && !el.matches('[onclick], [tabindex="0"]') && !startsPointerCursor(el) && holdsOnlyRows(el));
    queueMicrotask(() => dragLists.delete(el));
  }
  return dragLists.get(el);
}

function holdsOnlyRows(el) {
  const children = childrenOf(el);
  if (children.some((child) => isText(child) && child.data.trim())) return false;
  const rows = children.filter((child) => isElement(child) && isInFlow(child));
  const hasContent = (row) => row.textContent.trim() || row.matches('img, :has(img)');
  // Two blocks with no class may as well be a card's title and its text.
  const fewest = takesDrops(el) ? 1 : rows[0]?.className ? 2 : 3;
  return rows.length >= fewest && rows.every((row) => hasContent(row) && isAlike(rows[0], row));
}

const takesDrops = (el) => /\bdragover\b/.test(listening.get(el));

// A row with controls in it is one itself only if its list is plainly for sorting.
function isDraggedRow(el) {
  const list = parentOf(el);
  return isDragList(list) && (takesDrops(list) || !holdsWidget(el));
}
