package evidence

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// minMeasuredLines is how many lines such as "2 cups flour" make a list of ingredients.
const minMeasuredLines = 3

// fromMeasures offers, on a recipe that has no known headings for them, the first
// stretch of measured lines as the ingredients, and the sentences after the ingredients as the steps.
func fromMeasures(s *search) {
	c := candidate{features: weigh.Of("source.measures"), kind: "class"}
	switch s.term.Concept.ID {
	case "ingredients":
		if from, to := s.measuredRuns(); from < to {
			s.offerPassage(from, from, to, c)
		}
	case "instructions":
		list := shape.Concept("ingredients", shape.Array)
		list.Item = shape.Concept("ingredients", shape.String)
		ingredients := &search{Page: s.Page, field: list, term: list.Term}
		ingredients.gather(source{propose: fromLabels}, source{propose: fromClasses}, source{fromMeasures, true})
		if best := ingredients.best(); best != nil && best.end > 0 {
			if from, to := s.sentencesAfter(best.end); from < to {
				s.offerPassage(from, from, to, c)
			}
		}
	}
}

// maxLeadIn is how many short lines, such as a heading or a button, may stand before the steps.
const maxLeadIn = 6

// sentencesAfter returns the stretch of sentences that begins at or just after a run.
func (s *search) sentencesAfter(i int) (from, to int) {
	o := s.Outline()
	isStep := func(i int) bool {
		text := o.Text(i, o.LineEnd(i))
		return !s.isHeading(i) && (isSentence(text) && strings.Contains(text, " ") || len(text) > maxPriceBytes)
	}
	for skipped := 0; i < len(o.Runs) && !isStep(i); i = o.LineEnd(i) {
		if skipped++; skipped > maxLeadIn || s.endsSteps(i) {
			return 0, 0
		}
	}
	for from, to = i, i; i < len(o.Runs) && !s.standsAside(i) && !s.endsSteps(i); i = o.LineEnd(i) {
		if isStep(i) {
			to = o.LineEnd(i)
		} else if i > to || s.isHeading(i) && !s.isSubheading(i, -1) {
			break
		}
	}
	return from, to
}

func (s *search) endsSteps(i int) bool {
	text := s.Outline().Runs[i].Text
	return len(text) <= maxLabelBytes && vocab.Words("section").In(vocab.Key(text)) && s.term.Match(vocab.Key(text)) == 0 && !isSentence(text)
}

// measuredRuns returns the first stretch of short lines after the headline of which several give an amount.
func (s *search) measuredRuns() (from, to int) {
	o := s.Outline()
	counted, measured := 0, 0
	for i := s.headline().at + 1; i < len(o.Runs); i = o.LineEnd(i) {
		end := o.LineEnd(i)
		line := ""
		if o.Size(i, end) <= maxBylineBytes {
			line = strings.TrimLeft(o.Text(i, end), bullets+"–-*")
		}
		enough := counted >= minMeasuredLines && measured > 1
		switch hasUnit := isMeasured(line); {
		case hasUnit || isCounted(line):
			if counted++; counted == 1 {
				from = i
			}
			if to = end; hasUnit {
				measured++
			}
		case line != "" && !isSentence(line) && !s.isHeading(i) && counted > 0 && o.Runs[i].Box.Tag() == o.Runs[to-1].Box.Tag():
			to = end // "salt and pepper"
		case enough && (line == "" || isSentence(line) || i > to):
			return from, to
		case !enough:
			counted, measured = 0, 0
		}
	}
	if counted < minMeasuredLines || measured < 2 {
		return 0, 0
	}
	return from, to
}

// isCounted recognises "2 leeks", but neither a numbered step nor "45 min".
func isCounted(line string) bool {
	number, rest, _ := strings.Cut(line, " ")
	word, _, _ := strings.Cut(rest, " ")
	return len(number) <= 3 && startsWithNumber(number) && !strings.ContainsAny(number, ".):") && word != "" && !isSentence(line) &&
		value.UnitOf(word) == 0 && !vocab.Known(vocab.Key(word))
}

func startsWithNumber(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsNumber(first)
}

// isMeasured recognises "2 cups flour" and "Flour: 200 g".
func isMeasured(line string) bool {
	at := strings.IndexFunc(line, unicode.IsNumber)
	if at < 0 {
		return false
	}
	unit, rest, _ := strings.Cut(strings.TrimLeftFunc(line[at:], func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	return vocab.Words("measure")[vocab.Key(unit)] && (at == 0 || rest == "" && vocab.KindNamed(vocab.Key(line[:at])) == "")
}

// asIngredients joins an amount that stands by itself to the name after it, and stops where prose takes over.
func asIngredients(entries []entry) []entry {
	var joined []entry
	amount := ""
	for _, e := range entries {
		number, unit, _ := strings.Cut(e.text, " ")
		switch {
		case amount == "" && !e.listed && startsWithNumber(number) && (unit == "" && len(number) < 8 || vocab.Words("measure")[vocab.Key(unit)]):
			amount = e.text + " "
		case len(joined) >= minMeasuredLines && !e.listed && len(e.text) > maxPriceBytes && isSentence(e.text) && !startsWithNumber(e.text) && looksOfIngredients(joined[len(joined)-1].text) != "looks.prose":
			return joined
		default:
			e.text, amount = amount+e.text, ""
			joined = append(joined, e)
		}
	}
	return joined
}

func looksOfIngredients(v any) weigh.Feature {
	items, ok := v.([]any)
	if !ok {
		text, _ := v.(string)
		for line := range strings.Lines(text) {
			items = append(items, strings.TrimSpace(line))
		}
	}
	prose, counted := 0, 0
	for _, item := range items {
		text, _ := item.(string)
		if strings.ContainsFunc(text, unicode.IsNumber) {
			counted++
		}
		if isSentence(text) && strings.Count(text, " ") > 4 && !startsWithNumber(text) || len(items) == 1 && len(strings.FieldsFunc(text, unicode.IsLetter)) > 12 {
			prose++
		}
	}
	switch {
	case 2*prose > len(items):
		return "looks.prose"
	case 4*counted < len(items):
		return "looks.no-amounts"
	case len(items) == 1:
		return "looks.one-ingredient"
	}
	return ""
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
	s.offer(candidate{texts: []string{fmt.Sprintf("%g min", minutes)}, features: weigh.Of("source.sum"), kind: "sum", at: places[0] + ", " + places[1], machine: true})
}
