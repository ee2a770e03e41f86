// The page as a job reads it: all of its markup, with open shadow roots in place, and with attributes that say what
// its style sheets hide. Each frame that shows a page leaves a mark for the host to fill.

const RAW_TEXT_TAGS = words('script style xmp noembed noframes noscript plaintext');
const OWN_TAGS = { frameset: 'div', frame: 'iframe' }; // a parser would drop the content of frames from among these
const UNSTYLED_WITHIN = words('head template svg math');
const LEAST_FRAME = 100; // pixels; a smaller frame is a banner, a button or a tracker
const MOST_FRAMES = 20;

// A place is what a node inherits:
//   raw       its text is written as it is
//   unstyled  style sheets say nothing more of it
//   scrolled  how far the page and the panes around it are scrolled; see memory.js for view and pinned
const rootPlace = () => ({ scrolled: scrollY, view: { top: scrollY, bottom: scrollY + innerHeight, scrolled: scrollY > 0 } });

// A record is a node as it was read. An element's has its tags and kids, and any other has only html.
function recordOf(node, place, old) {
  if (isText(node)) return { html: place.raw ? node.data : escapeText(node.data) };
  if (!isElement(node)) return { html: node.nodeType === Node.COMMENT_NODE ? `<!--${node.data.replaceAll('-->', '--&gt;')}-->` : '' };
  const tag = node.localName;
  if (window !== top && (tag === 'script' || tag === 'style')) return { html: '' };
  const style = place.unstyled || UNSTYLED_TAGS.has(tag) ? null : getComputedStyle(node);
  const attributes = sourceAttributes(node, style);
  const unstyled = place.unstyled || (attributes.has('hidden') && !isClosedPanel(node)) || UNSTYLED_WITHIN.has(tag);
  const raw = RAW_TEXT_TAGS.has(tag);
  const inner = raw || place.raw || unstyled ? { ...place, raw, unstyled } : place;
  const nodes = isFrame(node) ? [] : childrenOf(node instanceof HTMLTemplateElement ? node.content : node);
  const { open, close } = tagsOf(node, attributes);
  const record = { node, open, close, hidden: attributes.has('hidden'), kids: memory ? [] : nodes.map((child) => recordOf(child, inner)) };
  return memory ? withMemory(record, nodes, inner, style, old) : record;
}

function sourceAttributes(el, style) {
  const attributes = new Map();
  for (const name of el.getAttributeNames()) attributes.set(name, el.getAttribute(name));
  const concealed = style && concealment(el, style);
  if (concealed === 'hidden') attributes.set('hidden', '');
  else if (concealed === 'spoken') attributes.set('class', `${attributes.get('class') ?? ''} sr-only`.trim());
  else if (style && style.display !== 'none' && attributes.get('hidden') === '') attributes.delete('hidden');
  if (document.characterSet !== 'UTF-8') escapeQueries(attributes);
  if (window !== top) absolutise(el, attributes);
  return attributes;
}

function tagsOf(el, attributes) {
  if (el instanceof HTMLSlotElement) return { open: '', close: '' };
  const framed = window !== top && (el === document.body || el.localName === 'main');
  const tag = framed ? 'div' : Object.hasOwn(OWN_TAGS, el.localName) ? OWN_TAGS[el.localName] : el.localName;
  return { open: startTag(tag, attributes), close: VOID_TAGS.has(tag) ? '' : `</${tag}>` };
}

function showsPage(frame) {
  const plays = /autoplay|encrypted-media|picture-in-picture/.test(frame.getAttribute('allow'));
  return frame.isConnected && !plays && !frame.closest('aside, nav, header, footer') && Math.min(frame.offsetWidth, frame.offsetHeight) >= LEAST_FRAME && isVisible(frame);
}

// Each frame that is to be read is added to frames.
function htmlOf(record, frames) {
  if (!record.kids) return record.html;
  let html = record.open;
  for (const kid of record.kids) html += htmlOf(kid, frames);
  html += record.close;
  if (frames?.length < MOST_FRAMES && isFrame(record.node) && showsPage(record.node)) {
    const handle = handleFor(record.node);
    frames.push(handle);
    html += `<!--frame ${documentID} ${handle}-->`;
  }
  return html;
}

// html is null if it is longer than maxChars, and empty for a frame that shows no page: an error, a file, or nothing yet.
async function source(maxChars) {
  if (document.querySelector('iframe[loading]')) await wakeLazyFrames([document]);
  const root = window === top ? document.documentElement : document.body;
  if (!root || location.protocol === 'chrome-error:') return { html: '' };
  if (window !== top && (location.href === 'about:blank' || document.contentType === 'application/pdf') && !hasText(root)) return { html: '' };
  forgetStyles();
  const frames = [];
  const doctype = window === top && document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  const html = doctype + htmlOf(memory ? remember({ afresh: true }) : recordOf(root, rootPlace()), frames);
  return { html: html.length > maxChars ? null : html, frames };
}
