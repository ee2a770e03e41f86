package evidence

import (
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// FindUnder returns the value for a field of the object parent from the
// section that is headed with parent's name: the "Phone" under "Agent".
func (p *Page) FindUnder(parent, f *shape.Field) (Answer, bool) {
	heading := &search{Page: p, field: parent, term: parent.Term}
	for _, l := range p.labels() {
		if l.rest != "" || parent.Term.Is(l.key) < vocab.Hinted || heading.markOf(l) < paired || heading.standsAside(l.from) {
			continue
		}
		s := &search{Page: p, field: f, term: f.Term, from: l.to, to: heading.sectionEnd(l)}
		if s.from < s.to {
			s.gather(source{propose: fromLabels}, source{propose: fromContacts})
		}
		return s.answer()
	}
	return Answer{}, false
}

// fromAddress offers a part of the page's postal address.
func fromAddress(s *search) {
	if !value.IsAddressPart(s.term) {
		return
	}
	address, _ := s.Find(shape.Concept("address", shape.String))
	text, _ := address.Value.(string)
	if part := value.AddressPart(text, s.term); part != "" {
		s.offer(candidate{texts: []string{part}, features: weigh.Of("source.address-part"), kind: address.Source.Kind, at: address.Source.At})
	}
}
