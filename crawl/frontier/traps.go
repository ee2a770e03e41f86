package frontier

import (
	"slices"
	"strings"
)

const (
	// maxReserve is the most pages, at the end of the limit, that are reserved for links that do not look like traps.
	maxReserve = 100
	// minCrowd is the fewest pages that make a family crowded.
	minCrowd = 5
)

// looksEndless is the guard against calendars, growing queries and paths that
// nest for ever. As the limit nears, such links wait until nothing else is left.
// A wrong guess loses nothing unless the limit is reached.
func (f *Frontier) looksEndless(url, from string) bool {
	if f.visited+len(f.queue)+min(f.limit/2, maxReserve) < f.limit {
		return false
	}
	name := family(url)
	crowded := f.families[KeyOf(name)] >= max(f.limit/10, minCrowd)
	return crowded && name == family(from) || repeatsSegment(name)
}

// family returns the part of a URL that stays the same across generated pages: the host, and the path up to its
// first digit or parameter.
func family(url string) string {
	_, url, _ = strings.Cut(url, "://")
	root := max(0, strings.IndexByte(url, '/'))
	if end := strings.IndexAny(url[root:], "?;0123456789"); end >= 0 {
		url = url[:root+end]
	}
	return strings.TrimRight(url, "/-_.")
}

func repeatsSegment(path string) bool {
	segments := strings.Split(path, "/")
	slices.Sort(segments)
	return len(slices.Compact(segments)) < strings.Count(path, "/")+1
}
