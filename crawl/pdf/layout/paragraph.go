package layout

import (
	"fmt"
	"slices"
)

const sentenceEnds = ".!?:。！？："

// paragraphs groups the lines of a column that are in no table.
func (r reader) paragraphs(lines []span, column Box) []block {
	var blocks []block
	for _, run := range runsOf(lines, func(run []span, next span) bool { return r.follows(run, next, column) }) {
		if every(run, isMono) {
			blocks = append(blocks, block{kind: code, lines: run})
		} else {
			blocks = append(blocks, r.split(run, column)...)
		}
	}
	return blocks
}

// follows says that a line is close under a run of lines and like them.
func (r reader) follows(run []span, next span, column Box) bool {
	above := *last(run)
	pitch := (next.base - above.base) / max(above.size, next.size)
	listing := run[0].mono && above.mono
	switch {
	case listing && next.mono:
		return pitch < 2.6*r.body.leading && sameSize(above.size, next.size)
	case listing, pitch > 1.18*r.body.leading && (!continuesSentence(next) || above.endsWith(sentenceEnds) || pitch > 1.3*r.body.leading):
		return false
	case len(run) > 1 && pitch > (above.base-run[len(run)-2].base)/above.size+0.22 && !continuesSentence(next):
		return false
	case next.mono || above.mono:
		// A sentence may have a whole line of code in it.
		return above.mono || column.Right-above.Right < next.Width() && !above.endsWith(sentenceEnds) && next.Left < above.Left+next.size
	case above.bold != next.bold && !(continuesSentence(next) && above.long() && column.Right-above.Right < 0.2*column.Width()):
		return false
	}
	return sameSize(above.size, next.size) && above.overlapsAcross(next.Box)
}

// split starts a paragraph at each indented line and item of a list, and after a sentence that leaves its line short.
func (r reader) split(run []span, column Box) []block {
	box := boxOf(run)
	var blocks []block
	item := false
	for i, l := range run {
		marker := markerOf(l.text())
		starts, wraps := i == 0, false
		if i > 0 {
			above, current := run[i-1], last(blocks)
			wraps = wrapped(above, l, box) || l.size > 1.15*r.body.size && marker == noMarker && above.Width() > 0.5*column.Width()
			ended := above.endsWith(sentenceEnds)
			indented := ended && !item && !continuesSentence(l) && l.Left > above.Left+0.7*l.size && !near(l.midX(), above.midX(), 0.2*l.size) && (len(current.lines) > 1 || !wraps)
			outdented := l.Left < above.Left-0.7*l.size && !l.rtl() && (len(current.lines) > 1 && !near(l.midX(), above.midX(), l.size) || item && !wraps)
			starts = marker == bullet || marker != noMarker && (!wraps || ended || item && l.Left < current.lines[0].Left+l.size/2) ||
				indented || outdented || !wraps && (ended && above.long() || item && l.Left < current.lines[0].Left+l.size/2)
		}
		if starts {
			blocks, item = append(blocks, block{indent: l.Left - column.Left}), marker != noMarker
		} else if !wraps {
			last(blocks).breaks = append(last(blocks).breaks, len(last(blocks).lines))
		}
		last(blocks).lines = append(last(blocks).lines, l)
		last(blocks).open = l.long() && l.Width() > 0.7*box.Width() && l.Width() > 0.5*column.Width()
	}
	return blocks
}

// wrapped says that a line was started only because the one above it was full.
func wrapped(above, next span, box Box) bool {
	if above.endsWith(hyphenSigns) && hasLetter(last(above.words).text) {
		return true
	}
	if startsWithLabel(next) && (startsWithLabel(above) || !continuesSentence(next)) || slices.ContainsFunc(above.words, isLeader) {
		return false
	}
	room := box.Right - above.Right
	if above.rtl() || near(above.midX(), next.midX(), 0.2*above.size) {
		room = box.Width() - above.Width()
	}
	if continuesSentence(next) && !above.endsWith(sentenceEnds) {
		return above.long() && room < firstWordWidth(next)+max(above.size, 0.3*box.Width())
	}
	return above.length() >= 5 && room < firstWordWidth(next)+above.size
}

func firstWordWidth(s span) float64 {
	if unspaced(firstRune(s.words[0].text)) {
		return s.size
	}
	end := 1
	for end < len(s.words) && !spaceBetween(s.words[end-1], s.words[end]) {
		end++
	}
	return s.words[end-1].right - s.Left
}

func noticeOf(page int, what string) block {
	return block{kind: notice, lines: []span{{words: []word{{text: fmt.Sprintf("[Page %d %s.]", page, what)}}}}}
}
