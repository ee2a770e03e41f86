// The operations that the host may call. This is the last of the scripts, which share one scope.

const WORLD = Symbol.for('swarmtab');

// Distinguishes this document from the next one in the same frame.
const documentID = crypto.getRandomValues(new Uint32Array(2)).join('-');

const storageOf = (name) => {
  try {
    const storage = window[name];
    return Object.fromEntries(Array.from({ length: storage.length }, (_, i) => [storage.key(i), storage.getItem(storage.key(i))]));
  } catch {
    return {}; // a blank or sandboxed page has no storage
  }
};

const operations = {
  outline, snapshot, liveMarkup, source, forget, beginExpanding, progress, pressControl, scrollOn,
  remember: () => void remember(),
  identify, focused, stateOf, aim, lift, steady, arm, verdict, restingPlace, reveal, foreignFrames,
  strayRelease, beginHoverTrial, endHoverTrial, boxFor, showPart, showFramePart, under, selection, deselectIn,
  planLanding, nextStop, flatTarget, isShuffling, watchDrag, isNativeDrag, dragOutcome,
  typingTarget, beginTyping, keyFate, insertLines, nextBox, pasteInEditor, endTyping, codeEditors,
  beginChoosing, listState, focusList, searchField, seekOption, soughtOption, missedOption, endChoosing, suggestion,
  isChosen, mayHoldOthers, otherChoices, canDrop, noteMarked,
  pick, choose, selectedText, offerPaste,
  noteLines, awaitReveals, broughtLines,
  beginSliding, sliderValue,
  scrollPane, scrollToControl, noteSecretFields, veil, fieldTexts, pose, unpose, nextFrame,
  pageContents, concealFocused, keepFocusedSecret, takeEntries, keepEntriesSecret,
  marks, liftMarks,
  find: (selector) => identify(handleFor(onlyMatch(selector))),
  describePart: (handle) => describeHit(elementOf(handle)),
  unnamed: (handle) => handleFor(elementOf(handle)),
  corners: (handle) => cornersOf(elementOf(handle)),
  viewport: () => ({ x: innerWidth, y: innerHeight }),
  fieldLength: () => lengthOf(entry.field),
  editorState: (handle) => editorState(peek(handle)),
  blur: () => focusedElement()?.blur(),
  heldFileInput,
  requireOperable: (handle) => requireOperable(elementOf(handle)),
  outOfFrame: (handle, points) => points.map((point) => outOfFrame(elementOf(handle), point)),
  frames: () => queryRoots('iframe, frame').filter(isLaidOut).map((frame) => handleFor(frame)),
  text() {
    noteSecretFields();
    return document.documentElement ? visibleText(document.documentElement) : '';
  },
  storage: () => ({ local: storageOf('localStorage'), session: storageOf('sessionStorage') }),
  closing: () => closed,
  origin: () => origin,
  count(selector) {
    const matches = queryAll(selector);
    return { all: matches.length, visible: matches.filter(isVisible).length };
  },
};

globalThis[WORLD] ??= {
  documentID,
  // These two return or take elements, which JSON cannot carry.
  element: (handle) => fieldOf(peek(handle)),
  noteListeners: (elements, events) => elements.forEach((el, i) => listening.set(el, events[i])),

  async call(milliseconds, expectedID, name, args, showEntries) {
    forgetSights();
    followEntrySwitch(showEntries);
    try {
      if (expectedID !== documentID) throw new Refusal('gone');
      return JSON.stringify({ value: await withinBounds(milliseconds, () => operations[name](...args)), secrets: secretValues(), ...takeSigns() });
    } catch (thrown) {
      if (thrown instanceof Refusal) return JSON.stringify({ refusal: thrown });
      throw thrown;
    }
  },
};

return globalThis[WORLD].documentID;
