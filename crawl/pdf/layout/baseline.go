package layout

import (
	"cmp"
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"
)

const (
	// nearbyBaselines bounds the search for the word that a raised or lowered one belongs to.
	nearbyBaselines = 6
	maxScriptWords  = 12
)

// byBaseline sorts words into rows from the top, each from the left.
func byBaseline(words []word, within float64) [][]word {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.base, b.base) })
	rows := runsOf(words, func(row []word, w word) bool { return w.base-row[0].base <= within*min(w.size, row[0].size) })
	for _, row := range rows {
		slices.SortStableFunc(row, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	}
	return rows
}

// withoutCopies drops a word that is drawn again on the same spot, for boldness or as a shadow.
func withoutCopies(rows [][]word) []word {
	var kept []word
	for _, row := range rows {
		start := len(kept)
		for _, w := range row {
			recent := kept[max(start, len(kept)-3):]
			within := min(0.2*w.size, (w.right-w.left)/2)
			if i := slices.IndexFunc(recent, func(o word) bool { return o.text == w.text && w.left-o.left < within }); i >= 0 {
				recent[i].bold = recent[i].bold || w.left != recent[i].left
			} else {
				kept = append(kept, w)
			}
		}
	}
	return kept
}

// seatScripts moves raised and lowered words, and large initials, to the baseline of the line that they belong to.
func seatScripts(words []word) {
	rows := byBaseline(words, 0.08)
	type move struct {
		run []word
		to  *word
	}
	var moves []move
	for i, row := range rows {
		nearby := rows[max(0, i-nearbyBaselines):min(len(rows), i+nearbyBaselines+1)]
		for _, run := range runsOf(row, func(run []word, w word) bool {
			return w.left-last(run).right < 0.4*w.size && sameSize(w.size, run[0].size)
		}) {
			if host := hostOf(run, nearby); host != nil {
				moves = append(moves, move{run, host})
			} else if line, ok := lineOfInitial(run, nearby); ok {
				run[0].base, run[0].size, run[0].right = line.base, line.size, line.left
			}
		}
	}
	// An index of an exponent follows the exponent, which has moved before it.
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.to.size, a.to.size) })
	for _, m := range moves {
		for i := range m.run {
			w := &m.run[i]
			if w.script = m.to.script; w.script == 0 {
				w.script = int8(cmp.Compare(m.to.base, w.base))
			}
			w.base, w.size = m.to.base, m.to.size
		}
	}
}

// hostOf finds the word that a run is an exponent, an index or a note's mark of.
func hostOf(run []word, rows [][]word) *word {
	if len(run) > maxScriptWords {
		return nil
	}
	first, right := run[0], last(run).right
	shifted := func(host word) bool {
		rise := (host.base - first.base) / host.size
		return 0.15 < rise && rise < 0.65 || -0.45 < rise && rise < -0.08
	}
	smaller := func(host word) bool { return 0.45*host.size < first.size && first.size < 0.9*host.size }
	var after *word
	for _, row := range rows {
		i := sort.Search(len(row), func(i int) bool { return row[i].left >= first.left })
		if i > 0 && shifted(row[i-1]) {
			host := row[i-1]
			gap := (first.left - host.right) / host.size
			// Text of the same size counts only if it is short and touches the word.
			plain := sameSize(host.size, first.size) && gap < wordGap && right-first.left < 2.5*first.size &&
				!near(host.base, first.base, 0.2*host.size) && (first.base < host.base || len(row) > len(run) && i < len(row))
			if -0.45 < gap && gap < 0.3 && (smaller(host) || plain) {
				return &row[i-1]
			}
		}
		if i < len(row) && shifted(row[i]) && smaller(row[i]) && near(row[i].left, right+0.2*row[i].size, 0.55*row[i].size) && right-first.left < 3*first.size {
			after = &row[i]
		}
	}
	return after
}

// lineOfInitial finds the first of the lines that a large capital stands beside.
func lineOfInitial(run []word, rows [][]word) (word, bool) {
	initial := run[0]
	if r, size := utf8.DecodeRuneInString(initial.text); len(run) > 1 || size < len(initial.text) || !unicode.IsUpper(r) {
		return word{}, false
	}
	for _, row := range rows {
		i := sort.Search(len(row), func(i int) bool { return row[i].left > initial.left })
		if i < len(row) && initial.size > 2*row[i].size && near(row[i].left, initial.right, 0.6*row[i].size) &&
			row[i].base > initial.box().Top && row[i].base < initial.base-0.8*row[i].size {
			return row[i], true
		}
	}
	return word{}, false
}
