// Spares the server a costly reply that the page already has.

/** After a load, the next for the same question waits this many times as long as that one took. */
const REST_FACTOR = 10;

/**
 * Returns a loader that keeps its last answer. It loads again at once for another question. For another version of the
 * same data it does so after a rest, or at once if that version is final.
 * @template T @returns {(question: string, version: string, final: boolean, load: () => Promise<T>) => Promise<T>}
 */
export function remembering() {
  /** @type {{ question: string, version: string, restUntil: number, answer: T } | undefined} */
  let last;
  return async (question, version, final, load) => {
    const began = performance.now();
    if (last?.question === question && (last.version === version || (!final && began < last.restUntil))) return last.answer;
    const answer = await load();
    last = { question, version, answer, restUntil: performance.now() + REST_FACTOR * (performance.now() - began) };
    return answer;
  };
}
