// Makes the select at this point draw its list within the page, until that list has closed again.
(x, y) => {
  let select = document.elementFromPoint(x, y);
  const rootOf = node => Node.prototype.getRootNode.call(node);
  // Each step goes one shadow root deeper: over slotted text, the browser answers with a host further out.
  for (let inner; (inner = select?.shadowRoot?.elementFromPoint?.(x, y)) && rootOf(inner) === select.shadowRoot;) select = inner;
  if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1 || !CSS.supports('appearance', 'base-select')) return;
  if (getComputedStyle(select).appearance === 'base-select') return;

  const root = select.getRootNode();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('::picker(select) { appearance: base-select }');
  root.adoptedStyleSheets.push(sheet);
  // Pin the select's size, or it could move from under the pointer.
  const ownStyle = select.style.cssText;
  const pinned = {appearance: 'base-select', 'box-sizing': 'border-box', width: `${select.offsetWidth}px`, height: `${select.offsetHeight}px`, 'min-height': '0'};
  for (const [name, value] of Object.entries(pinned)) select.style.setProperty(name, value, 'important');

  const LONGEST_OPEN_MS = 600000;
  const until = performance.now() + LONGEST_OPEN_MS;
  const restoreOnceClosed = () => {
    if (select.matches(':open') && performance.now() < until) return void setTimeout(restoreOnceClosed, 100);
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter(other => other !== sheet);
    select.style.cssText = ownStyle;
    if (select.getAttribute('style') === '') select.removeAttribute('style'); // read first, or the attribute comes back
  };
  addEventListener('pointerup', () => setTimeout(restoreOnceClosed, 100), {once: true, capture: true});
}
