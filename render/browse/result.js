// Called on the value of an agent's expression: calls it if it is a function,
// awaits it, and writes as JSON the things that JSON.stringify would lose.
async function () {
  const plain = (_, value) => {
    if (typeof value === 'bigint' || value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof Element) return `<${value.localName}${value.id ? `#${value.id}` : ''}>`;
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection) return [...value];
    return value;
  };
  return JSON.stringify(await (typeof this === 'function' ? this() : this), plain) ?? 'null';
}
