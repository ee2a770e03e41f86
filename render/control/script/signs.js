// Signs of what an action did, which are sent to the host with every reply.

const NOTICES = 'output, [role=alert], [role=status], [role=log], [aria-live=polite], [aria-live=assertive]';
const GLIMPSE_PAUSE = 200; // milliseconds; a toast stays for longer
const GLIMPSES = 15; // enough to cover the longest timer that an action waits for

let isWatching = false;
let changed = false; // since the last outline
let changes = 0; // counts the times that changed was set
let downloads = 0;

function noteChange() {
  changed = true;
  changes++;
}

// The host only needs to know that something changed, so stop observing after the first change.
const changeWatcher = new MutationObserver(() => {
  noteChange();
  changeWatcher.disconnect();
});

function watchForChange(roots) {
  [isWatching, changed] = [true, false];
  for (const root of roots) changeWatcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

// These show and hide things without touching the DOM.
for (const type of ['toggle', 'change', 'invalid']) addEventListener(type, noteChange, true);

globalThis.navigation?.addEventListener('navigate', (event) => {
  if (event.downloadRequest !== null) downloads++;
});

// A toast may come and go while the host waits for the page to settle, so notices are sampled after each input.
const glimpsed = new Set();
let glimpseTimer;

function glimpse(left) {
  clearTimeout(glimpseTimer);
  glimpseTimer = left && setTimeout(() => {
    forgetSights();
    for (const notice of document.querySelectorAll(NOTICES)) glimpsed.add(visibleText(notice, NAME_LIMIT));
    glimpse(left - 1);
  }, GLIMPSE_PAUSE);
}

for (const type of ['click', 'keydown']) {
  addEventListener(type, () => {
    glimpsed.clear();
    glimpse(GLIMPSES);
  }, true);
}

// A form that fails validation focuses a field and shows a bubble, which is not in the DOM.
const refusedFields = new Set();
addEventListener('invalid', (event) => refusedFields.add(event.target), true);

// Ends the sampling, and gives what it saw.
function takeGlimpses() {
  const field = focusedElement();
  if (refusedFields.has(field) && field.matches(':user-invalid')) glimpsed.add(`${nameOf(field) || tagOf(field)}: ${field.validationMessage}`);
  refusedFields.clear();
  const texts = [...glimpsed].filter(Boolean);
  glimpsed.clear();
  glimpse(0);
  return texts;
}

function takeSigns() {
  const signs = { changed, downloads };
  downloads = 0;
  return signs;
}
