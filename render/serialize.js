// Returns the document as HTML, or null if that is longer than maxChars. Open
// shadow roots are written in place of their hosts' children, as they are shown.
// The result is UTF-8, so the queries of links are escaped here, in the page's own encoding.
maxChars => {
  // Copies made in a document with no window run no scripts and load nothing.
  const inert = document.implementation.createHTMLDocument();
  const shown = node => {
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
  };
  const flatten = node => {
    const copy = node instanceof HTMLSlotElement ? inert.createDocumentFragment() : inert.importNode(node, false);
    for (const child of shown(node)) copy.appendChild(flatten(child));
    return copy;
  };

  const escapeQuery = address => address.replace(/^([^?#]*)\?[^#]*/, (written, path) => {
    if (!/\P{ASCII}/u.test(written)) return written;
    const link = Object.assign(document.createElement('a'), { href: written });
    return /^https?:/.test(link.protocol) ? path + link.search : written;
  });

  let root = document.documentElement;
  if (!root) return '';
  if (Array.prototype.some.call(document.querySelectorAll('*'), el => el.shadowRoot)) root = flatten(root);
  if (document.characterSet !== 'UTF-8') {
    root = inert.importNode(root, true);
    for (const name of ['href', 'src']) {
      for (const el of root.querySelectorAll(`[${name}*="?"]`)) el.setAttribute(name, escapeQuery(el.getAttribute(name)));
    }
  }
  const html = (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '') + root.outerHTML;
  return html.length > maxChars ? null : html;
}
