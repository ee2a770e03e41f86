package review

import (
	"cmp"
	"encoding/json"
	"slices"
)

// topSize bounds each top, and so a tally's size.
const topSize = 6

// A top counts the commonest of many things in little room. A new thing takes the place of the rarest, so each count is
// at most the true one, and is close to it for a thing that is common.
type top []entry

type entry struct {
	Key    string          `json:"key"`
	Count  int             `json:"count"`
	Sample json.RawMessage `json:"sample,omitempty"`
	// value becomes the Sample, once it is known to stay.
	value any
}

func (t top) add(e entry) top {
	if i := slices.IndexFunc(t, func(other entry) bool { return other.Key == e.Key }); i >= 0 {
		t[i].Count += e.Count
		return t
	}
	if len(t) < topSize {
		return append(t, e)
	}
	rarest := 0
	for i := range t {
		if t[i].Count <= t[rarest].Count {
			rarest = i
		}
	}
	t[rarest] = e
	return t
}

func (t top) merge(other top) top {
	for _, e := range other {
		t = t.add(e)
	}
	return t
}

// ranked returns the entries with the commonest first.
func (t top) ranked() top {
	return slices.SortedStableFunc(slices.Values(t), func(a, b entry) int { return cmp.Compare(b.Count, a.Count) })
}

// first returns the commonest entry, or the zero one.
func (t top) first() entry {
	if len(t) == 0 {
		return entry{}
	}
	return t.ranked()[0]
}

func (t top) count(key string) int {
	if i := slices.IndexFunc(t, func(e entry) bool { return e.Key == key }); i >= 0 {
		return t[i].Count
	}
	return 0
}
