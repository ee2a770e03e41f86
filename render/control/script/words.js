// The words that an input brings: the lines that can be read after it, and could not before.

const BROUGHT_CHARS = 8000; // the host masks secrets and then cuts further
const GROWN_LINE = 200; // characters from which a line that has grown gives only its new end
const GROWN_LINES = 20; // long lines that each new one is compared with

// The lines that were shown when the page was last looked at, by their text, and the input that came next.
let lastLook = { lines: null, changes: -1, input: 0 };

// The text that is drawn, as lines with the nodes that they come from. Whether a node is legible takes longer to tell, and
// is asked only of new lines.
function shownLines() {
  const lines = [];
  let line = null;
  const add = (node, text) => {
    if (!line && text.trim()) lines.push((line = []));
    line?.push({ node, text, data: node?.data });
  };
  const visit = (el) => {
    const sight = sightOf(el);
    if (sight.gone || sight.veiled || /^(select|textarea)$/.test(el.localName)) return;
    const { style } = sight;
    const isCell = sight.display === 'table-cell';
    const isBlock = !isCell && !isInline(el);
    if (isBlock && style.position !== 'static' && !isLaidOut(el)) return;
    if (isBlock) line = null;
    if (isCell && line) add(null, ' | ');
    const shows = style.visibility === 'visible' && style.contentVisibility !== 'hidden' && !(el.localName === 'details' && !el.open);
    for (const child of childrenOf(el)) {
      if (isElement(child)) visit(child);
      else if (shows && isText(child)) {
        const breaks = child.data.includes('\n') && /preserve|break-spaces/.test(style.whiteSpaceCollapse);
        (breaks ? child.data.split('\n') : [child.data]).forEach((text, i) => {
          if (i) line = null;
          add(child, text);
        });
      }
    }
    if (isBlock) line = null;
  };
  if (document.body) visit(document.body);
  return lines;
}

const textOfLine = (line) => squeeze(line.map((part) => part.text).join(''));

function recordLook(lines) {
  // After one change the next is not noticed until an outline.
  lastLook = { lines: Map.groupBy(lines, textOfLine), changes: changed ? -1 : changes, input: 0 };
}

// Records the lines before an input, unless the page is as it was when they were last recorded.
function noteLines(inputBegan) {
  if (!isWatching) watchForChange(allRoots());
  if (lastLook.input !== inputBegan && lastLook.changes !== changes) recordLook(shownLines());
  lastLook.input = inputBegan;
}

// Gives the lines that are new since noteLines. All of them are new in a document that began after the input did.
function broughtLines(inputBegan) {
  const unmatched = performance.timeOrigin > inputBegan ? new Map() : lastLook.input === inputBegan && lastLook.lines;
  if (!unmatched) return [];
  const lines = shownLines();
  recordLook(lines);
  const unseen = lines.filter((line) => !unmatched.get(textOfLine(line))?.pop());
  const gone = [...unmatched.values()].flat();
  // A line that was only split or joined is not new.
  const oldData = new Map(gone.flat().map(({ node, data }) => [node, data]));
  const fresh = unseen.filter((line) => line.some(({ node, text, data }) => text.trim() && oldData.get(node) !== data));
  const replaced = gone.map(textOfLine).filter((text) => text.length > GROWN_LINE).slice(0, GROWN_LINES);
  const brought = [];
  for (let i = 0, room = BROUGHT_CHARS; i < fresh.length && room > 0; i++) {
    const whole = textOfLine(fresh[i].filter(({ node, text }) => !node || !text.trim() || isLegible(node)));
    const old = replaced.find((text) => whole.startsWith(text));
    const text = old ? `…${whole.slice(whole.lastIndexOf(' ', old.length))}` : whole;
    if (/[^\s|]/.test(text)) brought.push(text.slice(0, room));
    room -= text.length;
  }
  return brought;
}
