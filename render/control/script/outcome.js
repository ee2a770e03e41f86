// What a drag changed, found by comparing the page before the press with the page after the drop.

const SETTLE_MS = 1000; // the longest slide into place that is waited for
const WATCH_LIFE = 300000; // milliseconds after which the watch of a drag that failed ends itself
const STILL_FRAMES = 3;
const HOLDERS = 12; // levels above the pressed element at which the thing that it moves may be
const NEAR_HOLDERS = 3; // levels at which a box that it resizes, or a slider that it sets, may be
const CONTENTS = 20; // children of the pressed element that are watched, as a map's layers are
const SLIDERS = 'input[type=range], [role=slider], [aria-valuenow]';
const OPAQUE = 'canvas, embed, object, iframe, frame';

let dragWatch = null;

const peersOf = (el) => childrenOf(parentOf(el)).filter((at) => isElement(at) && at.localName === el.localName && (at === el || !sightOf(at).gone));

// The indexes that lead to an element, which tell a list that was drawn again from another list.
const pathOf = (el) => (parentOf(el) ? `${pathOf(parentOf(el))}/${peersOf(el).indexOf(el)}` : '');

function boxOnPage(el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  const outer = closest(el, (at) => sightOf(at).style?.position === 'fixed') ? {} : sightOf(parentOf(el) ?? el);
  return { x: x + (outer.scrollX ?? 0), y: y + (outer.scrollY ?? 0), width, height };
}

function standingOf(el) {
  const peers = peersOf(el), parent = parentOf(el);
  return { el, parent, place: peers.indexOf(el) + 1, of: peers.length, text: textOfRow(el), parentText: textOfRow(parent), box: boxOnPage(el) };
}

// The words and field values of the document, and the order of its elements.
function contentOf(roots) {
  const fields = queryRoots('input, textarea, select', roots).map((field) => `${field.value} ${field.checked}`);
  return { words: JSON.stringify([roots.map((root) => (root === document ? root.body : root)?.textContent), fields]), elements: queryRoots('*', roots) };
}

// Begins to watch this document. source and target are handles, or null if they are in another.
function watchDrag(source, target) {
  dragWatch?.stop();
  const roots = allRoots();
  const attributes = new Map(); // element -> Map(name -> first value)
  const observer = new MutationObserver((records) => {
    for (const { target, attributeName, oldValue } of records) {
      const first = attributes.get(target) ?? attributes.set(target, new Map()).get(target);
      if (!first.has(attributeName)) first.set(attributeName, oldValue);
    }
  });
  for (const root of roots) observer.observe(root, { subtree: true, attributes: true, attributeOldValue: true });
  const noteStart = (event) => (watch.start = event);
  addEventListener('dragstart', noteStart, true);
  const watch = (dragWatch = { attributes, content: contentOf(roots), holders: [], contents: [], sliders: [] });
  const expiry = setTimeout(() => watch.stop(), WATCH_LIFE);
  watch.stop = () => {
    clearTimeout(expiry);
    observer.disconnect();
    removeEventListener('dragstart', noteStart, true);
    dragWatch = landing = null;
  };
  if (target !== null) watch.target = { el: peek(target), text: visibleText(peek(target), NAME_LIMIT) };
  if (source === null) return;
  const el = peek(source);
  for (let at = el; at !== document.body && parentOf(at) && watch.holders.length < HOLDERS; at = parentOf(at)) watch.holders.push(standingOf(at));
  watch.inView = el.getBoundingClientRect();
  watch.path = watch.holders.length ? pathOf(el).split('/') : [];
  watch.contents = childrenOf(el).filter(isElement).slice(0, CONTENTS).map((child) => ({ child, box: boxAgainst(child, el) }));
  const near = watch.holders.slice(0, NEAR_HOLDERS).flatMap(({ el }) => [el, ...el.querySelectorAll(SLIDERS)]);
  watch.sliders = [...new Set(near)].filter((at) => at.matches(SLIDERS)).map((slider) => ({ slider, value: settingOf(slider) }));
  // A custom element that shows something but has no children keeps it in a closed shadow root.
  watch.onClosedPart = el.matches('video, audio') || (el.localName.includes('-') && !childrenOf(el).length);
  watch.onCanvas = el.matches(OPAQUE) || [...el.querySelectorAll('canvas')].some((canvas) => areaOf(canvas) > areaOf(el) / 2);
}

const areaOf = (el) => el.getBoundingClientRect().width * el.getBoundingClientRect().height;
const settingOf = (el) => valueOf(el) ?? el.getAttribute('aria-valuenow');

function boxAgainst(child, el) {
  const inner = child.getBoundingClientRect(), outer = el.getBoundingClientRect();
  return { x: inner.x - outer.x, y: inner.y - outer.y };
}

// Reports whether the page has begun an HTML5 drag.
const isNativeDrag = () => dragWatch?.start?.defaultPrevented === false;

// The element that shows what a holder showed. A framework may have drawn it again, or moved only the words.
function successorOf({ el, text }) {
  const isShown = el.isConnected && !sightOf(el).gone;
  if (!text || (isShown && textOfRow(el) === text)) return isShown ? el : null;
  let same = queryRoots(CSS.escape(el.localName)).filter((at) => textOfRow(at) === text && isLaidOut(at));
  if (same.length > 1) same = same.filter((at) => at.classList[0] === el.classList[0]);
  return same.length === 1 ? same[0] : isShown ? el : null;
}

function containerName(el) {
  const heading = (at) => [...at.querySelectorAll('h1, h2, h3, h4, h5, h6, [role=heading], legend, caption')];
  const titled = [el, parentOf(el)].find((at) => at && at !== document.body && heading(at).length === 1 && !heading(at)[0].closest(MARKED_ROWS));
  const given = referenced(el, 'aria-labelledby')[0] ?? (titled && heading(titled)[0]);
  const name = el.getAttribute('aria-label') || (given && visibleText(given, NAME_LIMIT));
  return name ? `${tagOf(el)} "${name}"` : tagOf(el);
}

// The new place of the innermost holder that has one.
function newPlace({ holders, path }) {
  for (const [level, before] of holders.entries()) {
    const el = successorOf(before);
    if (!el) continue;
    const now = standingOf(el);
    const sameList = now.parent === before.parent || (!before.parent.isConnected && pathOf(now.parent) === path.slice(0, -level - 1).join('/'));
    if (sameList && now.of === before.of && now.place !== before.place) return { place: now.place, of: now.of, from: before.place };
    const movedWithParent = el !== before.el && now.parentText === before.parentText && level + 1 < holders.length;
    if (!sameList && !movedWithParent) return { place: now.place, of: now.of, container: containerName(now.parent) };
  }
}

function shiftOf(before, after) {
  const dx = Math.round(after.x - before.x), dy = Math.round(after.y - before.y);
  return dx || dy ? { dx, dy } : undefined;
}

function newShape({ holders, contents, target, inView }) {
  const [pressed] = holders;
  if (!pressed) return;
  const el = successorOf(pressed);
  if (!el) return holders.slice(1, NEAR_HOLDERS).some((holder) => !holder.el.isConnected && successorOf(holder)) ? undefined : { gone: true };
  const moved = shiftOf(pressed.box, boxOnPage(el));
  for (const { el: holder, box, text } of holders.slice(0, moved ? NEAR_HOLDERS : 1)) {
    const { width, height } = holder.getBoundingClientRect();
    const resized = holder.isConnected && Math.abs(width - box.width) + Math.abs(height - box.height) >= 1;
    if (resized && textOfRow(holder) === text) return { moved, size: { width: Math.round(width), height: Math.round(height) } };
  }
  if (moved) return { moved };
  // The way to a target is scrolled by us. Any other scroll is the drag's doing.
  const scrolled = !target && shiftOf(inView, el.getBoundingClientRect());
  if (scrolled) return { panned: scrolled };
  const panned = contents.filter(({ child }) => child.isConnected && !sightOf(child).gone).map(({ child, box }) => shiftOf(box, boxAgainst(child, el))).find(Boolean);
  return panned && textOfRow(el) === pressed.text ? { panned } : undefined;
}

// Libraries leave empty attributes behind, and draggable="false", even when nothing was dragged.
function attributesDiffer({ attributes }) {
  const differs = (el, name, first) => name !== 'draggable' && squeeze(el.getAttribute(name) ?? '') !== squeeze(first ?? '');
  return [...attributes].some(([el, first]) => el.isConnected && [...first].some(([name, value]) => differs(el, name, value)));
}

async function awaitStillness(el) {
  let still = 0, last;
  for (const until = performance.now() + SETTLE_MS; still < STILL_FRAMES && performance.now() < until; ) {
    await nextFrame();
    const now = JSON.stringify(el?.getBoundingClientRect());
    still = now === last && !isShuffling() ? still + 1 : 0;
    last = now;
  }
  forgetSights();
}

// Ends the watch. frames is how many of this document's frames are watched too.
async function dragOutcome(frames) {
  const watch = dragWatch;
  if (!watch) throw new Refusal('gone');
  await awaitStillness(watch.holders[0]?.el);
  watch.stop();
  const roots = allRoots();
  const { words, elements } = contentOf(roots);
  const reworded = words !== watch.content.words;
  const rebuilt = elements.length !== watch.content.elements.length || elements.some((el, i) => el !== watch.content.elements[i]);
  const set = watch.sliders.find(({ slider, value }) => settingOf(slider) !== value);
  const place = reworded || rebuilt ? newPlace(watch) : undefined;
  const targetText = watch.target?.el.isConnected ? visibleText(watch.target.el, NAME_LIMIT) : undefined;
  return {
    ...(place ?? newShape(watch)),
    value: set && settingOf(set.slider),
    target_text: !place && targetText !== watch.target?.text ? targetText : undefined,
    altered: reworded || rebuilt,
    restyled: attributesDiffer(watch),
    onCanvas: watch.onCanvas || watch.target?.el.matches(OPAQUE),
    opaque: watch.onClosedPart || queryRoots(OPAQUE, roots).filter(isVisible).length > frames,
  };
}
