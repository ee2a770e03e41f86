// The words that an input brings: the lines that can be read after it, and could not before.

const BROUGHT_CHARS = 8000; // the host masks secrets and then cuts further
const GROWN_LINE = 200; // characters from which a line that has grown gives only its new end
const GROWN_LINES = 20; // long lines that each new one is compared with
const REVEAL_WAIT = 1000; // milliseconds
const PLACING = /^(visibility|transform|translate|scale|left|right|top|bottom|clipPath|gridTemplateRows|margin.*|(max)?(height|width))$/i;
const LARGE_PAGE = 20000; // elements from which comparing the whole page would slow every input down

// The lines that were shown when the page was last looked at, and the input that came next.
let lastLook = { lines: null, changes: -1, input: 0 };

// In a large page, the nodes that have been added or rewritten since the input began.
const written = new Set();
const writeWatcher = new MutationObserver((records) => {
  for (const { type, target, addedNodes } of records) for (const node of type === 'childList' ? addedNodes : [target]) written.add(node);
  if (written.size > LARGE_PAGE) writeWatcher.disconnect();
});

// The text that is drawn in these nodes, as lines with the nodes that they come from. Whether a node is legible takes
// longer to tell, and is asked only of new lines.
function shownLines(roots = queryRoots('body', [document])) {
  const lines = [];
  let line = null;
  const add = (node, text) => {
    if (!line && text.trim()) lines.push((line = []));
    line?.push({ node, text, data: node?.data });
  };
  const visit = (el, children = childrenOf(el)) => {
    const sight = sightOf(el);
    if (sight.gone || sight.veiled || /^(select|textarea)$/.test(el.localName)) return;
    const { style } = sight;
    const isCell = sight.display === 'table-cell';
    const isBlock = !isCell && !isInline(el);
    if (isBlock && style.position !== 'static' && !isLaidOut(el)) return;
    if (isBlock) line = null;
    if (isCell && line) add(null, ' | ');
    const shows = style.visibility === 'visible' && style.contentVisibility !== 'hidden' && !(el.localName === 'details' && !el.open);
    for (const child of children) {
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
  for (const root of roots) {
    if (isElement(root)) visit(root);
    else visit(parentOf(root), [root]);
    line = null;
  }
  return lines;
}

const isWords = ({ node, text }) => node !== null && text.trim() !== '';
const textOfLine = (line) => squeeze(line.slice(0, line.findLastIndex(isWords) + 1).map((part) => part.text).join(''));

function recordLook(lines) {
  // After one change the next is not noticed until an outline.
  lastLook = { lines, changes: changed ? -1 : changes, input: 0 };
}

// Records the lines before an input, unless the page is as it was when they were last recorded.
function noteLines(inputBegan) {
  if (!isWatching) watchForChange(allRoots());
  if (lastLook.input === inputBegan) return;
  takeWritten();
  if (document.getElementsByTagName('*').length > LARGE_PAGE) {
    lastLook = { lines: null, changes: -1 };
    writeWatcher.observe(document, { subtree: true, childList: true, characterData: true });
  } else if (lastLook.changes !== changes) recordLook(shownLines());
  lastLook.input = inputBegan;
}

// Ends the watch of a large page, and gives the outermost of its written nodes.
function takeWritten() {
  writeWatcher.disconnect();
  const outermost = [...written].filter((node) => node.isConnected && parentOf(node) && !closest(parentOf(node), (at) => written.has(at)));
  written.clear();
  return outermost;
}

// Reports whether an animation that will soon end may be bringing words into sight, as when a drawer slides in.
function isRevealing({ playState, effect }) {
  const { endTime, localTime } = effect.getComputedTiming();
  const el = effect.target;
  if (playState !== 'running' || !(endTime - localTime <= REVEAL_WAIT) || !el || effect.pseudoElement) return false;
  const last = effect.getKeyframes().at(-1) ?? {};
  if (!Object.keys(last).some((property) => PLACING.test(property)) || last.visibility === 'hidden') return false;
  if (isWidget(el) || !flatText(el).trim() || closest(el, isFadingOut)) return false;
  const { left, right } = el.getBoundingClientRect();
  return !visibleText(el, 1) || (sightOf(el).style.position === 'fixed' && (left < -TINY || right > innerWidth + TINY));
}

async function awaitReveals() {
  const ends = allRoots().flatMap((root) => root.getAnimations()).filter(isRevealing).map((animation) => animation.finished);
  if (ends.length) await Promise.race([Promise.allSettled(ends), new Promise((resolve) => setTimeout(resolve, REVEAL_WAIT))]);
}

// Pairs the lines of two looks by their text: first those that kept their nodes, then those that were drawn again.
function compareLines(before, after) {
  const byText = Map.groupBy(before, textOfLine);
  const oldNodes = new Set(before.map((line) => line[0].node));
  const paired = new Set();
  for (const keptNodes of [true, false]) {
    for (const line of after) if (oldNodes.has(line[0].node) === keptNodes && byText.get(textOfLine(line))?.pop()) paired.add(line);
  }
  return { unseen: after.filter((line) => !paired.has(line)), gone: [...byText.values()].flat() };
}

// Gives the lines that are new since noteLines. All of them are new in a document that began after the input did.
function broughtLines(inputBegan) {
  const isNoted = lastLook.input === inputBegan;
  if (!isNoted && performance.timeOrigin < inputBegan) return [];
  const isLarge = isNoted && !lastLook.lines;
  const before = lastLook.lines ?? [];
  const lines = isLarge ? shownLines(takeWritten()) : shownLines();
  if (!isLarge) recordLook(lines);
  const { unseen, gone } = compareLines(before, lines);
  // A line that was only split or joined is not new.
  const oldData = new Map(gone.flat().map(({ node, data }) => [node, data]));
  const fresh = unseen.filter((line) => line.some((part) => isWords(part) && oldData.get(part.node) !== part.data));
  const replaced = gone.map(textOfLine).filter((text) => text.length > GROWN_LINE).slice(0, GROWN_LINES);
  const brought = [];
  for (let i = 0, room = BROUGHT_CHARS; i < fresh.length && room > 0; i++) {
    const whole = textOfLine(fresh[i].filter((part) => !isWords(part) || isLegible(part.node)));
    const old = replaced.find((text) => whole.startsWith(text));
    const text = old ? `…${whole.slice(whole.lastIndexOf(' ', old.length))}` : whole;
    if (text) brought.push(text.slice(0, room));
    room -= text.length;
  }
  return brought;
}
