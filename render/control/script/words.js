// The words that an input brings: the lines that can be read after it, and could not before.

const BROUGHT_CHARS = 8000; // the host masks secrets and then cuts further
const GROWN_LINE = 200; // characters from which a line that has grown gives only its new end

// How often each line was shown when the page was last looked at, and the input that came next.
let lastLook = { counts: null, changes: -1, input: 0 };

// The text that is drawn, as lines with the nodes that they come from. Whether a node is legible takes longer to tell, and
// is asked only of new lines.
function shownLines() {
  const lines = [];
  let line = null;
  const add = (node, text) => {
    if (!line && text.trim()) lines.push((line = []));
    line?.push({ node, text });
  };
  const visit = (el) => {
    const sight = sightOf(el);
    if (sight.gone || sight.veiled || /^(select|textarea)$/.test(el.localName)) return;
    const { style } = sight;
    const isCell = sight.display === 'table-cell';
    const isBlock = !isCell && (el.localName === 'br' || !/^(inline|contents|ruby)/.test(sight.display));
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
  const counts = new Map();
  for (const text of lines.map(textOfLine)) counts.set(text, (counts.get(text) ?? 0) + 1);
  // After one change the next is not noticed until an outline.
  lastLook = { counts, changes: changed ? -1 : changes, input: 0 };
}

// Records the lines before an input, unless the page is as it was when they were last recorded.
function noteLines(inputBegan) {
  if (!isWatching) watchForChange(allRoots());
  if (lastLook.input !== inputBegan && lastLook.changes !== changes) recordLook(shownLines());
  lastLook.input = inputBegan;
}

// Gives the lines that are new since noteLines. All of them are new in a document that began after the input did.
function broughtLines(inputBegan) {
  const unmatched = performance.timeOrigin > inputBegan ? new Map() : lastLook.input === inputBegan && lastLook.counts;
  if (!unmatched) return [];
  const lines = shownLines();
  recordLook(lines);
  const fresh = lines.filter((line) => {
    const text = textOfLine(line);
    return !(unmatched.get(text) > 0 && unmatched.set(text, unmatched.get(text) - 1));
  });
  const replaced = [...unmatched].filter(([text, left]) => left && text.length > GROWN_LINE).slice(0, 20).map(([text]) => text);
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
