// Where controls can be seen, so that the host can draw their numbers on a picture. Nothing here changes or scrolls the page.

const SAMPLES = [0.5, 0.15, 0.85]; // shares of a box's width and height at which it is looked for
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

const viewportBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
const holdsPoint = (box, { x, y }) => box.left <= x && x < box.right && box.top <= y && y < box.bottom;
const hasRoom = (box) => box.right - box.left >= TINY && box.bottom - box.top >= TINY;

function overlapOf(a, b) {
  return { left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

const isTopLayer = (el) => el.matches(':modal, :popover-open');
const holdsFixed = (style) => style.transform !== 'none' || style.filter !== 'none' || /paint|layout|strict|content/.test(style.contain);

// The box outside which an element's ancestors let nothing of it be seen.
function clipAround(el) {
  let clip = window === top ? EVERYWHERE : viewportBox();
  let { position } = sightOf(el).style ?? {};
  for (let at = el; !isTopLayer(at) && (at = parentOf(at)) && at !== document.documentElement;) {
    const { style, display } = sightOf(at);
    // A positioned box escapes the ancestors between it and its containing block.
    if (!style || display === 'contents' || ((position === 'fixed' || (position === 'absolute' && style.position === 'static')) && !holdsFixed(style))) continue;
    position = style.position;
    const scrollsPage = at === document.body && sightOf(document.documentElement).style.overflow === 'visible';
    if (style.overflow === 'visible' || display === 'inline' || scrollsPage) continue;
    const box = at.getBoundingClientRect();
    if (style.overflowX !== 'visible') clip = overlapOf(clip, { ...EVERYWHERE, left: box.left, right: box.right });
    if (style.overflowY !== 'visible') clip = overlapOf(clip, { ...EVERYWHERE, top: box.top, bottom: box.bottom });
  }
  return position === 'fixed' ? overlapOf(clip, viewportBox()) : clip;
}

// Gives a test of whether an element is on top at a point. The browser can tell only inside the viewport.
function exposure() {
  let layers;
  return (el, point) => {
    if (!holdsPoint(viewportBox(), point)) return !(layers ??= new Layers()).covers(el, point);
    const hit = elementAt(point);
    if (!hit) return false;
    if (hit === el || reach(hit, fieldOf(el)) > 0) return true;
    if (sightOf(el).style?.pointerEvents === 'none') return within(el, hit);
    return el.matches(FIELDS) && isOwnDecoration(hit, el) && closest(hit, isWidget) === null;
  };
}

// Narrows a box to the part around an uncovered point, finding each edge of the cover by halving.
function exposedPart(box, from, isFree) {
  const part = { ...box };
  for (const [side, axis] of [['left', 'x'], ['right', 'x'], ['top', 'y'], ['bottom', 'y']]) {
    let [free, covered] = [from[axis], box[side]];
    while (Math.abs(covered - free) > TINY) {
      const middle = (free + covered) / 2;
      if (isFree({ ...from, [axis]: middle })) free = middle;
      else part[side] = covered = middle;
    }
  }
  return part;
}

const cornersOfBox = ({ left, top, right, bottom }) => [{ x: left, y: top }, { x: right, y: bottom }];
const boxOfCorners = ([from, to]) => ({ left: from.x, top: from.y, right: to.x, bottom: to.y });

// What can be seen of a box of el, as { box, points }, or null. points are those known so far to be uncovered.
function markOn(el, whole, bounds, isExposed, points) {
  const inBounds = overlapOf(whole, bounds);
  if (!hasRoom(inBounds)) return null;
  const box = overlapOf(inBounds, clipAround(el));
  if (!hasRoom(box)) return null;
  const spread = () => SAMPLES.flatMap((dy) => SAMPLES.map((dx) => ({ x: box.left + dx * (box.right - box.left), y: box.top + dy * (box.bottom - box.top) })));
  const all = points?.filter((point) => holdsPoint(box, point)) ?? spread();
  const free = all.filter((point) => isExposed(el, point));
  if (!free.length) return null;
  return { box: cornersOfBox(free.length < all.length ? exposedPart(box, free[0], (point) => isExposed(el, point)) : box), points: free };
}

// A mark or null for each handle. shown is the pictured part of the viewport, if this is the main frame.
function marks(controls, shown) {
  const bounds = shown ? boxOfCorners(shown) : EVERYWHERE;
  const isExposed = exposure();
  return controls.map((handle) => {
    const el = peek(handle);
    if (!el?.isConnected) return null;
    if (el.localName === 'area') return imageOf(el) ? markOn(imageOf(el), areaBox(el), bounds, (image, point) => isExposed(el, point) || isExposed(image, point)) : null;
    const labels = isInput(el, 'checkbox', 'radio', 'file') ? labelsOf(el) : [];
    // A styled field is transparent, and is drawn by its label or by what lies under it.
    for (const surface of [...[el, ...labels].filter(isVisible), ...[el].filter(isLaidOut)]) {
      for (const box of boxesOf(surface).slice(0, SAMPLES.length)) {
        const mark = markOn(surface, box, bounds, isExposed);
        if (mark) return mark;
      }
    }
    return null;
  });
}

// Maps a child frame's marks to this frame, keeping what can be seen here too.
function liftMarks(frameHandle, inner, shown) {
  const frame = elementOf(frameHandle);
  const bounds = shown ? boxOfCorners(shown) : EVERYWHERE;
  const isExposed = exposure();
  const lifted = (points) => points.map((point) => outOfFrame(frame, point));
  return inner.map((mark) => mark && markOn(frame, boxOfCorners(lifted(mark.box)), bounds, isExposed, lifted(mark.points)));
}
