package layout

import (
	"maps"
	"slices"
)

const (
	maxHeadingLines = 3
	maxHeadingWords = 25
	// largerType is the least size of a heading that is not bold, against the body's.
	largerType = 1.15
)

// levelsOf gives each block its level as a heading, or 0. Larger type ranks higher, and bold type of the body's size last.
func levelsOf(blocks []block, body body) []int {
	sizes := make([]float64, len(blocks))
	used := map[float64]bool{}
	for i := range blocks {
		if isHeading(blocks[i:], body) {
			sizes[i] = max(rounded(blocks[i].lines[0].size, 0.5), body.size)
			used[sizes[i]] = true
		}
	}
	ranked := slices.Sorted(maps.Keys(used))
	levels := make([]int, len(blocks))
	for i, size := range sizes {
		if rank, found := slices.BinarySearch(ranked, size); found {
			if levels[i] = min(len(ranked)-rank, 6); size < largerType*body.size {
				levels[i] = max(levels[i], 2)
			}
		}
	}
	return levels
}

// isHeading judges the first of the blocks.
func isHeading(blocks []block, body body) bool {
	b := blocks[0]
	if b.kind != paragraph || b.aside || len(b.lines) > maxHeadingLines {
		return false
	}
	first, end, words := b.lines[0], *last(b.lines), 0
	for _, l := range b.lines {
		words += l.length()
	}
	text := first.text()
	if words > maxHeadingWords || !hasLetter(text) || markerOf(text) == bullet {
		return false
	}
	if first.size >= largerType*body.size {
		return first.bold || words < 10 || !end.endsWith(".,")
	}
	if !every(b.lines, isBold) || first.size < 0.88*body.size || len(b.breaks) > 0 || words > 15 || end.endsWith(".,;"+colons) || startsWithLabel(first) || len(blocks) == 1 {
		return false
	}
	return blocks[1].kind != notice
}
