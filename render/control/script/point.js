// Points that the agent gives: bringing one into view, and naming what is under it.

const BLOCK_NAME = 80; // characters that name something that is not a control

// The box that points on an element are measured from.
function boxFor(handle, purpose) {
  const el = elementOf(handle);
  const [surface] = surfacesOf(el);
  if (purpose === 'hover') requireAwake(el);
  else requireOperable(el);
  expectOwnChange(el);
  if (surface.localName !== 'area') return cornersOf(surface);
  const { left, top, right, bottom } = areaBox(surface);
  return [{ x: left, y: top }, { x: right, y: bottom }];
}

// Scrolls the panes around el, and then the page, to centre a box that moves with el. Each scrolls only if the box is
// within margin of its edge, as a share of its size. Returns where the box is afterwards.
function scrollToShow(el, box, margin) {
  const scroll = (pane, view, margin) => {
    const way = (low, high, start, size) => (low < start + size * margin || high >= start + size * (1 - margin) ? (low + high - size) / 2 - start : 0);
    const before = el.getBoundingClientRect();
    pane.scrollBy({ left: way(box[0].x, box[1].x, view.x, view.width), top: way(box[0].y, box[1].y, view.y, view.height), behavior: 'instant' });
    const after = el.getBoundingClientRect();
    box = box.map(({ x, y }) => ({ x: x + after.x - before.x, y: y + after.y - before.y }));
  };
  const isFixed = (at) => getComputedStyle(at).position === 'fixed';
  const outermost = closest(el, isFixed);
  for (let pane = el; pane && pane !== outermost; ) {
    pane = parentOf(pane);
    if (!pane || pane === document.documentElement || pane === document.scrollingElement) continue;
    const { overflow } = getComputedStyle(pane);
    if (overflow !== 'visible') scroll(pane, pane.getBoundingClientRect(), /auto|scroll/.test(overflow) ? margin : 0);
  }
  if (!outermost) scroll(window, { x: 0, y: 0, width: innerWidth, height: innerHeight }, margin);
  forgetSights();
  return box;
}

// Shows a part of an element, whose corners are given as shares of its size.
function showPart(handle, shares, margin) {
  const [from, to] = boxFor(handle, 'hover');
  const part = shares.map(({ x, y }) => ({ x: from.x + x * (to.x - from.x), y: from.y + y * (to.y - from.y) }));
  return scrollToShow(surfacesOf(peek(handle))[0], part, margin);
}

// Shows a box of a child frame's viewport.
function showFramePart(handle, box, margin) {
  const frame = elementOf(handle);
  return scrollToShow(frame, box.map((corner) => outOfFrame(frame, corner)), margin);
}

// Maps a point of this viewport to a child frame's, or gives null for one on the frame's border.
function intoFrame(frame, point) {
  const [origin, unit] = [0, 1].map((n) => outOfFrame(frame, { x: n, y: n }));
  const x = (point.x - origin.x) / (unit.x - origin.x), y = (point.y - origin.y) / (unit.y - origin.y);
  return x >= 0 && y >= 0 && x < frame.clientWidth && y < frame.clientHeight ? { x, y } : null;
}

// What a pointer on hit operates: the control around it, or else hit itself.
function operatedBy(hit) {
  const isListed = (el) => [...(handlesByElement.get(el)?.keys() ?? [])].some(Boolean);
  return fieldOf(closest(hit, (at) => isWidget(fieldOf(at)) || isListed(at)) ?? hit);
}

// Names an element as a read would if it is a control, and otherwise by its tag and what it shows.
function describeHit(el) {
  const [listed] = fittingHandles(el).filter((handle) => !isRowReused(handle)).slice(-1);
  const found = { ...identify(handleFor(el)), listed };
  if (listed !== undefined || isWidget(el)) return found;
  const plain = { ...found, hint: '', hintSource: '' };
  if (el === document.body || el === document.documentElement) return { ...plain, role: 'document', name: document.title };
  // The words of a container belong to the things in it, which were not hit.
  const hasOwnWords = childrenOf(el).some((child) => isText(child) && child.data.trim());
  const text = hasOwnWords ? visibleText(el, NAME_LIMIT) : (el.getAttribute('aria-label') ?? el.getAttribute('alt') ?? el.getAttribute('title') ?? '');
  return { ...plain, name: text, nameChars: BLOCK_NAME, sketch: tagOf(el) };
}

// What is under a point. If holder is a handle, it must be that element or something in it.
function under(point, holder) {
  const hit = point.x < innerWidth && point.y < innerHeight ? elementAt(point) : null;
  if (!hit) throw new Refusal(holder === null ? 'off_viewport' : 'outside', `${innerWidth}x${innerHeight}`);
  if (holder !== null && !reach(hit, elementOf(holder))) throw coveredBy(hit, peek(holder));
  const el = isFrame(hit) ? hit : operatedBy(hit);
  const found = { ...describeHit(el), innermost: handleFor(hit), local: point, hovered: isHovered(hit), disabled: isWidget(el) && isDisabled(el) };
  if (holder === null) expectOwnChange(el);
  return isFrame(hit) ? { ...found, inner: intoFrame(hit, point) } : found;
}

// A press on selected text would drag the text. A selection elsewhere stays, since a slider may be about to act on it.
function deselectIn(handle) {
  const el = peek(handle);
  if (el.selectionStart < el.selectionEnd) el.selectionEnd = el.selectionStart;
  else if (el.getRootNode() !== document || getSelection().containsNode(el, true)) getSelection().removeAllRanges();
}

// The selected text with the text on each side of it, which shows the host a secret that the selection cuts in two.
function selection() {
  const field = focusedElement();
  const range = getSelection().isCollapsed ? null : getSelection().getRangeAt(0);
  const [start, from, end, to] = range ? [range.startContainer.data, range.startOffset, range.endContainer.data, range.endOffset] : [field?.value, field?.selectionStart, field?.value, field?.selectionEnd];
  const whole = (text) => (typeof text === 'string' ? text : '');
  return { text: shownSelection(), before: whole(start).slice(0, from).slice(-NAME_LIMIT), after: whole(end).slice(to).slice(0, NAME_LIMIT) };
}

// The text that is selected, without the parts that a person cannot see.
function shownSelection() {
  let text = squeeze(selectedText());
  const selection = getSelection();
  if (!text || selection.isCollapsed) return text;
  const range = selection.getRangeAt(0);
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  let shown = '';
  for (let node = walker.currentNode; node && shown.length < NAME_LIMIT; node = walker.nextNode()) {
    if (!isText(node) || !range.intersectsNode(node)) continue;
    const part = squeeze(node.data.slice(node === range.startContainer ? range.startOffset : 0, node === range.endContainer ? range.endOffset : undefined));
    const at = part && !sightOf(parentOf(node)).gone ? text.toLowerCase().indexOf(part.toLowerCase()) : -1;
    if (at < 0) continue;
    shown += text.slice(0, isLegible(node) ? at + part.length : at);
    text = text.slice(at + part.length);
  }
  return squeeze(shown.length < NAME_LIMIT ? shown + text : shown);
}
