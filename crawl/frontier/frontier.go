// Package frontier is a crawl's numbered list of URLs. Its state depends only on
// the order of the calls made to it, and every change is journalled, so a
// restored frontier goes on exactly as the first would have.
package frontier

import "github.com/cespare/xxhash/v2"

const (
	// spareEntries is how many URLs are queued beyond twice the pages left to visit, to replace those that turn out to
	// be duplicates or forbidden.
	spareEntries = 1000
)

// Key stands for a page's identity.
type Key uint64

// KeyOf hashes an identity. Keys are stored, so the hash can never change.
func KeyOf(identity string) Key { return Key(xxhash.Sum64String(identity)) }

// Link is a URL found on a page.
type Link struct {
	URL string
	Key Key
	// Exact differs from Key when a crawl takes several URLs for one page.
	Exact Key
	// Skip is why the link is not to be followed, or Unknown if it is.
	Skip State
}

// Entry is a URL in the list.
type Entry struct {
	URL   string
	Key   Key
	Depth int
	// Absence is set for a page of an earlier job that this one has not found.
	Absence Absence
}

// Frontier is not safe for concurrent use.
type Frontier struct {
	limit, maxDepth int

	position, visited int
	queue             []Entry // the list from position on
	deferred          []Entry
	absent            []Entry // these follow the list once it is closed
	absentKeys        map[Key]bool
	closed            bool
	states            map[Key]State
	counts            [stateCount]int
	listed            map[string][]Entry // the first skipped URLs, by reason
	families          map[Key]int
	preamble          []byte
	lessons           [][]byte
	journal           []byte
}

// New makes an empty frontier for a crawl of limit pages.
func New(limit, maxDepth int) *Frontier {
	return &Frontier{limit: limit, maxDepth: maxDepth, states: map[Key]State{}, listed: map[string][]Entry{}, families: map[Key]int{}, absentKeys: map[Key]bool{}}
}

// Position is the number of the next entry to commit.
func (f *Frontier) Position() int { return f.position }

// Visited counts the pages that were charged to the limit.
func (f *Frontier) Visited() int { return f.visited }

// Ahead lists the entries from Position on that could still fit in the limit.
func (f *Frontier) Ahead() []Entry {
	if f.closed {
		return f.absent
	}
	return f.queue[:min(len(f.queue), f.limit-f.visited)]
}

// Pending counts the URLs that are expected to be visited.
func (f *Frontier) Pending() int { return min(f.waiting(), f.limit-f.visited) }

func (f *Frontier) waiting() int { return f.counts[queued] + f.counts[deferred] }

// Seen reports whether the page has been committed, under any URL.
func (f *Frontier) Seen(key Key) bool { return f.states[key].seen() }

// Add appends an entry unconditionally.
func (f *Frontier) Add(entry Entry) { f.do(record{op: opQueue, entry: entry}) }

// Offer appends a link that was found on the page at from, unless it is known
// or out of bounds.
func (f *Frontier) Offer(link *Link, depth int, from string) {
	state := f.states[link.Key]
	if !state.open() || link.Exact != link.Key && f.states[link.Exact].harmful() {
		return
	}
	entry := Entry{URL: link.URL, Key: link.Key, Depth: depth}
	capacity := 2*(f.limit-f.visited) + spareEntries
	switch {
	case link.Skip != Unknown:
		f.skip(link, link.Skip)
	case depth > f.maxDepth:
		f.skip(link, TooDeep)
	case len(f.queue) >= capacity:
		f.skip(link, OverLimit)
	case !f.looksEndless(link.URL, from):
		f.Add(entry)
	case len(f.deferred) >= capacity:
		f.skip(link, OverLimit)
	case state != deferred:
		f.do(record{op: opDefer, entry: entry})
	}
}

// Mark sets a page's state, as when a redirect ended there.
func (f *Frontier) Mark(key Key, state State) {
	f.do(record{op: opMark, entry: Entry{Key: key}, state: state})
}

// Commit records what became of the entry at Position, and moves past it.
func (f *Frontier) Commit(state State) { f.do(record{op: opCommit, state: state}) }

// Refill queues the deferred links once the list has run out.
func (f *Frontier) Refill() {
	if len(f.queue) == 0 && len(f.deferred) > 0 {
		f.do(record{op: opRefill})
	}
}

// Preamble returns the last one of the replayed segments.
func (f *Frontier) Preamble() []byte { return f.preamble }

// Lessons returns those of the replayed segments, in order.
func (f *Frontier) Lessons() [][]byte { return f.lessons }

func (f *Frontier) do(r record) {
	f.journal = r.appendTo(f.journal)
	f.apply(r)
}

func (f *Frontier) apply(r record) {
	switch r.op {
	case opQueue:
		f.enqueue(r.entry)
	case opDefer:
		f.deferred = append(f.deferred, r.entry)
		f.set(r.entry.Key, deferred)
	case opRefill:
		for _, entry := range f.deferred {
			if f.states[entry.Key] == deferred {
				f.enqueue(entry)
			}
		}
		f.deferred = nil
	case opMark:
		f.set(r.entry.Key, r.state)
	case opList:
		f.set(r.entry.Key, r.state)
		f.list(r.entry, r.state)
	case opAbsent:
		f.absent, f.absentKeys[r.entry.Key] = append(f.absent, r.entry), true
	case opClose:
		f.closed = true
	case opCommit:
		if f.position++; f.closed {
			f.absent = f.absent[1:]
			break
		}
		f.set(f.queue[0].Key, r.state)
		f.list(f.queue[0], r.state)
		f.queue[0] = Entry{}
		f.queue = f.queue[1:]
		if r.state.Charged() {
			f.visited++
		}
	case opPreamble:
		f.preamble = r.data
	case opLesson:
		f.lessons = append(f.lessons, r.data)
	}
}

func (f *Frontier) enqueue(entry Entry) {
	f.queue = append(f.queue, entry)
	f.set(entry.Key, queued)
	f.families[KeyOf(family(entry.URL))]++
}

func (f *Frontier) set(key Key, state State) {
	before := f.states[key]
	f.unlist(key, before)
	f.counts[before]--
	f.counts[state]++
	f.states[key] = state
}
