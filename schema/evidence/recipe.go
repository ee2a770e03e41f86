package evidence

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// minMeasuredLines is how many lines such as "2 cups flour" make a list of ingredients.
const minMeasuredLines = 3

// fromMeasures offers, on a recipe that has no headings for them, the first
// stretch of measured lines as the ingredients, and the sentences after it as the steps.
func fromMeasures(s *search) {
	concept := s.term.Concept.ID
	if concept != "ingredients" && concept != "instructions" || s.hasAnswer() {
		return
	}
	o := s.outline()
	from, to := s.measuredRuns()
	if concept == "instructions" && from < to && to < len(o.runs) {
		from = to
		for to < len(o.runs) && (isSentence(o.text(to, o.lineEnd(to))) || to == from) && s.weight(to) > convincing {
			to = o.lineEnd(to)
		}
	}
	if from < to {
		s.offerPassage(from, from, to, 0.66)
	}
}

// measuredRuns returns the first stretch of short lines after the headline of which several give a measure.
func (s *search) measuredRuns() (from, to int) {
	o := s.outline()
	measured := 0
	for i := s.headline().at + 1; i < len(o.runs); i = o.lineEnd(i) {
		end := o.lineEnd(i)
		line := ""
		if o.size(i, end) <= maxBylineBytes {
			line = o.text(i, end)
		}
		switch {
		case isMeasured(line):
			if measured++; measured == 1 {
				from = i
			}
			to = end
		case line != "" && !isSentence(line) && headingLevelAt(o.runs[i].box) == 0 && measured > 0 && o.runs[i].box.tag() == o.runs[to-1].box.tag():
			to = end // "salt and pepper"
		case measured >= minMeasuredLines && (line == "" || isSentence(line) || i > to):
			return from, to
		case measured < minMeasuredLines:
			measured = 0
		}
	}
	if measured < minMeasuredLines {
		return 0, 0
	}
	return from, to
}

func isMeasured(line string) bool {
	line = strings.TrimLeft(line, bullets)
	if first, _ := utf8.DecodeRuneInString(line); !unicode.IsNumber(first) {
		return false
	}
	unit := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
	unit, _, _ = strings.Cut(unit, " ")
	return vocab.Words("measure")[vocab.Key(unit)]
}

// fromTimeParts offers the sum of the times to prepare and to cook, for a page that states both and no total.
func fromTimeParts(s *search) {
	if s.term.Concept.ID != "total-time" {
		return
	}
	var minutes float64
	var places []string
	for _, concept := range []string{"prep-time", "cook-time"} {
		part, ok := s.Find(shape.Concept(concept, shape.Number))
		if !ok {
			return
		}
		number, _ := part.Value.(json.Number)
		amount, _ := number.Float64()
		minutes, places = minutes+amount, append(places, part.Source.At)
	}
	s.offer(candidate{texts: []string{fmt.Sprintf("%g min", minutes)}, score: 0.7, kind: "sum", at: places[0] + ", " + places[1], machine: true})
}
