// What a person can see. Answers are remembered for the length of one call from the host.

const FAINT = 0.05; // opacity or alpha below which nothing can be read
const TINY = 2; // pixels: a box or a font smaller than this shows nothing
const FAR = 5000; // pixels: an offset this large exists only to hide something
const CLOSING = 500; // milliseconds: a longer fade is not the closing of a popup

let sights = new Map();
const forgetSights = () => (sights = new Map());

// Describes an element, given its ancestors:
//   gone      it has no box, and nothing inside it has
//   veiled    it is transparent or clipped away, with all that it holds
//   scrollX/Y how far its ancestors are scrolled, to tell "scrolled past" from "off screen"
function sightOf(el) {
  let sight = sights.get(el);
  if (sight) return sight;
  const unknown = [el];
  for (let at = parentOf(el); at && !(sight = sights.get(at)); at = parentOf(at)) unknown.push(at);
  sight ??= { scrollX, scrollY };
  for (const at of unknown.reverse()) sights.set(at, (sight = look(at, sight)));
  return sight;
}

function look(el, outer) {
  if (outer.gone) return outer;
  const style = getComputedStyle(el);
  const display = style.display;
  if (display === 'none') return { gone: true };
  if (display !== 'contents' && !el.checkVisibility() && !el.closest('select')) return { gone: true };
  const sight = { style, display, veiled: outer.veiled, scrollX: outer.scrollX, scrollY: outer.scrollY, scrolls: outer.scrolls };
  const { opacity } = style;
  sight.veiled ||= opacity < FAINT ? !isFadingIn(el) : opacity < 1 && isFadingOut(el);
  sight.veiled ||= /opacity\((.+?)\)/.exec(style.filter)?.[1] < FAINT;
  if (display === 'inline' || display === 'contents' || el === document.documentElement) return sight;
  sight.veiled ||= isClippedAway(el, style);
  if (style.overflow !== 'visible' && el !== document.scrollingElement) {
    sight.scrollX += el.scrollLeft;
    sight.scrollY += el.scrollTop;
    sight.scrolls ||= /auto|scroll/.test(style.overflow);
  }
  return sight;
}

const isFadingIn = (el) => el.getAnimations().some((a) => a.playState === 'running' && a.effect.getKeyframes().at(-1)?.opacity > FAINT);

// A menu that is closing is as good as gone.
const isFadingOut = (el) => el.getAnimations().some(({ playState, effect }) => {
  const { endTime, direction } = effect.getComputedTiming();
  return playState === 'running' && endTime <= CLOSING && direction === 'normal' && effect.getKeyframes().at(-1)?.opacity < FAINT;
});

function isClippedAway(el, style) {
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) && /absolute|fixed/.test(style.position)) return true;
  if (/^(inset\((50|100)%\)|circle\(0(px|%)?[ )])/.test(style.clipPath)) return true;
  if (style.overflow === 'visible' || el === document.body) return false;
  const box = el.getBoundingClientRect();
  const flat = (box.width < TINY && style.overflowX !== 'visible') || (box.height < TINY && style.overflowY !== 'visible');
  return flat && !holdsEscapee(el, style);
}

// A fixed box, or an absolute one under an unpositioned parent, is not clipped by that parent.
function holdsEscapee(el, style) {
  const escapes = style.position === 'static' ? /absolute|fixed/ : /fixed/;
  return childrenOf(el).some((child) => isElement(child) && escapes.test(getComputedStyle(child).position));
}

// Reports whether no scrolling could bring the box into view.
function isOffScreen(el, box, sight) {
  const root = document.documentElement;
  const rightToLeft = sight.style.direction === 'rtl';
  const leftEdge = rightToLeft ? -FAR : 0;
  if (box.bottom + sight.scrollY <= 0) return !closest(el, (at) => sightOf(at).style.flexDirection === 'column-reverse');
  if (box.right + sight.scrollX <= leftEdge) return !(rightToLeft && sight.scrolls);
  if (sight.scrolls || (box.left < innerWidth && box.top < innerHeight)) return false;
  const placed = closest(el, (at) => /absolute|fixed/.test(sightOf(at).style.position));
  if (!placed) return false;
  const { position, top } = sightOf(placed).style;
  if (position === 'fixed') return !hasBoxOnScreen(placed);
  return box.left + scrollX > root.clientWidth + FAR || (parseFloat(top) > FAR && box.top + scrollY > document.body.offsetHeight + FAR);
}

function hasBoxOnScreen(el) {
  const box = el.getBoundingClientRect();
  return box.left < innerWidth && box.top < innerHeight;
}

// The boxes that an element draws. One with no size of its own is drawn by its children.
function boxesOf(el) {
  const own = [...el.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  return own.length ? own : childrenOf(el).flatMap((child) => (isElement(child) ? boxesOf(child) : textBoxes(child)));
}

// One range is reused, because the document must update every live range at each change.
const ruler = new Range();

function rangeOver(node) {
  ruler.selectNodeContents(node);
  return ruler;
}

const textBoxes = (node) => [...rangeOver(node).getClientRects()].filter((box) => box.width > 0 && box.height > 0);

// Reports whether the element takes up room where a pointer can reach it, transparent or not.
function isLaidOut(el) {
  if (el.localName === 'area') return imageOf(el) !== undefined;
  const sight = sightOf(el);
  if (sight.gone || sight.style.visibility !== 'visible') return false;
  return boxesOf(el).some((box) => !isOffScreen(el, box, sight));
}

const isVisible = (el) => isLaidOut(el) && !sightOf(el).veiled;

function imageOf(area) {
  const name = area.closest('map')?.getAttribute('name');
  return [...document.images].find((image) => image.useMap === `#${name}` && isVisible(image));
}

// Reports whether a person can read a text node.
function isLegible(node) {
  if (!sights.has(node)) sights.set(node, { legible: looksLegible(node) });
  return sights.get(node).legible;
}

function looksLegible(node) {
  const el = parentOf(node);
  const sight = sightOf(el);
  if (sight.gone || sight.veiled) return false;
  if (el.localName === 'details' && !el.open) return false;
  if (el.closest('select, textarea')) return true;
  sight.inked ??= hasInk(el, sight.style);
  if (!sight.inked) return false;
  const box = rangeOver(node).getBoundingClientRect();
  return box.width > 0 && box.height >= TINY && !isOffScreen(el, box, sight) && !showsSecret(node, box);
}

function hasInk(el, style) {
  if (style.visibility !== 'visible' || parseFloat(style.fontSize) < TINY || style.contentVisibility === 'hidden') return false;
  if (el instanceof SVGElement) return true;
  const ink = style.webkitTextFillColor;
  if (alphaOf(ink) >= FAINT && ink !== backdropOf(el)) return true;
  const paintedThrough = closest(el, (at) => sightOf(at).style.backgroundClip.includes('text'));
  return paintedThrough !== null || style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0;
}

const alphaOf = (colour) => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);

// The plain colour behind an element, or null where a picture or another layer might be there.
function backdropOf(el) {
  const painted = closest(el, (at) => (sightOf(at).backdrop = ownBackdrop(sightOf(at))) !== undefined);
  const backdrop = painted ? sightOf(painted).backdrop : window === top ? 'rgb(255, 255, 255)' : null;
  for (let at = el; at !== painted; at = parentOf(at)) sightOf(at).backdrop = backdrop;
  return backdrop;
}

// undefined means that the parent's backdrop shows through.
function ownBackdrop({ backdrop, style, display }) {
  if (backdrop !== undefined) return backdrop;
  if (style.backgroundImage !== 'none') return null;
  if (alphaOf(style.backgroundColor) > 0) return style.backgroundColor;
  return style.position !== 'static' || display === 'grid' || style.colorScheme.includes('dark') ? null : undefined;
}

const isInline = (el) => el.localName !== 'br' && /^(inline|contents)$/.test(sightOf(el).display);

// The text that a person can read in an element, cut after about limit characters.
function visibleText(root, limit = Infinity) {
  let text = '';
  const visit = (node) => {
    if (isText(node)) {
      if (!node.data.trim()) text += ' ';
      else if (isLegible(node)) text += node.data;
    } else if (isElement(node) && !sightOf(node).gone && node.localName !== 'textarea') {
      const gap = isInline(node) ? '' : ' ';
      text += gap;
      for (const child of childrenOf(node)) if (text.length < limit) visit(child);
      text += gap;
    }
  };
  visit(root);
  return squeeze(text);
}

// The modal dialog that makes the rest of the page inert, if one is open.
function topModal(roots) {
  const modals = queryRoots('dialog:modal', roots);
  return modals.findLast((modal) => within(focusedElement(), modal)) ?? modals.at(-1);
}

const isInert = (el) => closest(el, (at) => at.hasAttribute('inert')) !== null;
