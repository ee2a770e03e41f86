package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// minPassageBytes is the least text that is likely to be a section.
const minPassageBytes = 24

// sectionEnd returns where the section that l heads ends: at the next heading
// of its rank, at a well-known heading of any rank, or with its container.
func (s *search) sectionEnd(l label) int {
	o := s.outline()
	start := o.lineEnd(l.from)
	container := o.runs[l.from].box
	level := headingLevelAt(container)
	// Headings come wrapped with their buttons, so the container is the first that holds a list or enough text.
	for container.parent != nil && o.size(start, container.to) < 4*minPassageBytes && !s.hasListItem(start, container.to) {
		container = container.parent
	}
	end := container.to
	for i := start; i < end; i++ {
		s.effort++
		r := o.runs[i]
		if !r.newLine {
			continue
		}
		next := headingLevelAt(r.box)
		if len(r.text) <= maxLabelBytes && o.size(i, o.lineEnd(i)) <= maxLabelBytes && i > start {
			key := vocab.Key(r.text)
			standsOut := next > 0 || s.isLookalike(l, i) || r.box.within(1, atom.B, atom.Strong) != nil
			if s.term.Match(key).Share() == 0 && (vocab.KindNamed(key) == vocab.List || standsOut && vocab.Words("section").In(key) || vocab.Known(key) && s.isLookalike(l, i)) {
				return i
			}
		}
		if next > 0 && (next < level || (next == level || level == 0) && !s.isSubheading(i, start)) {
			return i
		}
	}
	return end
}

// isSubheading reports whether the heading at a run only divides the section: "For the sauce", "Step 2".
func (s *search) isSubheading(i, start int) bool {
	text := s.outline().runs[i].text
	return s.term.Kind == vocab.List && (i == start || isStepNumber(text) || hasAnyPrefix(strings.ToLower(text), "for ", "für ", "pour ", "para ", "per "))
}

func headingLevelAt(b *box) int {
	if h := b.within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6); h != nil {
		return dom.HeadingLevel(h.node)
	}
	return 0
}

func (s *search) hasListItem(from, to int) bool {
	o := s.outline()
	for i := from; i < to; i++ {
		if li := o.runs[i].box.within(4, atom.Li); li != nil && li.from >= from && s.isItemText(i) {
			return true
		}
	}
	return false
}

// offerPassage offers the items or paragraphs of runs[from:to], which stand at or under the run head.
func (s *search) offerPassage(head, from, to int, score float64) bool {
	o := s.outline()
	s.effort += to - from
	var texts []string
	if s.field.Type == shape.Array || s.term.Kind == vocab.List {
		texts, to = s.itemsIn(from, to)
	} else {
		texts = slices.DeleteFunc(o.lines(from, to), func(line string) bool { return vocab.Words("action")[vocab.Key(line[:min(len(line), maxLabelBytes)])] })
		// Labelled facts may stand between a description's heading and its first sentence.
		if sentence := slices.IndexFunc(texts, isSentence); sentence > 0 && s.isLabel(from) {
			texts = texts[sentence:]
		}
		if o.size(from, to) < minPassageBytes {
			score *= 0.7
		}
	}
	if len(texts) == 1 && s.term.Kind == vocab.List {
		if score *= 0.75; len(texts[0]) < minPassageBytes/2 && s.term.Concept.ID != "tags" {
			return false // a stray word above a list that scripts fill in
		}
	}
	kind := "section"
	if head == from {
		kind = "class"
	}
	return len(texts) > 0 && s.offer(candidate{texts: texts, score: score * s.weight(head), kind: kind, run: head, end: to, node: o.runs[from].box.node})
}

// isStepNumber recognises "3", "3." and "Step 3".
func isStepNumber(text string) bool {
	word := strings.Trim(text, "0123456789.:)/ ")
	return len(word) < len(text) && (word == "" || len(word) < 12 && vocab.Words("step")[vocab.Key(word)])
}

func isSentence(line string) bool {
	return strings.HasSuffix(line, ".") || strings.HasSuffix(line, "!") || len(line) > minLeadBytes && strings.Contains(line, ". ")
}
