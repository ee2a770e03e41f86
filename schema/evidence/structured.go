package evidence

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

func fromJSONLD(s *search) {
	s.offerChosenInState()
	s.offerGraph(s.linkedData())
}

func fromMarkup(s *search) { s.offerGraph(s.markedUp()) }

func (s *search) offerGraph(g graph) {
	for _, sub := range g.subjects {
		if sub.role == owner && !describesOwner(s.term) {
			continue
		}
		if s.offerThing(sub.Thing, sub.typeName(), weigh.Of("source.structured", sub.standing.feature())) {
			return
		}
	}
}

// describesOwner reports whether a site's organisation can answer for the page.
func describesOwner(t *vocab.Term) bool {
	switch t.Kind {
	case vocab.Phone, vocab.Email, vocab.Address:
		return true
	}
	return slices.Contains([]string{"logo", "hours", "street", "city", "region", "postcode", "country"}, t.Concept.ID)
}

// offerThing offers the property of t that best fits the field.
func (s *search) offerThing(t *Thing, at string, features weigh.Features) bool {
	for path, props := range t.fitting(s.term) {
		c := candidate{texts: textsOf(props, s.term.Kind), kind: t.syntax, at: at + "." + path}
		c.machine = props[0].node == nil || props[0].text != ""
		// A page often shows its first variant until a script has read the address.
		if doubt := s.doubtOf(t, path, c.texts); t.chosen && (doubt == "doubt.unseen-price" || doubt == "doubt.other-code") {
			c.features = features
		} else {
			c.features = features.With(doubt)
		}
		if s.offer(c) {
			return true
		}
	}
	return false
}

// fitting yields the properties of t that may mean term, best first, each with its path.
func (t *Thing) fitting(term *vocab.Term) func(yield func(string, []prop) bool) {
	return func(yield func(string, []prop) bool) {
		if t.syntax == "state" && !t.pricing(term, yield) {
			return
		}
		// The field's own name comes first: "gtin13" is not just any GTIN.
		own := strings.ReplaceAll(term.Key, " ", "")
		if props := t.get(own); len(props) > 0 && !vocab.Words("vague")[term.Key] && !yield(props[0].name, props) {
			return
		}
		for _, path := range term.Concept.Props {
			if props := t.get(path...); len(props) > 0 && !yield(strings.Join(path, "."), props) {
				return
			}
		}
		last := ""
		for _, p := range t.props[:min(len(t.props), maxNamedProps)] {
			name, props := p.name, []prop(nil)
			if p.thing != nil && p.thing.is("PropertyValue") {
				name, props = p.thing.first("name"), []prop{p}
			}
			if name == last || term.Match(vocab.Key(name)) <= vocab.Near {
				continue
			}
			if last = name; props == nil {
				props = t.get(name)
			}
			if !yield(p.name, props) {
				return
			}
		}
	}
}

// maxNamedProps bounds the properties of one thing whose names are compared with a field's.
const maxNamedProps = 256
