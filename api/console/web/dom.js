// Builds and updates elements. Strings only ever become text nodes and attribute values, never markup.

const SVG_TAGS = new Set(['svg', 'path', 'line']);

/** @type {WeakMap<Node, Props>} */
const propsOf = new WeakMap();

/**
 * Makes an element. tag may carry classes, as in "a.button.quiet". A prop named on... is a
 * listener, key tells siblings apart for patch, and the rest are attributes.
 * @param {string} tag @param {Props} [props] @param {...Child} children
 */
export function h(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = /** @type {HTMLElement} */ (SVG_TAGS.has(name) ? document.createElementNS('http://www.w3.org/2000/svg', name) : document.createElement(name));
  applyProps(element, { ...props, class: [...classes, props.class].filter(Boolean).join(' ') || null });
  for (const child of nodes(children)) element.append(child);
  return element;
}

/**
 * Makes parent's children equal to these, but keeps the elements that are already
 * there, and with them the focus, the selection and what has been typed.
 * @param {Element} parent @param {...Child} children
 */
export function patch(parent, ...children) {
  const spare = Map.groupBy([...parent.childNodes].reverse(), identity);
  const wanted = nodes(children).map((fresh) => {
    const kept = spare.get(identity(fresh))?.pop();
    if (kept instanceof Element && kept !== fresh) {
      applyProps(kept, propsOf.get(fresh) ?? {});
      patch(kept, [...fresh.childNodes]);
    } else if (kept && kept.nodeValue !== fresh.nodeValue) {
      kept.nodeValue = fresh.nodeValue;
    }
    return kept ?? fresh;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
const identity = (node) => `${node.nodeName} ${propsOf.get(node)?.key ?? ''}`;

/** @param {Child} child @returns {Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child === null || child === undefined || child === '') return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

/** @param {Element} element @param {Props} props */
function applyProps(element, props) {
  const before = propsOf.get(element) ?? {};
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || name === 'key') continue;
    if (name.startsWith('on')) Object.assign(element, { [name]: value ?? null });
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  propsOf.set(element, props);
}

/** One of the elements of index.html. @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
