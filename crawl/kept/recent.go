package kept

import "slices"

// recent holds the values that were used last, within a bound on their bytes. It always holds the very last.
type recent[K comparable, V any] struct {
	entries      []recentEntry[K, V] // least recently used first
	bytes, bound int
}

type recentEntry[K comparable, V any] struct {
	key   K
	value V
	bytes int
}

// get returns the value of key, from load if it is not held.
func (r *recent[K, V]) get(key K, load func() (value V, bytes int, err error)) (_ V, err error) {
	entry := recentEntry[K, V]{key: key}
	if at := slices.IndexFunc(r.entries, func(e recentEntry[K, V]) bool { return e.key == key }); at >= 0 {
		entry = r.remove(at)
	} else if entry.value, entry.bytes, err = load(); err != nil {
		return entry.value, err
	}
	for r.bytes+entry.bytes > r.bound && len(r.entries) > 0 {
		r.remove(0)
	}
	r.entries, r.bytes = append(r.entries, entry), r.bytes+entry.bytes
	return entry.value, nil
}

func (r *recent[K, V]) remove(at int) recentEntry[K, V] {
	entry := r.entries[at]
	r.entries, r.bytes = slices.Delete(r.entries, at, at+1), r.bytes-entry.bytes
	return entry
}
