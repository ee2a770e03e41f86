// The live DOM as HTML, with open shadow roots in place and fields showing what they hold now.

const VOID_TAGS = words('area base br col embed hr img input link meta source track wbr');
const UNDRAWN_TAGS = words('head title meta link base script style template');

const escapeText = (text) => text.replace(/[&<>]/g, (c) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[c]);
const escapeValue = (text) => escapeText(text).replaceAll('"', '&quot;');

function attributesOf(el) {
  const attributes = new Map(el.getAttributeNames().map((name) => [name, el.getAttribute(name)]));
  const flag = (name, on) => (on ? attributes.set(name, '') : attributes.delete(name));
  if (el instanceof HTMLOptionElement) flag('selected', el.selected);
  if (isInput(el, 'checkbox', 'radio')) flag('checked', el.checked);
  else if (el instanceof HTMLInputElement && (el.value || attributes.has('value'))) attributes.set('value', valueOf(el) ?? el.value);
  return attributes;
}

function startTag(tag, attributes) {
  let html = `<${tag}`;
  for (const [name, value] of attributes) html += ` ${name}="${escapeValue(value)}"`;
  return `${html}>`;
}

function element(el, attributes, inner) {
  const start = startTag(el.localName, attributes);
  return VOID_TAGS.has(el.localName) ? start : `${start}${inner()}</${el.localName}>`;
}

const holdsTypedText = (el) => el instanceof HTMLTextAreaElement || (el.isContentEditable && isSecret(el));
const typedText = (el) => (el.isContentEditable ? SECRET : escapeText(valueOf(el)));

// The markup as it stands. Text that cannot be seen is marked, and hidden fields' values are masked.
function markup(node) {
  if (isText(node)) {
    const unseen = node.data.trim() && !UNDRAWN_TAGS.has(parentOf(node).localName) && !isLegible(node);
    return escapeText(unseen ? node.data.replace(/^([^\S\n\r\u2028\u2029]*)(?=\S)/gm, '$1[hidden] ') : node.data);
  }
  if (!isElement(node)) return '';
  const attributes = attributesOf(node);
  if (isInput(node, 'hidden') && node.value) attributes.set('value', SECRET);
  return element(node, attributes, () => {
    if (node.localName === 'script' || node.localName === 'style') return node.textContent;
    return holdsTypedText(node) ? typedText(node) : childrenOf(node).map(markup).join('');
  });
}

// The page for reading: text that cannot be seen is left out, while elements
// keep their places and metadata stays. Each frame leaves a numbered comment for the host to fill.
// With editorTexts, fields also carry their values; see markValue.
async function snapshot(editorTexts) {
  const roots = allRoots();
  await wakeLazyFrames(roots);
  noteSecretFields(roots);
  const frames = [];
  const markValue = editorTexts && valueMarker(roots, editorTexts);
  const write = (node, isData) => {
    if (isText(node)) return isData || !node.data.trim() || isLegible(node) ? escapeText(node.data) : '';
    if (!isElement(node) || node.localName === 'style' || node.localName === 'noscript') return '';
    if (isFrame(node)) return isVisible(node) ? `<!--frame ${frames.push(handleFor(node)) - 1}-->` : '';
    const attributes = attributesOf(node);
    if (node.localName === 'script') return /json/i.test(node.type) ? element(node, attributes, () => node.textContent) : '';
    if (isInput(node, 'hidden')) attributes.delete('value');
    if (!UNDRAWN_TAGS.has(node.localName)) markLooks(node, attributes);
    markValue?.(node, attributes);
    if (document.characterSet !== 'UTF-8') escapeQueries(attributes);
    if (window !== top) absolutise(node, attributes);
    const holdsData = isData || node.localName === 'title' || (attributes.has('hidden') && attributes.has('itemprop') && !attributes.has('itemscope'));
    const inner = () => (holdsTypedText(node) ? typedText(node) : childrenOf(node).map((child) => write(child, holdsData)).join(''));
    if (node.localName === 'slot') return inner();
    if (node.localName === 'frameset' || (node === document.body && window !== top)) return `<div>${inner()}</div>`;
    return element(node, attributes, inner);
  };
  const root = window === top ? document.documentElement : document.body;
  return { url: location.href, title: document.title, html: root ? write(root, false) : '', frames };
}

// Copies the effects of style sheets into an element's attributes, so that they survive in plain HTML.
function markLooks(el, attributes) {
  if (isUnseen(el)) return void attributes.set('hidden', '');
  attributes.delete('hidden');
  // Hidden text is already left out, and a child may have made itself visible again.
  let style = attributes.get('style')?.replace(/(^|;)\s*visibility\s*:[^;]*/gi, '') ?? '';
  if (sightOf(el).style?.textDecorationLine.includes('line-through')) style += ';text-decoration:line-through';
  if (style || attributes.has('style')) attributes.set('style', style);
}

function isUnseen(el) {
  const sight = sightOf(el);
  if (el.localName === 'br' || el.localName === 'source' || el.localName === 'map') return false;
  if (el.matches('a[href], area, img[alt]')) return !isVisible(el) || hasOnlyHiddenWords(el);
  return sight.gone || sight.veiled;
}

// A snapshot is UTF-8, but the browser writes a link's query in the page's own encoding.
function escapeQueries(attributes) {
  for (const name of ['href', 'src']) {
    const [written, path] = /^([^?#]*)\?[^#]*/.exec(attributes.get(name) ?? '') ?? [''];
    if (!/\P{ASCII}/u.test(written)) continue;
    const link = Object.assign(document.createElement('a'), { href: written });
    if (/^https?:/.test(link.protocol)) attributes.set(name, path + link.search + attributes.get(name).slice(written.length));
  }
}

// A frame's content is read as part of its parent, whose base address differs.
function absolutise(el, attributes) {
  for (const name of ['href', 'src']) {
    const url = attributes.has(name) && URL.parse(attributes.get(name), el.baseURI);
    if (url) attributes.set(name, url.href);
  }
}

function liveMarkup(selector) {
  noteSecretFields();
  const matches = selector ? queryAll(selector) : [document.documentElement];
  if (!matches.length) throw new Refusal('no_match');
  return { url: location.href, title: document.title, html: matches.map(markup).join('\n') };
}
