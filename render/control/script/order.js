// Controls that CSS draws against the direction of reading, such as icons floated to the right, are listed as they are seen.

const ORDER_DEPTH = 3; // how far above a control the floated element may be, as in <li><span><a>

function isDrawnBackwards(el) {
  const around = parentOf(el) && sightOf(parentOf(el)).style;
  if (!around) return false;
  const side = sightOf(el).style?.float;
  if (side === 'none') return around.flexDirection === 'row-reverse';
  return side === 'inline-end' || side === (around.direction === 'rtl' ? 'left' : 'right');
}

// The element at or just above a control that is placed from the far end of its line.
function backwardsBox(item, known) {
  let el = item.kind === 'control' ? peek(item.handle) : null;
  for (let depth = 0; el && depth < ORDER_DEPTH; depth++, el = parentOf(el)) {
    if (!known.has(el)) known.set(el, isDrawnBackwards(el));
    if (known.get(el)) return el;
  }
  return null;
}

function inSeenOrder(items) {
  const known = new Map();
  const lines = []; // each a list of { box, items } in the order of the markup
  for (const item of items) {
    const box = backwardsBox(item, known);
    const last = lines.at(-1)?.at(-1);
    if (box && box === last?.box) last.items.push(item);
    else if (box && last?.box && parentOf(box) === parentOf(last.box) && onOneLine(box, last.box)) lines.at(-1).push({ box, items: [item] });
    else lines.push([{ box, items: [item] }]);
  }
  return lines.flatMap((line) => line.reverse().flatMap((part) => part.items));
}
