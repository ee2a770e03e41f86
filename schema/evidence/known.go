package evidence

import (
	"regexp"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxCaptionRuns is how far around the headline a fact may stand with no label.
const maxCaptionRuns = 24

// fromKnownValues offers text beside the headline that needs no label, since
// it is a member of the field's enum, a well-known value such as "Full-time",
// a place such as "Lyon, France" or a rating such as "4.5 out of 5".
func fromKnownValues(s *search) {
	known, rating := s.knownValues(), s.term.Concept.ID == "rating"
	if len(known) == 0 && s.term.Kind != vocab.Place && !rating || s.headline().box == nil {
		return
	}
	o, h := s.outline(), s.headline()
	for i := max(0, h.at-maxCaptionRuns/6); i < min(len(o.runs), h.box.to+maxCaptionRuns); i++ {
		if h.box.holds(i) || len(o.runs[i].text) > maxBylineBytes {
			continue
		}
		for _, part := range titleParts(strings.Trim(o.runs[i].text, "|•·–—- ")) {
			if s.term.Kind == vocab.Place && isPlace(part) || rating && ratingPattern().MatchString(part) || isAmong(part, known) {
				s.offerAt(i, "text", 0.62, part)
			}
		}
	}
}

func (s *search) knownValues() vocab.Set {
	if len(s.field.Enum) == 0 && len(s.term.Concept.Values) == 0 {
		return s.term.Examples
	}
	if len(s.field.Enum) == 0 || s.term.Kind == vocab.Availability {
		return s.term.Concept.Values
	}
	known := vocab.Set{}
	for _, member := range s.field.Enum {
		if text, ok := member.(string); ok && len(text) > 2 {
			known[vocab.Key(text)] = true
		}
	}
	return known
}

// isAmong reports whether text is one known value or a list of them.
func isAmong(text string, known vocab.Set) bool {
	items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '/' })
	for _, item := range items {
		if !known[vocab.Key(item)] {
			return false
		}
	}
	return len(items) > 0
}

var ratingPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Rated )?\d(?:[.,]\d+)? ?(?:/|out of|von|sur) ?(?:5|10)(?:$| )`)
})

var placePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\p{Lu}[\pL.'-]+(?: \pL[\pL.'-]+){0,3}, ?){1,3}(\p{Lu}[\pL. ]+?)(?: \d{5})?(?: \(\pL+\))?$`)
})

// isPlace recognises a town followed by its state or country, and "Remote".
func isPlace(text string) bool {
	m := placePattern().FindStringSubmatch(text)
	return m != nil && vocab.Words("region")[vocab.Key(m[1])] || m != nil && m[1] == "IN" || vocab.Key(text) == "remote"
}

// fromUnits offers a short text in which the field's name is the unit of a figure: "27 mpg city / 36 mpg hwy".
func fromUnits(s *search) {
	if s.term.Kind != vocab.Text || s.field.Type > shape.String {
		return
	}
	for i, r := range s.outline().runs {
		if len(r.text) > maxLabelBytes || !value.HasDigit(r.text) {
			continue
		}
		_, rest, _ := strings.Cut(r.text[strings.IndexAny(r.text, "0123456789"):], " ")
		if unit, _, _ := strings.Cut(rest, " "); s.term.Is(vocab.Key(unit)) >= vocab.Hinted {
			s.offerAt(i, "text", 0.62, r.text)
		}
	}
}

// fromStockNotice offers "In stock", "Sold out" or a button to buy.
func fromStockNotice(s *search) {
	if s.term.Kind != vocab.Availability {
		return
	}
	for i, r := range s.outline().runs {
		if len(r.text) > maxLabelBytes || r.box.hidden || s.isLabel(i) {
			continue
		}
		if key := vocab.Key(r.text); vocab.Words("stock-notice")[key] || strings.HasPrefix(strings.ToLower(r.text), "in stock") {
			s.offerAt(i, "text", 0.7, r.text)
		} else if vocab.Words("buy").In(key) && (len(s.field.Enum) > 0 || s.field.Type == shape.Boolean) {
			s.offerAt(i, "text", 0.62, r.text)
		}
	}
}
