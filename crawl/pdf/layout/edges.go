package layout

import (
	"slices"
	"sort"
	"strings"
	"unicode"
)

// markCrowdedCells finds a cell that the widest entry of the column before it nearly touches, by the edge that it has
// in common with cells of nearby rows.
func markCrowdedCells(rows [][]word) {
	const nearby, crowdedGap = 4, 0.4
	starts, ends := make([][]float64, len(rows)), make([][]float64, len(rows))
	for y, row := range rows {
		for i := 1; i < len(row); i++ {
			if gap := (row[i].left - row[i-1].right) / row[i].size; gap > monoSpanGap || row[i].moved && gap > wordGap || gap > crowdedGap && unlikeSpaces(row, i) {
				starts[y], ends[y] = append(starts[y], row[i].left), append(ends[y], row[i-1].right)
			}
		}
	}
	for y, row := range rows {
		sharing := func(edges [][]float64, x, within float64) int {
			return countOf(edges[max(0, y-nearby):min(len(rows), y+nearby+1)], func(row []float64) bool {
				i := sort.SearchFloat64s(row, x-within)
				return i < len(row) && row[i] <= x+within
			})
		}
		for i := 1; i < len(row); i++ {
			a, b := row[i-1], &row[i]
			gap := (b.left - a.right) / b.size
			// Monospaced words line up by nature, and those of a long sentence by chance.
			if gap < wordGap || gap > spanGap || a.mono && b.mono {
				continue
			}
			if b.moved {
				// The word's own row is one of those that share its edges.
				b.startsCell = sharing(starts, b.left, 0.02*b.size) > 1 || sharing(ends, a.right, 0.02*b.size) > 1 ||
					a.bold && b.bold && len(starts[y]) > 1 && y+1 < len(rows) && len(starts[y+1]) > 1
				continue
			}
			left := sharing(starts, b.left, 0.02*b.size)
			if _, own := slices.BinarySearch(starts[y], b.left); own {
				left--
			}
			b.startsCell = left >= 1 && strings.ContainsRune(colons, lastRune(a.text)) ||
				left >= 2 && unlikeSpaces(row, i) ||
				!hasLetter(a.text+b.text) && sharing(ends, a.right, 0.02*b.size) >= 2
		}
	}
}

// drawsSpaces says that the words of a page's sentences have space characters between them, so that a gap without one
// means more than a space.
func drawsSpaces(glyphs []Glyph) bool {
	var drawn, lower, gaps int
	for _, g := range glyphs {
		switch {
		case g.Gap && unicode.IsLower(g.Rune):
			gaps++
		case g.Spaced && !g.Gap:
			if drawn++; unicode.IsLower(g.Rune) {
				lower++
			}
		}
	}
	return drawn > 0 && 20*gaps <= lower
}

// unlikeSpaces says that the gap before a word differs from the spaces before and after it.
func unlikeSpaces(row []word, i int) bool {
	gap := func(i int) float64 { return row[i].left - row[i-1].right }
	alike := func(j int) bool { return j > 0 && j < len(row) && near(gap(j), gap(i), 0.002*row[i].size) }
	return !alike(i-1) && !alike(i+1)
}

// bulletsAt gives a bullet for each dot that is drawn just before a line's first word. Browsers draw theirs as shapes.
func bulletsAt(dots []Box, rows [][]word) []word {
	var found []word
	taken := map[*word]bool{}
	for _, dot := range dots {
		y := sort.Search(len(rows), func(y int) bool { return rows[y][0].base > dot.midY() })
		for _, row := range rows[y:min(len(rows), y+2)] {
			i := sort.Search(len(row), func(i int) bool { return row[i].left >= dot.Right })
			if i == len(row) || taken[&row[i]] || i > 0 && row[i-1].right > dot.Left-row[i].size {
				continue
			}
			w := row[i]
			if w.left-dot.Right < 1.3*w.size && near(dot.Width(), 0.33*w.size, 0.15*w.size) && near(dot.midY(), w.base-0.3*w.size, 0.15*w.size) {
				found = append(found, word{text: "•", left: dot.Left, right: dot.Right, base: w.base, size: w.size, order: w.order})
				taken[&row[i]] = true
			}
		}
	}
	return found
}
