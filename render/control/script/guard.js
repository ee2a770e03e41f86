// Making sure that a press lands on the element that was aimed at, and noting where its release does.

const GUARD_LIFE = 3000; // milliseconds after which a guard that was not disarmed removes itself
const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];

let guard = null;

// Checks the next press when it arrives. If it is not on the element, or the element has changed, the page gets none of
// its events. isTarget is false in the documents around the element's own, where handle is a frame's element and any
// press is blocked. hold is how long the button stays down.
function arm(handle, hold, isTarget) {
  disarm();
  const armed = (guard = { el: peek(handle), stop: new AbortController(), refusal: null, passed: false });
  const judge = (event) => {
    if (!event.isTrusted) return;
    if (armed.passed) {
      if (event.type !== 'pointerup') return;
      armed.stray = judgeRelease(armed.el, event);
      return armed.stop.abort();
    }
    armed.refusal ??= judgePress(handle, event, isTarget);
    armed.passed = !armed.refusal;
    if (armed.passed) return void Object.assign(armed, { name: nameOf(fieldOf(armed.el)), closed: isClosed(armed.el) });
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, judge, { capture: true, signal: armed.stop.signal });
  setTimeout(() => armed.stop.abort(), GUARD_LIFE + hold);
}

const isClosed = (el) => ariaOf(fieldOf(el), 'aria-expanded') !== 'true';
const targetOf = (event) => event.composedPath().find((node) => node instanceof Element);

function judgePress(handle, event, isTarget) {
  forgetSights();
  try {
    const el = elementOf(handle);
    const hit = targetOf(event);
    if (!isTarget && hit === el) return new Refusal('moving');
    return reach(hit, el) || reach(elementAt(event), el) ? null : coveredBy(hit, el);
  } catch (refusal) {
    return refusal instanceof Refusal ? refusal : null;
  }
}

// Gives what the button came up on, if the press moved el away, covered it or had it drawn again. An element that the
// press removed has answered it.
function judgeRelease(el, event) {
  forgetSights();
  const hit = targetOf(event);
  if (!el || reach(hit, el) || reach(elementAt(event), el)) return null;
  const other = operatedBy(hit);
  if (el.isConnected) return isLaidOut(el) ? other : null;
  return other.localName === el.localName && other.textContent === el.textContent ? other : null;
}

let stray = null;

// Ends the guard. Returns its reason if it had to stop the press, the element's name at the press, and whether the
// release strayed. A press that opened the element's menu needed no click.
function verdict() {
  const { refusal, name, closed, el } = guard ?? {};
  stray = closed && !isClosed(el) ? null : guard?.stray;
  disarm();
  return { refusal, name, strayed: Boolean(stray) };
}

const strayRelease = () => describeHit(stray);

function disarm() {
  guard?.stop.abort();
  guard = null;
}
