// The page with the rows that it has recycled. Long lists keep only the rows near the view, and drop or reuse the rest.
// Each reading is matched with the last one. A row that left while it was out of view, or to make room for those that a
// press loaded, stays in the record as gone. Anything else that left was replaced, as a spinner or a count is.
//
// Here an element's record also has:
//   top, height  its box, measured as if nothing were scrolled
//   kidsAt       its top when its kids were measured
//   kind, key    what makes it like its siblings, and what tells it from them
//   size         the length of its markup
// A place also has the view of the pane around it, and pinned for what does not scroll with that.

const KEY_CHARS = 200;
const WAITING = /^(loading|fetching|please wait|wird geladen|lädt|chargement|cargando|carregando|caricamento|загрузка|読み込み中|加载中)(.*(…|\.\.\.))?$/i;

let memory = null;

function forget() {
  memory?.watcher.disconnect();
  memory = null;
}

// Brings the record up to date. Only what has changed is read again, unless afresh.
function remember({ afresh = false, pressed = false } = {}) {
  if (!memory) {
    memory = { dirty: new Set(), watcher: new MutationObserver(noteChanges) };
    watchRoot(document);
  }
  if (memory.frozen) return memory.root;
  noteChanges(memory.watcher.takeRecords());
  Object.assign(memory, { afresh, pressed });
  forgetStyles();
  if (afresh || !memory.root || memory.dirty.size) memory.root = recordOf(document.documentElement, rootPlace(), memory.root);
  memory.dirty.clear();
  return memory.root;
}

const watchRoot = (root) => memory.watcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });

function noteChanges(changes) {
  for (const { target } of changes) {
    // A change among a host's children shows in its slots.
    for (const start of [target instanceof ShadowRoot ? target.host : target, ...(target.shadowRoot?.querySelectorAll('slot') ?? [])]) {
      for (let node = start; node && !memory.dirty.has(node); node = parentOf(node)) memory.dirty.add(node);
    }
  }
}

const isUntouched = (node, old) => old?.node === node && !old.gone && !memory.dirty.has(node);

function withMemory(record, nodes, outer, style, old) {
  const { node } = record;
  if (node.shadowRoot) {
    memory.hasShadows = true;
    watchRoot(node.shadowRoot);
  }
  Object.assign(record, measure(node, outer));
  const place = style ? placeWithin(record, style, outer) : outer;
  const before = old?.kids.filter((kid) => kid.kids) ?? [];
  for (const kid of before) kid.top += old.top - old.kidsAt;
  const { partners, gone } = matchRows(before, nodes.filter(isElement), place);
  const kids = nodes.map((child) => kidOf(child, place, partners.get(child)));
  record.kids = gone.size ? withGone(kids, before, gone, partners) : kids;
  record.size = record.kids.reduce((size, kid) => size + (kid.size ?? kid.html.length), record.open.length + record.close.length);
  return Object.assign(record, { kidsAt: record.top, kind: kindOf(node), key: keyOf(node) });
}

function measure(el, place) {
  const { top, height } = el.getBoundingClientRect();
  return { top: top + place.scrolled, height };
}

function placeWithin({ node, top, height }, style, place) {
  const pinned = place.pinned || (/fixed|sticky/.test(style.position) && height < innerHeight / 2);
  if (!/auto|scroll/.test(style.overflowY) || !scrollsDown(node)) return { ...place, pinned };
  return { ...place, pinned: false, scrolled: place.scrolled + node.scrollTop, view: { top: top + node.scrollTop, bottom: top + node.scrollTop + height, scrolled: node.scrollTop > 0 } };
}

function kidOf(node, place, old) {
  if (old && isUntouched(node, old) && !memory.afresh) return Object.assign(old, measure(node, place));
  // Some lists keep a row's box and take out its content.
  if (old?.key && isOutOfView(old, place) && !keyOf(node)) return Object.assign(old, { node, gone: false });
  return recordOf(node, place, old);
}

const kindOf = (el) => `${el.localName} ${el.getAttribute('class')?.match(/[^\s\d]+/) ?? ''} ${el.firstElementChild?.localName ?? ''}`;
const flatText = (node) => (isElement(node) ? childrenOf(node).map(flatText).join('') : isText(node) ? node.data : '');

// The key is empty for an element with nothing to read, or that only stands in for a row.
function keyOf(el) {
  const text = (memory.hasShadows || el.shadowRoot ? flatText(el) : el.textContent).trim();
  if (text.length <= BADGE_CHARS && (WAITING.test(text) || el.matches('[aria-busy=true], [class*=skeleton i], [class*=shimmer i]'))) return '';
  const link = el.matches('a, img') ? el : el.querySelector('a[href], img[src]');
  const address = link?.getAttribute('href') ?? link?.getAttribute('src') ?? '';
  return text || address ? `${address.slice(0, KEY_CHARS)}\n${text.length > KEY_CHARS ? text.slice(0, KEY_CHARS) + text.length + text.slice(-KEY_CHARS) : text}` : '';
}

// A list may drop a row that is still in the upper half of the view, as when it does not count the header above it.
const isPast = (top, view) => top < (view.top + view.bottom) / 2 && view.scrolled;
const isOutOfView = ({ top, height }, { view, pinned }) => !pinned && height > 0 && (isPast(top, view) || top + height > view.bottom);
const isPassed = ({ top, height }, { view, pinned }) => !pinned && isPast(top, view) && height < (view.bottom - view.top) / 2;
const isAt = (old, top) => Math.abs(old.top - top) <= old.height / 2;

// Finds the record that each element continues, and the records that are gone. Elements are paired first if they did
// not change, then by what they say, and last by their places.
function matchRows(before, elements, place) {
  const partners = new Map();
  const left = new Set(before);
  const byNode = new Map(before.filter((old) => !old.gone).map((old) => [old.node, old]));
  const pair = (el, old) => old && left.delete(old) && partners.set(el, old);
  const pairEach = (find) => elements.filter((el) => !partners.has(el)).forEach((el) => pair(el, find(el)));
  pairEach((el) => isUntouched(el, byNode.get(el)) && byNode.get(el));
  if (!left.size) return { partners, gone: left };

  const fresh = new Map(elements.filter((el) => !partners.has(el)).map((el) => [el, { key: keyOf(el), ...measure(el, place) }]));
  const byKey = Map.groupBy(left, (old) => old.key);
  const twinsOf = (el) => (fresh.get(el).key && byKey.get(fresh.get(el).key)) || [];
  pairEach((el) => twinsOf(el).find((old) => left.has(old) && isAt(old, fresh.get(el).top)));
  const shifted = new Set(); // kinds whose rows have moved to the places of others
  pairEach((el) => {
    const [twin, other] = twinsOf(el).filter((old) => !old.gone);
    if (twin && !other && left.has(twin) && fresh.get(el).top < twin.top) shifted.add(twin.kind);
    return !other && twin;
  });

  const kinds = Map.groupBy(before.filter((old) => old.key), (old) => old.kind);
  const turned = new Set([...kinds.keys()].filter((kind) => isTurned(kinds.get(kind), left, fresh)));
  const isList = [...kinds.values()].some((rows) => rows.length > 1);
  const mayBeGone = (old) => {
    if (!old.key || !old.height) return false;
    if (kinds.get(old.kind).length > 1) return memory.pressed || isOutOfView(old, place);
    return isList && isPassed(old, place); // such as a first row, or the heading of a group
  };
  const continues = (el, old) => {
    if (!left.has(old) || turned.has(old.kind)) return false;
    if (!mayBeGone(old)) return true;
    return !shifted.has(old.kind) && (isAt(old, fresh.get(el).top) || (old.node === el && !isOutOfView(old, place)));
  };
  pairEach((el) => byNode.has(el) && continues(el, byNode.get(el)) && byNode.get(el));
  const byKind = Map.groupBy([...left].filter((old) => !old.gone), (old) => old.kind);
  pairEach((el) => byKind.get(kindOf(el))?.find((old) => continues(el, old)));
  return { partners, gone: new Set([...left].filter((old) => old.gone || mayBeGone(old))) };
}

// Reports whether a press has put others in the place of all these rows. Columns that have grown do not count.
function isTurned(rows, unpaired, fresh) {
  const shown = rows.filter((old) => !old.gone);
  const hasGrown = (old) => fresh.get(old.node)?.key.startsWith(old.key.slice(0, KEY_CHARS));
  return memory.pressed && shown.length > 1 && shown.every((old) => unpaired.has(old)) && !shown.every(hasGrown);
}

// Puts each gone row after the row that it followed. Reused elements are in no order, so the others go by their places.
function withGone(kids, before, gone, partners) {
  const nodeOf = new Map([...partners].map(([node, old]) => [old, node]));
  const following = new Map();
  let anchor = null;
  for (const old of before) {
    if (gone.has(old)) {
      if (!following.has(anchor)) following.set(anchor, []);
      following.get(anchor).push(Object.assign(old, { gone: true }));
    } else if (old.key && nodeOf.has(old)) anchor = nodeOf.get(old);
  }
  let top = -Infinity;
  const placed = kids.map((kid) => ({ kid, top: (top = kid.height > 0 ? kid.top : top) })).sort((a, b) => a.top - b.top || 0);
  return [following.get(null) ?? [], ...placed.flatMap(({ kid }) => [kid, following.get(kid.node) ?? []])].flat();
}
