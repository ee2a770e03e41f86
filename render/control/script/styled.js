// What style sheets hide, as a job reads a page. Unlike sight.js, this spares what a click or a scroll would show.

const UNSTYLED_TAGS = words('html body head title meta link base script style template noscript noframes img picture source track area map br wbr option optgroup slot');
const INLINE_TAGS = words('a abbr b button del em font i ins label mark s small span strong sub sup time u');
const PANEL_NAME = /(^|[\s_-])(tabs?|tabbed|tab(pane|panel|content)|accordion|collapse|collapsible|faq|answer|spoiler|slides?|carousel)($|[\s_-])/i;
const REST_NAME = /(^|[\s_-])(more|moretext|rest|full-text|truncated)($|[\s_-])/i;
const PANELS_NAME = /(^|[\s_-])(tabs|tabbed-(set|content)|tabs?-?(content|container|panels)|accordion([_-]+item)?|faqs?([_-]+item)?|slide(s|r|show)|carousel(-inner)?)($|\s)/i;
const BADGE_CHARS = 40;
const SURE_VIEW = 0.75; // the upper part of the screen, in which an element that waits for a scroll has been revealed

// These are remembered for the length of one reading.
let controlled;
const visibleWithin = new Map();

function forgetStyles() {
  controlled = undefined;
  visibleWithin.clear();
}

// Returns 'hidden' for an element that nobody is shown, 'spoken' for one that only screen readers get, and otherwise ''.
function concealment(el, style) {
  const { display } = style;
  if (display === 'none') return isClosedPanel(el) ? '' : 'hidden';
  if (style.visibility !== 'visible' || style.opacity < FAINT || (display !== 'inline' && isSquashedBadge(el, style))) {
    return hasText(el) && !isClosedPanel(el) && !awaitsReveal(el, style) && !showsPart(el, style) ? 'hidden' : '';
  }
  if (!el.firstElementChild && style.fontSize === '0px') return 'spoken';
  if (style.position !== 'absolute' || !isOutOfSight(el, style)) return '';
  // Beside a twin for the eye, as in a formula or a price in pieces, this is the copy that can be read.
  return el.parentElement?.querySelector(':scope > [aria-hidden=true]') ? '' : 'spoken';
}

// A longer text with no size is more often a fold that is known by nothing else.
function isSquashedBadge(el, style) {
  if (el.childElementCount > 1) return false;
  const squashed = style.overflowY === 'hidden' ? style.height === '0px' : style.transform.startsWith('matrix(0, 0, 0, 0,');
  return squashed && el.textContent.length <= BADGE_CHARS && !holdsEscapee(el, style);
}

const hasText = (el) => /\S/.test(el.textContent);
const nameWords = (el) => `${el?.getAttribute('class') ?? ''} ${el?.getAttribute('id') ?? ''}`.replace(/(?<=[a-z])(?=[A-Z])/g, '-');

// A closed tab, fold or slide is content, since a click opens it. So is the rest of a text that "Read more" shows.
function isClosedPanel(el) {
  const role = el.getAttribute('role');
  if (REST_NAME.test(nameWords(el)) && el.textContent.length > BADGE_CHARS / 4 && !el.matches('a, button')) return true;
  if (INLINE_TAGS.has(el.localName) || /dialog|tooltip|alert|status/.test(role) || /modal/i.test(nameWords(el))) return false;
  if (role === 'tabpanel' || role === 'region' || PANEL_NAME.test(nameWords(el)) || PANELS_NAME.test(nameWords(el.parentElement))) return true;
  return isOpener(el.previousElementSibling) || controlledIDs().has(el.getAttribute('id'));
}

function isOpener(el) {
  if (!el || el.matches('button:not([aria-expanded]), a:not([aria-expanded])')) return false; // more often "Add to cart" before a notice
  if (el.matches('dt, [aria-expanded], [onclick], :has(> [aria-expanded]), input + label, :is(h2, h3, h4, h5, h6):has(button, a[href^="#"])')) return true;
  return /[?？]\s*$/.test(el.textContent) || (el.matches('h2, h3, h4, h5, h6') && getComputedStyle(el).cursor === 'pointer');
}

// The IDs that an attribute or a handler of some control names.
function controlledIDs() {
  const names = ['aria-controls', 'data-target', 'data-bs-target', 'data-tab', 'href'];
  const namedBy = (opener) => [
    ...names.flatMap((name) => opener.getAttribute(name)?.match(/[^\s#]+/g) ?? []),
    ...(opener.getAttribute('onclick')?.match(/(?<=['"]#?)[\w-]+(?=['"])/g) ?? []),
  ];
  controlled ??= new Set(queryRoots('[aria-controls], [data-target], [data-bs-target], [data-tab], [href^="#"], [onclick]').flatMap(namedBy));
  return controlled;
}

// Pages keep their sections transparent until a scroll brings them into view, or until they have loaded.
function awaitsReveal(el, style) {
  if (el.getAnimations().length || el.querySelector('main, h1')) return true;
  if (/absolute|fixed/.test(style.position)) return false;
  const box = el.getBoundingClientRect();
  return (style.opacity < FAINT || !style.display.startsWith('inline')) && (box.top < 0 || box.bottom > innerHeight * SURE_VIEW);
}

// Visibility is inherited, so it may come from a part that awaits its reveal, and a child may undo it.
function showsPart(el, style) {
  if (style.opacity < FAINT || style.visibility === 'visible') return false;
  return holdsVisible(el) || !holdsVisible(parentOf(el));
}

function holdsVisible(el) {
  if (!visibleWithin.has(el)) visibleWithin.set(el, getComputedStyle(el).visibility === 'visible' || childrenOf(el).filter(isElement).some(holdsVisible));
  return visibleWithin.get(el);
}

function isOutOfSight(el, style) {
  if (!hasText(el) || el.querySelector('math') || isClosedPanel(el)) return false;
  const box = el.getBoundingClientRect();
  const tiny = box.width > 0 && box.width < TINY && box.height < TINY && style.overflow !== 'visible';
  return tiny || /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || Math.min(parseFloat(style.left), parseFloat(style.top)) <= -FAR;
}
