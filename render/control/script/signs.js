// Signs of what an action did, which ride back to the host on every reply.

let changed = false;
let downloads = 0;

// One change is all that the host needs to know of, so a busy page pays for no more.
const changeWatcher = new MutationObserver(() => {
  changed = true;
  changeWatcher.disconnect();
});

function watchForChange(roots) {
  changed = false;
  for (const root of roots) changeWatcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

// These show and hide things without touching the DOM.
for (const type of ['toggle', 'change', 'invalid']) addEventListener(type, () => (changed = true), true);

globalThis.navigation?.addEventListener('navigate', (event) => {
  if (event.downloadRequest !== null) downloads++;
});

function takeSigns() {
  const signs = { changed, downloads };
  downloads = 0;
  return signs;
}
