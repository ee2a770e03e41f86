package evidence

import (
	"regexp"
	"sync"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// FindUnder returns the value for a field of the object parent from the
// section that is headed with parent's name: the "Phone" under "Agent".
func (p *Page) FindUnder(parent, f *shape.Field) (Answer, bool) {
	heading := &search{Page: p, field: parent, term: parent.Term}
	for _, l := range p.labels() {
		if l.rest != "" || parent.Term.Is(l.key) < vocab.Hinted || heading.strength(l) < 0.9 || heading.weight(l.from) < convincing {
			continue
		}
		s := &search{Page: p, field: f, term: f.Term, from: l.to, to: heading.sectionEnd(l), room: maxOptions}
		if s.from < s.to {
			fromLabels(s)
			fromContacts(s)
		}
		return s.answer()
	}
	return Answer{}, false
}

// addressLayouts name the parts of an address, by their concepts, as North America and as Europe order them.
var addressLayouts = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^(?P<street>.+), (?P<city>[\pL .'-]+?),? (?P<region>[A-Z]{2,3}),? (?P<postcode>\d{4,5}(?:-\d{4})?|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b`),
		regexp.MustCompile(`^(?P<street>.+), (?P<postcode>\d{4,5}(?: ?[A-Z]{2})?) (?P<city>[\pL .'-]+)`),
	}
})

// fromAddress offers a part of the page's postal address.
func fromAddress(s *search) {
	part := s.term.Concept.ID
	if part == "" || addressLayouts()[0].SubexpIndex(part) < 0 {
		return
	}
	address, _ := s.Find(shape.Concept("address", shape.String))
	text, _ := address.Value.(string)
	for _, layout := range addressLayouts() {
		if m, i := layout.FindStringSubmatch(text), layout.SubexpIndex(part); m != nil && i >= 0 {
			s.offer(candidate{texts: []string{m[i]}, score: 0.72, kind: address.Source.Kind, at: address.Source.At})
			return
		}
	}
}
