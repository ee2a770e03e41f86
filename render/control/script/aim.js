// Finding a point at which a pointer reaches an element.

const GRID = [0.5, 0.3, 0.7, 0.12, 0.88, 0.03, 0.97]; // shares of a box's width and height, best first
const RIM = 2; // pixels inside a box's edge: the last resort, when all but a strip is covered
const POINTS_OFFERED = 12; // enough that one is likely to be uncovered in the parent frames too

function requireOperable(el) {
  if (isDisabled(fieldOf(el))) throw new Refusal('disabled');
  requireAwake(el);
}

function requireAwake(el) {
  const modal = topModal();
  if (modal && !within(el, modal)) throw new Refusal('covered', `the modal dialog ${sketch(modal)}`);
  if (isInert(el)) throw new Refusal('inert');
}

// The elements that a pointer may hit to operate el: itself, and for a tick box or file field its labels.
function surfacesOf(el) {
  const core = coreOf(el);
  if (core && roleOf(core) !== 'slider' && isLaidOut(el)) return [...[core, ...labelsOf(core).filter(() => isTickBox(core))].filter(isLaidOut), el];
  const labels = isInput(el, 'checkbox', 'radio', 'file') ? labelsOf(el) : [];
  const surfaces = [faceOf(el) ?? el, ...labels].filter(isLaidOut);
  if (!surfaces.length) throw new Refusal('hidden');
  return surfaces;
}

// Returns 2 when a hit operates el itself, 1 when it operates a control or dialog inside el, and 0 when it misses.
function reach(hit, el) {
  if (hit !== el) el = faceOf(el) ?? el;
  if (hit !== el && el.localName === 'input' && roleOf(el) === 'combobox' && sightOf(el).veiled) el = parentOf(el); // it lies under its tags
  const surface = closest(hit, (at) => at === el || labelled(at) === el);
  if (!surface) return hit === closest(el, isWidget) ? 2 : 0; // an icon that lets the pointer through to its button
  const inner = closest(hit, (at) => at === surface || isWidget(at) || at.matches(DIALOGS));
  if (inner === surface || inner === fieldOf(surface)) return 2;
  return surface instanceof HTMLLabelElement ? 0 : 1;
}

function areaBox(area) {
  const image = imageOf(area).getBoundingClientRect();
  const coords = area.coords.split(/[\s,]+/).map(Number);
  if (coords.length < 3) return image;
  const [x, y, radius] = coords;
  const xs = coords.length === 3 ? [x - radius, x + radius] : coords.filter((_, i) => i % 2 === 0);
  const ys = coords.length === 3 ? [y - radius, y + radius] : coords.filter((_, i) => i % 2 === 1);
  return { left: image.left + Math.min(...xs), right: image.left + Math.max(...xs), top: image.top + Math.min(...ys), bottom: image.top + Math.max(...ys) };
}

function offsets(length) {
  const spread = GRID.map((share) => share * length);
  return Math.min(...spread) > RIM ? [...spread, RIM, length - RIM] : spread;
}

function* pointsOn(el) {
  for (const box of el.localName === 'area' ? [areaBox(el)] : boxesOf(el).slice(0, 4)) {
    const left = Math.max(box.left, 0), width = Math.min(box.right, innerWidth) - left;
    const top = Math.max(box.top, 0), height = Math.min(box.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const dy of offsets(height)) for (const dx of offsets(width)) yield { x: left + dx, y: top + dy };
  }
}

function coveredBy(hit, el) {
  if (!hit) return new Refusal('outside');
  if (within(el, hit)) return new Refusal(sightOf(el).style?.pointerEvents === 'none' ? 'no_pointer' : 'covered', sketch(hit));
  // Name the floating layer, which is more informative than whichever of its children was hit.
  const layer = closest(hit, (at) => /fixed|sticky/.test(sightOf(at).style?.position) && !within(el, at));
  return new Refusal('covered', sketch(layer ?? hit));
}

function bringIntoView(el, align) {
  (el.localName === 'area' ? imageOf(el) : el).scrollIntoView({ block: align, inline: align, behavior: 'instant' });
  forgetSights();
}

// Editors and styled fields draw their text or placeholder over the real field.
function isOwnDecoration(hit, el) {
  const wrapper = [parentOf(parentOf(el)), parentOf(el)].find((at) => at && at !== document.body && at !== document.documentElement);
  if (!wrapper || !within(hit, wrapper) || closest(hit, (at) => sightOf(at).style?.position === 'fixed' && !within(el, at))) return false;
  return hit.getBoundingClientRect().height <= 2 * el.getBoundingClientRect().height || !isVisible(el);
}

// The dragged element may lie over its destination. A destination that its pane clips away is not there at all.
const liesOver = (hit, el, { x, y }) => !within(el, hit) && el.getRootNode().elementsFromPoint(x, y).some((at) => within(at, el));

// Returns points in this frame's viewport at which el can be hit. purpose is "press", "focus", "hover" (which a
// disabled element allows) or "drop" (where the dragged element may cover el).
function aim(handle, purpose, align) {
  const el = elementOf(handle);
  const surfaces = surfacesOf(el);
  if (purpose === 'hover' || purpose === 'drop') requireAwake(el);
  else requireOperable(el);
  expectOwnChange(el);
  const tolerated = { focus: isOwnDecoration, drop: liesOver }[purpose];
  let refusal;
  for (const surface of surfaces) {
    if (align) bringIntoView(surface, align);
    const found = [[], [], []];
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point);
      const grade = hit ? reach(hit, el) || (tolerated?.(hit, el, point) ? 1 : 0) : 0;
      if (!grade) refusal ??= coveredBy(hit, el);
      if (found[grade].push(point) >= (window === top ? 1 : POINTS_OFFERED) && grade === 2) break;
    }
    const points = found[2].length ? found[2] : found[1];
    if (points.length) return points.map((point) => ({ ...point, inner: point }));
  }
  throw refusal ?? new Refusal('outside');
}

// Maps a point in a child frame's viewport to this one's.
function outOfFrame(frame, { x, y }) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * (box.width / frame.offsetWidth),
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * (box.height / frame.offsetHeight),
  };
}

// Maps points from a child frame to this one, and keeps those at which nothing here covers the frame.
function lift(frameHandle, points) {
  const frame = elementOf(frameHandle);
  if (!isLaidOut(frame)) throw new Refusal('hidden');
  requireAwake(frame);
  const lifted = points.map((point) => ({ ...point, ...outOfFrame(frame, point) }));
  const free = lifted.filter((point) => elementAt(point) === frame);
  if (!free.length) throw coveredBy(elementAt(lifted[0]), frame);
  return free;
}

// With the pointer over el, checks that el is unchanged, has not moved, and is on top.
async function steady(handle, point, mustRest) {
  const before = centreOf(elementOf(handle));
  await nextFrame();
  forgetSights();
  const el = elementOf(handle);
  const after = centreOf(el);
  if (mustRest && (Math.hypot(after.x - before.x, after.y - before.y) > 0.01 || isSliding(el))) throw new Refusal('moving');
  const hit = elementAt(point);
  if (!hit || !reach(hit, el)) throw coveredBy(hit, el);
  // Just after a scroll, Chromium may still send the pointer to the frame that used to be there.
  if (window !== top && !isHovered(hit)) throw new Refusal('moving');
}

function centreOf(el) {
  const box = el.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

// In quirks mode a bare :hover matches only links.
const isHovered = (el) => el.matches(`${CSS.escape(el.localName)}:hover`);

// Finds motion that comparing el's position over one frame can miss, since both looks may see the same step.
function isSliding(el) {
  const moves = (keyframe) => ['transform', 'translate', 'left', 'top', 'right', 'bottom'].some((property) => property in keyframe);
  return document.getAnimations().some(({ playState, effect }) => {
    if (playState !== 'running' || !within(el, effect.target)) return false;
    return Number.isFinite(effect.getComputedTiming().endTime) && effect.getKeyframes().some(moves);
  });
}

// The element's box in this frame's viewport, after scrolling to it.
function reveal(handle) {
  const el = elementOf(handle);
  const [surface] = surfacesOf(el);
  expectOwnChange(el);
  bringIntoView(surface, 'center');
  return cornersOf(surface);
}

function cornersOf(el) {
  const { left, top, right, bottom } = el.getBoundingClientRect();
  return [{ x: left, y: top }, { x: right, y: bottom }];
}

function foreignFrames() {
  const foreign = queryRoots('iframe, frame').filter((frame) => !frame.contentDocument && isLaidOut(frame));
  return foreign.map((frame) => ({ handle: handleFor(frame), origin: URL.parse(frame.src)?.origin ?? 'null', box: cornersOf(frame) }));
}

// A point that is on no control, if the pointer is on one. It is inside the viewport, since a pointer that leaves sets off
// some pages' offers.
function restingPlace(pointer) {
  const isFree = (point) => !closest(elementAt(point), (at) => isWidget(at) || isFrame(at));
  const corners = [innerHeight - RIM, innerHeight / 2].flatMap((y) => [RIM, innerWidth - RIM].map((x) => ({ x, y })));
  return isFree(pointer) ? null : corners.find(isFree);
}
