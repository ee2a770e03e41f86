// What style sheets hide, as a job reads a page. Unlike sight.js, this spares what a click or a scroll would show.

const UNSTYLED_TAGS = words('html body head title meta link base script style template noscript noframes img picture source track area map br wbr option optgroup slot');
const INLINE_TAGS = words('a abbr b button del em font i ins label mark s small span strong sub sup time u');
const PANEL_NAME = /(^|[\s_-])(tabs?|tabbed|tab(pane|panel|content)|accordion|collapse|collapsible|faq|answer|spoiler|slides?|carousel)($|[\s_-])/i;
const PANELS_NAME = /(^|[\s_-])(tabs|tabbed-(set|content)|tabs?-?(content|container|panels)|accordion([_-]+item)?|faqs?([_-]+item)?)($|\s)/i;
const SURE_VIEW = 0.75; // the upper part of the screen, in which an element that waits for a scroll has been revealed

// Returns 'hidden' for an element that nobody is shown, 'spoken' for one that only screen readers get, and otherwise ''.
function concealment(el, style) {
  if (style.display === 'none') return isClosedPanel(el) ? '' : 'hidden';
  if (style.visibility !== 'visible' || style.opacity < FAINT) {
    return hasText(el) && !isClosedPanel(el) && !awaitsReveal(el, style) && !showsPart(el, style) ? 'hidden' : '';
  }
  if (!el.firstElementChild && style.fontSize === '0px') return 'spoken';
  if (style.position !== 'absolute' || !isOutOfSight(el, style)) return '';
  // Beside a twin for the eye, as in a formula or a price in pieces, this is the copy that can be read.
  return el.parentElement?.querySelector(':scope > [aria-hidden=true]') ? '' : 'spoken';
}

const hasText = (el) => /\S/.test(el.textContent);
const nameWords = (el) => `${el?.getAttribute('class') ?? ''} ${el?.getAttribute('id') ?? ''}`.replace(/(?<=[a-z])(?=[A-Z])/g, '-');

// A closed tab, fold or slide is content, since a click opens it.
function isClosedPanel(el) {
  const role = el.getAttribute('role');
  if (INLINE_TAGS.has(el.localName) || /dialog|tooltip|alert|status/.test(role) || /modal/i.test(nameWords(el))) return false;
  if (role === 'tabpanel' || role === 'region' || PANEL_NAME.test(nameWords(el)) || PANELS_NAME.test(nameWords(el.parentElement))) return true;
  const before = el.previousElementSibling;
  if (before?.matches('[aria-expanded], :has(> [aria-expanded]), input + label')) return true;
  if (before?.matches('h2, h3, h4, h5, h6, dt') && getComputedStyle(before).cursor === 'pointer') return true;
  return controlledIDs().has(el.getAttribute('id'));
}

let controlled; // for the length of one reading

function controlledIDs() {
  const names = ['aria-controls', 'data-target', 'data-bs-target', 'href'];
  controlled ??= new Set(queryRoots('[aria-controls], [data-target], [data-bs-target], [href^="#"]').flatMap(
    (opener) => names.flatMap((name) => opener.getAttribute(name)?.match(/[^\s#]+/g) ?? [])));
  return controlled;
}

// Pages keep their sections transparent until a scroll brings them into view, or until they have loaded.
function awaitsReveal(el, style) {
  if (el.getAnimations().length || el.querySelector('main, h1')) return true;
  if (/absolute|fixed/.test(style.position)) return false;
  const box = el.getBoundingClientRect();
  const fades = el.style?.opacity || (style.opacity < FAINT && parseFloat(style.transitionDuration) > 0);
  return (fades || !style.display.startsWith('inline')) && (box.top < 0 || box.bottom > innerHeight * SURE_VIEW);
}

// Visibility is inherited, so it may come from a part that awaits its reveal, and a child may undo it.
function showsPart(el, style) {
  if (style.opacity < FAINT) return false;
  const isShown = (other) => getComputedStyle(other).visibility === 'visible';
  return !isShown(parentOf(el)) || [...el.querySelectorAll('*')].some(isShown);
}

function isOutOfSight(el, style) {
  if (!hasText(el) || el.querySelector('math') || isClosedPanel(el)) return false;
  const box = el.getBoundingClientRect();
  const tiny = box.width > 0 && box.width < TINY && box.height < TINY && style.overflow !== 'visible';
  return tiny || /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || Math.min(parseFloat(style.left), parseFloat(style.top)) <= -FAR;
}
