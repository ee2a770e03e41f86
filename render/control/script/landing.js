// Where to let go of a row so that it takes another row's place. Lists differ in how far the pointer must go, so it
// tries one depth after another until the list makes room.

const PAST_MIDDLE = 3; // pixels
const NEAR_EDGE = 0.12; // share of a row that is left at the deepest stop
const MADE_ROOM = 6; // pixels that a row moves to make room; a line that marks the place is thinner
const SCROLL_ZONE = 0.25; // share of a pane, at each edge, in which a list scrolls by itself during a drag
const RUN_UP = 2.2; // rows
const MARKED_ROWS = 'li, tr, [draggable=true], [role=listitem], [role=row], [role=option], [role=treeitem], [role=tab]';
const ROW_PARTS = 'span, a, b, i, button, img, svg, svg *, label, input, p, td, th, h1, h2, h3, h4, h5, h6';

function isAlike(a, b) {
  if (a.localName !== b.localName) return false;
  if ((a.classList.length || b.classList.length) && !a.matches(MARKED_ROWS) && ![...a.classList].some((name) => b.classList.contains(name))) return false;
  const [one, other] = [a, b].map((el) => el.getBoundingClientRect());
  return ['width', 'height'].some((side) => one[side] > 0 && Math.abs(one[side] - other[side]) <= one[side] / 10);
}

function neighbour(el, step) {
  let next = step(el);
  while (next && !(isLaidOut(next) && isAlike(el, next))) next = step(next);
  return next;
}

const neighboursOf = (el) => [neighbour(el, (at) => at.previousElementSibling), neighbour(el, (at) => at.nextElementSibling)];
const isRow = (el) => el.matches(MARKED_ROWS) || (!el.matches(ROW_PARTS) && neighboursOf(el).some(Boolean));

// The rows that hold source and target, if they are of one kind. A target that is a list or a drop zone has none.
function rowsOf(source, target) {
  for (let item = source; item && !within(target, item); item = parentOf(item)) {
    const row = closest(target, (at) => within(source, at) || isAlike(item, at));
    if (!within(source, row) && (parentOf(row) === parentOf(item) || isRow(item) || isRow(row))) return [item, row];
    if (isRow(item) && !item.matches(ROW_PARTS)) break;
  }
  return [];
}

// An element's box within its list, which scrolling leaves as it is.
function boxIn(list, el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  const origin = originOf(list);
  return { x: x - origin.x, y: y - origin.y, width, height };
}

function originOf(list) {
  const { x, y } = list.getBoundingClientRect();
  return list === document.scrollingElement ? { x, y } : { x: x - list.scrollLeft, y: y - list.scrollTop };
}

// The axis along which a row's list runs, and 1 if it runs right or down.
function flowOf(row) {
  const at = centreOf(row);
  const steps = neighboursOf(row).flatMap((el, after) => {
    const sign = after ? 1 : -1;
    return el ? [{ x: sign * (centreOf(el).x - at.x), y: sign * (centreOf(el).y - at.y) }] : [];
  });
  const { width, height } = row.getBoundingClientRect();
  const beside = steps.find((step) => Math.abs(step.y) < height / 2 && Math.abs(step.x) > width / 2);
  return beside ? ['x', Math.sign(beside.x)] : ['y', Math.sign(steps[0]?.y) || 1];
}

let landing = null;

// Plans the drop before the press, which restyles the rows. Reports whether source and target are in rows. pressed is
// null for a press on the middle of source.
function planLanding(sourceHandle, targetHandle, pressed) {
  const source = peek(sourceHandle), target = peek(targetHandle);
  const [item, row] = rowsOf(source, target);
  if (!row || !isLaidOut(row)) return false;
  const list = parentOf(row);
  const [axis, flow] = flowOf(row);
  const sameList = parentOf(item) === list;
  // In its own list a row goes past the other. From another list it goes before it.
  const sign = sameList && item.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING ? flow : -flow;
  const shareOf = (point, el) => {
    const { x, y, width, height } = el.getBoundingClientRect();
    const inside = (share) => Math.min(Math.max(share, NEAR_EDGE / 4), 1 - NEAR_EDGE / 4);
    return { x: inside((point.x - x) / width), y: inside((point.y - y) / height) };
  };
  const grip = shareOf(pressed ?? centreOf(source), item), aimed = shareOf(centreOf(target), row);
  const side = axis === 'x' ? 'width' : 'height';
  const length = row.getBoundingClientRect()[side];
  const past = 0.5 + sign * Math.min(PAST_MIDDLE / length, 0.25), deep = 0.5 + sign * (0.5 - NEAR_EDGE);
  const at = (depth, across = grip) => ({ ...across, [axis]: depth });
  // A list that judges by the dragged row's box needs it squarely over the other, wherever its handle is.
  const stops = Math.abs(grip[axis] - 0.5) > NEAR_EDGE ? [grip, at(past)] : [at(past)];
  // Rows that stand side by side may still be judged by their upper and lower halves.
  stops.push(at(deep, { ...grip, y: 0.5 + sign * flow * (0.5 - NEAR_EDGE) }));
  // If no room is made, the page decides at the drop. The target may then be a zone that is only a part of its row.
  const isZone = !isAlike(source, target) && !target.matches(ROW_PARTS) && Math.abs(aimed[axis] - past) * length > target.getBoundingClientRect()[side] / 2;
  stops.push(isZone ? aimed : at(past, aimed));
  const [previous, next] = neighboursOf(row);
  const further = sign === flow ? next : previous;
  const slot = boxIn(list, row);
  const noted = (el) => el && { el, text: textOfRow(el), slot: boxIn(list, el) };
  landing = {
    list, slot, stops, axis, sign, item: noted(item), row: noted(row), before: !sameList && noted(previous),
    runUp: sameList && at(0.5 - sign * RUN_UP),
    back: [at(1 - past), at(1 - deep)],
    beyond: further ? [1 - past, past].map((depth) => sharesIn(slot, boxIn(list, further), at(depth))) : [at(0.5 + sign * (0.5 + PAST_MIDDLE / length))],
    rows: new Set(childrenOf(list)), forward: sign === flow,
  };
  return true;
}

// Turns shares of another box into shares of slot.
const sharesIn = (slot, box, { x, y }) => ({ x: (box.x - slot.x + x * box.width) / slot.width, y: (box.y - slot.y + y * box.height) / slot.height });

// A row that was noted in the plan, or the one with its words if the list was drawn again.
function rowNow({ el, text }) {
  if (el.isConnected && textOfRow(el) === text) return el;
  return childrenOf(landing.list).find((at) => isElement(at) && text && textOfRow(at) === text) ?? el;
}

function hasLeft(noted, slot = noted.slot) {
  const el = rowNow(noted);
  return !el.isConnected || distance(boxIn(landing.list, el), slot) > MADE_ROOM;
}

const isInFlow = (el) => el.isConnected && isLaidOut(el) && !/absolute|fixed/.test(sightOf(el).style.position);

// Where the list holds a place for the dragged row, with that row or a new element: -1 just short of the target row, 1
// just past it, and otherwise 0.
function heldPlace() {
  const { list, rows, forward } = landing;
  const row = rowNow(landing.row), item = rowNow(landing.item);
  const shown = childrenOf(list).filter((el) => isElement(el) && (el === row || isInFlow(el)));
  const at = shown.indexOf(row);
  const besides = (side) => at >= 0 && shown[at + (forward ? side : -side)];
  const isNew = (el) => el && rows.has(row) && !rows.has(el);
  return [1, -1].find((side) => isNew(besides(side))) ?? [1, -1].find((side) => besides(side) === item) ?? 0;
}

// A place that is held short of the row may push it further away, which is not making room.
function isPushedAway() {
  const { list, row, slot, axis, sign } = landing;
  const box = boxIn(list, row.el), way = sign * (box[axis] - slot[axis]);
  return row.el.isConnected && way > MADE_ROOM && distance(box, slot) - way < 1 && heldPlace() <= 0;
}

// A list that always inserts on one side of the row under the pointer needs the pointer on the next row. Leaving the list
// may cancel the drag, so that is tried only once the list has shown that it rearranges during one.
function mustGoBeyond() {
  const { beyond, list, item, rows } = landing;
  if (!beyond || heldPlace() >= 0) return false;
  return within(elementAt(pointOfSlot(beyond[0])), list) || hasLeft(item) || childrenOf(list).some((el) => !rows.has(el));
}

function pointOfSlot(shares) {
  const { list, slot } = landing;
  const origin = originOf(list);
  return { x: Math.round(origin.x + slot.x + shares.x * slot.width), y: Math.round(origin.y + slot.y + shares.y * slot.height) };
}

function stopPoint() {
  const { list, row, stops } = landing;
  const point = pointOfSlot(stops[0]);
  scrollToShow(row.el.isConnected ? row.el : (list.firstElementChild ?? list), [point, point], SCROLL_ZONE);
  return pointOfSlot(stops[0]);
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

// Where the pointer goes next, in a list of one, or nowhere once it is time to let go.
function nextStop() {
  const { item, row, list, before, runUp, last } = landing;
  if (!list.isConnected) return [];
  // A row that is lifted out of its list lets the others close up.
  if (last ? isPushedAway() : row.el.isConnected && !isInFlow(item.el)) landing.slot = boxIn(list, row.el);
  const unscrolled = originOf(list);
  let point = stopPoint();
  // A scroll may bring the row to the pointer, but a list measures its rows again only once the pointer has crossed one.
  if (!last && runUp && distance(originOf(list), unscrolled) > distance(point, pointOfSlot(runUp)) && elementAt(pointOfSlot(runUp))) point = pointOfSlot(runUp);
  else if (last && distance(point, last) < PAST_MIDDLE) {
    const tooEarly = before && rowNow(before).isConnected && hasLeft(before);
    // A mark on the row beyond may shift the target row, so there only the held place counts.
    if (!tooEarly && (heldPlace() > 0 || (landing.beyond && hasLeft(row, landing.slot)))) return [];
    if (tooEarly && landing.back.length) landing.stops.unshift(landing.back.shift());
    else landing.stops.shift();
    if (landing.stops.length === 1 && mustGoBeyond()) [landing.stops, landing.beyond] = [[...landing.beyond, ...landing.stops], null];
    if (!landing.stops.length) return [];
    point = stopPoint();
  }
  landing.last = point;
  return [point];
}

// The middle of an empty list that has no height, in a list of one.
function flatTarget(handle) {
  const el = elementOf(handle);
  if (sightOf(el).gone || !el.getBoundingClientRect().width || sightOf(el).style.visibility !== 'visible') throw new Refusal('hidden');
  return scrollToShow(el, [centreOf(el), centreOf(el)], 0).slice(1);
}

// Reports whether rows are still sliding to their places. A list ignores the pointer meanwhile.
function isShuffling() {
  return document.getAnimations().some(({ playState, effect }) => playState === 'running' && effect.getComputedTiming().endTime <= SETTLE_MS);
}
