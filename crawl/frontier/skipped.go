package frontier

import "slices"

const (
	// maxSkipped bounds the skipped URLs that are remembered so that each is counted once: about 4 MB.
	maxSkipped = 200_000
	// MaxListed is how many skipped URLs of each reason are kept by name.
	MaxListed = 20
)

// Skipped counts the URLs that gave no row, by reason.
func (f *Frontier) Skipped() map[string]int {
	counts := f.counts
	counts[OverLimit] += f.waiting() - f.Pending()
	skipped := map[string]int{}
	for state, count := range counts {
		if reason := State(state).Reason(); reason != "" && count > 0 {
			skipped[reason] += count
		}
	}
	return skipped
}

// SkippedURLs names the first MaxListed of the URLs that Skipped counts for each reason.
func (f *Frontier) SkippedURLs() map[string][]string {
	urls := map[string][]string{}
	add := func(reason string, entry Entry) {
		if len(urls[reason]) < MaxListed {
			urls[reason] = append(urls[reason], entry.URL)
		}
	}
	// The URLs that wait beyond the limit were found before those that had no room to wait.
	overLimit, ahead := OverLimit.Reason(), f.Pending()
	for _, entry := range f.queue[min(ahead, len(f.queue)):min(ahead+MaxListed, len(f.queue))] {
		if f.states[entry.Key] == queued {
			add(overLimit, entry)
		}
	}
	ahead = max(0, ahead-len(f.queue))
	for _, entry := range f.deferred[min(ahead, len(f.deferred)):min(ahead+MaxListed, len(f.deferred))] {
		if f.states[entry.Key] == deferred {
			add(overLimit, entry)
		}
	}
	for reason, entries := range f.listed {
		for _, entry := range entries {
			add(reason, entry)
		}
	}
	return urls
}

// ForbiddenURLs replays a job's segments, and names all the URLs that robots.txt kept it from, in order. The list is never nil.
func ForbiddenURLs(segments [][]byte) ([]string, error) {
	f := New(0, 0)
	var entries []Entry
	for _, segment := range segments {
		err := f.replay(segment, func(r record) {
			switch {
			case r.state != Forbidden:
			case r.op == opList:
				entries = append(entries, r.entry)
			case r.op == opCommit:
				entries = append(entries, f.uncommitted()[0])
			}
		})
		if err != nil {
			return nil, err
		}
	}
	urls := []string{}
	for _, entry := range entries {
		if f.states[entry.Key] == Forbidden {
			urls = append(urls, entry.URL)
			delete(f.states, entry.Key)
		}
	}
	return urls, nil
}

// skip keeps the first reason that a URL was given, unless the new one must keep later links from being followed.
func (f *Frontier) skip(link *Link, why State) {
	known := f.states[link.Key]
	switch {
	case known == Unknown && len(f.states)-f.position-f.waiting() >= maxSkipped:
	case known != Unknown && !why.harmful():
	case len(f.listed[why.Reason()]) < MaxListed || known.Reason() == why.Reason() || why == Forbidden:
		f.do(record{op: opList, entry: Entry{URL: link.URL, Key: link.Key}, state: why})
	default:
		f.Mark(link.Key, why)
	}
}

func (f *Frontier) list(entry Entry, state State) {
	if reason := state.Reason(); reason != "" && len(f.listed[reason]) < MaxListed {
		f.listed[reason] = append(f.listed[reason], entry)
	}
}

func (f *Frontier) unlist(key Key, state State) {
	if reason := state.Reason(); reason != "" {
		f.listed[reason] = slices.DeleteFunc(f.listed[reason], func(entry Entry) bool { return entry.Key == key })
	}
}
