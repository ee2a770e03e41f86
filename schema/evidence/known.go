package evidence

import (
	"regexp"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxCaptionRuns is how far around the headline a fact may stand with no label.
const maxCaptionRuns = 24

// fromKnownValues offers text beside the headline that needs no label, since
// it is a member of the field's enum, a well-known value such as "Full-time",
// or a place such as "Lyon, France".
func fromKnownValues(s *search) {
	known := s.knownValues()
	if len(known) == 0 && s.term.Kind != vocab.Place || s.headline().box == nil {
		return
	}
	o, h := s.outline(), s.headline()
	for i := max(0, h.at-maxCaptionRuns/6); i < min(len(o.runs), h.box.to+maxCaptionRuns); i++ {
		if h.box.holds(i) || len(o.runs[i].text) > maxBylineBytes {
			continue
		}
		for _, part := range titleParts(strings.Trim(o.runs[i].text, "|•·–—- ")) {
			if s.term.Kind == vocab.Place && isPlace(part) || isAmong(part, known) {
				s.offerAt(i, "text", 0.62, part)
			}
		}
	}
}

func (s *search) knownValues() vocab.Set {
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

var placePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\p{Lu}[\pL.'-]+(?: \pL[\pL.'-]+){0,3}, ?){1,3}(\p{Lu}[\pL. ]+?)(?: \d{5})?(?: \(\pL+\))?$`)
})

// isPlace recognises a town followed by its state or country, and "Remote".
func isPlace(text string) bool {
	m := placePattern().FindStringSubmatch(text)
	return m != nil && vocab.Words("region")[vocab.Key(m[1])] || m != nil && m[1] == "IN" || vocab.Key(text) == "remote"
}
