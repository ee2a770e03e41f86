// What covers an element outside the viewport, where the browser does no hit testing. It is judged from the page's
// positioned, painted boxes and CSS's order of painting.

const BAND = 256; // pixels: the height of the strips by which layers are looked up
const BANDS = 128; // the most strips that one layer is filed under; no picture is taller

class Layers {
  #byBand = new Map();
  #order = new Map(); // element -> its place in the flat tree

  constructor() {
    const waiting = [document.documentElement];
    for (let el; (el = waiting.pop());) {
      if (sightOf(el).gone) continue;
      this.#order.set(el, this.#order.size);
      if (sightOf(el).style.position !== 'static' && isPainted(el) && isVisible(el)) this.#file(el);
      for (const child of childrenOf(el).reverse()) if (isElement(child)) waiting.push(child);
    }
  }

  #file(el) {
    const box = overlapOf(el.getBoundingClientRect(), clipAround(el));
    const first = Math.floor(Math.max(box.top, -scrollY) / BAND);
    for (let band = first; band * BAND < box.bottom && band < first + BANDS; band++) {
      if (!this.#byBand.has(band)) this.#byBand.set(band, []);
      this.#byBand.get(band).push({ el, box });
    }
  }

  covers(el, point) {
    const isOver = (layer) => holdsPoint(layer.box, point) && !within(el, layer.el) && !within(layer.el, el) && this.#paintsLater(layer.el, el);
    return this.#byBand.get(Math.floor(point.y / BAND))?.some((layer) => isOver(layer) && !(el.matches(FIELDS) && isOwnDecoration(layer.el, el))) ?? false;
  }

  #paintsLater(a, b) {
    const [ofA, ofB] = [stackOf(a), stackOf(b)];
    const parting = ofA.findIndex((entry, i) => entry.el !== ofB[i]?.el);
    const [mine, theirs] = [ofA[parting], ofB[parting]];
    if (!mine || !theirs) return mine !== undefined;
    return mine.level === theirs.level ? this.#order.get(mine.el) > this.#order.get(theirs.el) : mine.level > theirs.level;
  }
}

function isPainted(el) {
  const { backgroundColor, backgroundImage } = sightOf(el).style;
  return alphaOf(backgroundColor) >= FAINT || backgroundImage !== 'none' || el.matches('img, video, canvas, iframe');
}

// The stacking contexts around an element, outermost first, and then the box that it is painted with. A box that is
// not positioned is painted below those of level 0.
function stackOf(el) {
  const stack = [];
  for (let at = el; at && at !== document.documentElement; at = parentOf(at)) {
    if (isTopLayer(at)) return [{ el: at, level: Infinity }, ...stack];
    const { position, zIndex, opacity, transform, isolation } = getComputedStyle(at);
    const placed = position !== 'static';
    const isContext = (placed && zIndex !== 'auto') || /fixed|sticky/.test(position) || opacity < 1 || transform !== 'none' || isolation === 'isolate';
    if (isContext || (placed && !stack.length)) stack.unshift({ el: at, level: (placed && Number(zIndex)) || 0 });
  }
  return stack.length ? stack : [{ el, level: -0.5 }];
}
