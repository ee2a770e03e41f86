// Runs before a document's own scripts and notes the work that they leave
// waiting: timers, animation frames, storage, workers and unread replies.
(() => {
  const LONGEST_TIMER_MS = 3000; // longer timers hide banners or log users out; they do not load content
  const LONGEST_INTERVAL_MS = 250; // a faster interval may be waiting for something; a slower one is a clock or a poll
  const ANSWER_MS = 1000; // for work that may never answer
  const BUILDING_MS = 4000; // a task that adds elements for longer is a live feed
  const RETRYING_MS = 1000; // counts a retry's pauses only, so that a slow server does not use it up
  const FRAME_MS = 100; // a hidden page gets no animation frames
  const SLOW_BUILDER_MS = 10000; // a slower timer shows a notice, or refreshes what is there
  const ADDS_ELEMENTS = /^(?!.*['"`]script['"`]).*(\.(append|appendChild|prepend|insertBefore|insertAdjacentHTML)\(|innerHTML\s*\+=)/s;
  const FILLS_ELEMENT = /\.(innerHTML|innerText|textContent)\s*=[^=]|\.html\(/; // as a clock does too
  const PLACEHOLDER_CHARS = 200;
  const REMEMBERED_TASKS = 1000;

  const {setTimeout, clearTimeout, IntersectionObserver, Promise} = window;
  const {now} = Date;
  const {apply} = Reflect;
  const sourceOf = Function.prototype.toString;
  // A named image or form hides the document's member of that name, as a field does its form's.
  const {get: member} = Reflect;
  const ofDocument = name => member(Document.prototype, name, document);
  const findIn = selector => apply(Document.prototype.querySelector, document, [selector]);

  // performance.timeOrigin will not do: Chromium works it out from two clocks, and on a busy machine it reads early.
  const documentBegan = now();

  // In a sandboxed document, such as a raw file on a code host, no listener or timer of ours ever runs.
  let scriptless = true;
  const probe = new EventTarget();
  probe.addEventListener('probe', () => { scriptless = false; });
  probe.dispatchEvent(new Event('probe'));

  // The document's growth is the most elements that it has gained at any time.
  // A clock or a carousel changes the document but does not make it grow.
  let gained = 0;
  let peak = 0;
  let changes = 0;
  const weigh = nodes => {
    let weight = 0;
    for (const node of nodes) if (member(Node.prototype, 'nodeType', node) === Node.ELEMENT_NODE) weight++;
    return weight;
  };
  const count = records => {
    for (const record of records) gained += weigh(record.addedNodes) - weigh(record.removedNodes);
    peak = Math.max(peak, gained);
    changes += records.length;
  };
  const observer = new MutationObserver(count);
  const observe = root => observer.observe(root, {childList: true, characterData: true, subtree: true});
  const growth = () => (count(observer.takeRecords()), peak);
  observe(document);

  const holds = new Set();
  let onRelease = () => {};
  const hold = ms => {
    const entry = {since: now(), until: now() + ms};
    holds.add(entry);
    return () => holds.delete(entry) && onRelease();
  };

  // A task is a callback and its delay. A repeating task counts as a clock, a poll or an animation, unless it began
  // recently and either grows the document or does not change it, as a retry does.
  const tasks = new Map();
  const isUnfinished = ({born, idleMs, lastRun}, delay) => {
    if (!lastRun) return true;
    const age = now() + delay - born;
    if (growth() > lastRun.growth) return age < BUILDING_MS;
    return delay > 0 && changes === lastRun.changes && age - idleMs < RETRYING_MS;
  };
  const taskFor = (callback, delay) => {
    const source = apply(sourceOf, callback, []);
    // Every promise's resolver has the same source, so its caller tells them apart.
    const key = `${delay} ${source.includes('[native code]') ? new Error().stack : source}`;
    if (tasks.size > REMEMBERED_TASKS) tasks.clear();
    if (!tasks.has(key)) tasks.set(key, {born: now(), waiting: 0, idleSince: now(), idleMs: 0});
    return tasks.get(key);
  };
  // Work started by user input counts as new, even if the same input started it before.
  for (const type of ['pointerdown', 'keydown', 'input', 'wheel', 'click', 'scroll']) {
    addEventListener(type, () => tasks.forEach((task, key) => task.waiting || tasks.delete(key)), {capture: true, passive: true});
  }

  const wrap = (owner, name, trap) => {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], {apply: trap});
  };

  let hadLongTimer = false;
  // The pending timers that are too slow to wait for and, by their source, add elements.
  const slowBuilders = new Set();
  const scheduleSlow = (name, schedule, self, [callback, ...rest]) => {
    const source = typeof callback === 'function' && rest[0] <= SLOW_BUILDER_MS ? apply(sourceOf, callback, []) : '';
    const builds = ADDS_ELEMENTS.test(source) || name === 'setTimeout' && FILLS_ELEMENT.test(source);
    if (!builds) return apply(schedule, self, [callback, ...rest]);
    const id = apply(schedule, self, [function (...given) {
      if (name !== 'setInterval') slowBuilders.delete(id);
      return apply(callback, this, given);
    }, ...rest]);
    slowBuilders.add(id);
    return id;
  };

  // scheduled maps each of the scheduler's IDs to the function that ends its wait.
  const watchScheduler = (name, longestMs, scheduled) => wrap(window, name, (schedule, self, args) => {
    const [callback, ...rest] = args;
    const delay = Number(rest[0]) || 0;
    if (typeof callback !== 'function' || delay > longestMs) {
      hadLongTimer = true;
      return scheduleSlow(name, schedule, self, args);
    }
    const task = taskFor(callback, delay);
    const wait = () => {
      if (!task.waiting) task.idleMs += now() - task.idleSince;
      const release = isUnfinished(task, delay) ? hold(delay + ANSWER_MS) : null;
      task.feeds = !release && growth() > task.lastRun.growth;
      task.waiting++;
      scheduled.set(id, () => {
        task.waiting--;
        task.idleSince = now();
        release?.();
        scheduled.delete(id);
      });
    };
    const id = apply(schedule, self, [function (...given) {
      task.lastRun = {growth: growth(), changes};
      try {
        return apply(callback, this, given);
      } finally {
        const repeats = name === 'setInterval' && scheduled.has(id);
        scheduled.get(id)?.();
        if (repeats) wait();
      }
    }, ...rest]);
    wait();
    return id;
  });
  const watchCanceller = (name, scheduled) => wrap(window, name, (cancel, self, args) => {
    scheduled.get(args[0])?.();
    if (scheduled === timers) slowBuilders.delete(args[0]);
    return apply(cancel, self, args);
  });
  const [timers, frames, idlers] = [new Map(), new Map(), new Map()];
  watchScheduler('setTimeout', LONGEST_TIMER_MS, timers);
  watchScheduler('setInterval', LONGEST_INTERVAL_MS, timers);
  watchScheduler('requestAnimationFrame', 0, frames);
  watchScheduler('requestIdleCallback', 0, idlers);
  watchCanceller('clearTimeout', timers);
  watchCanceller('clearInterval', timers);
  watchCanceller('cancelAnimationFrame', frames);
  watchCanceller('cancelIdleCallback', idlers);

  const holdUntil = (target, ...types) => {
    const release = hold(ANSWER_MS);
    for (const type of types) target.addEventListener(type, release, {once: true});
    return target;
  };
  wrap(window.IDBFactory?.prototype, 'open', (...call) => holdUntil(apply(...call), 'success', 'error'));
  wrap(window.IDBDatabase?.prototype, 'transaction', (...call) => holdUntil(apply(...call), 'complete', 'abort'));
  wrap(Worker.prototype, 'postMessage', (post, worker, args) => apply(post, holdUntil(worker, 'message', 'error'), args));
  for (const name of ['json', 'text', 'arrayBuffer', 'blob']) {
    wrap(Response.prototype, name, (...call) => apply(...call).finally(hold(ANSWER_MS)));
  }
  wrap(Element.prototype, 'attachShadow', (...call) => {
    const root = apply(...call);
    observe(root);
    return root;
  });

  const heldUntil = since => {
    let until = 0;
    for (const entry of holds) {
      if (entry.until < now()) holds.delete(entry);
      else if (entry.since >= since) until = Math.max(until, entry.until);
    }
    return until;
  };

  const pause = (ms, wakeEarly) => new Promise(resolve => {
    const timer = setTimeout(resolve, ms);
    wakeEarly(() => {
      clearTimeout(timer);
      setTimeout(resolve, 0); // after the work that woke us
    });
  });

  // Intersection observers are the last callbacks that a frame triggers.
  const afterFrame = callback => {
    const watcher = new IntersectionObserver(() => {
      watcher.disconnect();
      callback();
    });
    const root = ofDocument('documentElement');
    if (root) watcher.observe(root);
  };

  // Returns the signs that a page has more content to come.
  const signs = () => {
    const body = ofDocument('body');
    if (!ofDocument('scripts').length || !body) return {};
    const text = body.innerText.trim();
    const busy = findIn('[aria-busy=true]');
    const saysLoading = /^(loading|please wait)\b.{0,30}$/im.test(text) || !!busy && apply(Element.prototype.checkVisibility, busy, []);
    const shown = 'img, svg, canvas, video, iframe, input, button';
    const empty = !text && !body.querySelector(shown) && ![...body.querySelectorAll('*')].some(el => el.shadowRoot);
    return {saysLoading, bare: empty || saysLoading && text.length < PLACEHOLDER_CHARS, hasTimers: hadLongTimer || timers.size > 0};
  };

  // Resolves at `deadline`, or once a frame has passed with no growth and all the work that began at or
  // after `since` has finished.
  const quiet = async (since, deadline) => {
    if (scriptless) return {};
    while (now() < deadline) {
      const until = heldUntil(since);
      if (until) {
        await pause(Math.min(until, deadline) - now(), wake => { onRelease = wake; });
        continue;
      }
      const before = growth();
      await pause(FRAME_MS, afterFrame);
      if (growth() === before && !heldUntil(since)) break;
    }
    const feeding = [...tasks.values()].some(task => task.feeds && task.waiting);
    return {...(documentBegan >= since && signs()), busy: now() >= deadline || feeding || slowBuilders.size > 0};
  };
  // A popup's window can outlive its first document, and then this runs in it again.
  Object.defineProperty(window, Symbol.for('swarmtab.quiet'), {value: quiet, configurable: true});
})();
