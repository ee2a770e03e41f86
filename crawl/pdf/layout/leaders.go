package layout

import "slices"

// leaderRune is no character. It stands for a whole row of dots.
const leaderRune rune = -1

const minLeaderDots = 5

// withLeadersJoined makes one glyph of each row of dots outside code.
func withLeadersJoined(glyphs []Glyph) []Glyph {
	var kept []Glyph
	done := 0
	for i := 0; i < len(glyphs); i++ {
		end := i
		for end < len(glyphs) && glyphs[end].Rune == '.' && !glyphs[end].Mono && near(glyphs[end].Y, glyphs[i].Y, 0.1) &&
			(end == i || near(glyphs[end].Left, glyphs[end-1].Right, glyphs[end].Size)) {
			end++
		}
		if end-i >= minLeaderDots {
			leader := glyphs[i]
			leader.Rune, leader.Box, leader.Spaced = leaderRune, leader.With(glyphs[end-1].Box), true
			kept, done = append(append(kept, glyphs[done:i]...), leader), end
		}
		i = max(i, end-1)
	}
	if done == 0 {
		return glyphs
	}
	return append(kept, glyphs[done:]...)
}

// ledRow gives the two cells of a line whose dots lead from a name to one value, or nil.
func ledRow(l line) row {
	if l.ruled() {
		return nil
	}
	words := joined(l.spans).words
	i := slices.IndexFunc(words, isLeader)
	if i < 1 || i == len(words)-1 || len(l.spans) > 4 || slices.ContainsFunc(words[i+1:], isLeader) || countOf(l.spans, func(s span) bool { return s.Left > words[i].left }) > 1 {
		return nil
	}
	return row{{lines: []span{spanOf(words[:i])}}, {lines: []span{spanOf(words[i+1:])}}}
}

func isLeader(w word) bool { return w.leader }

// ledTable takes the first lines that have leaders, as those of a table of contents do.
func ledTable(lines []line) *table {
	t := &table{columns: make([]interval, 2)}
	for _, l := range lines {
		r := ledRow(l)
		if r == nil {
			break
		}
		t.rows = append(t.rows, r)
	}
	return t
}
