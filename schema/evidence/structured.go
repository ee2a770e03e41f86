package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

func fromJSONLD(s *search) { s.offerGraph(s.linkedData()) }

func fromMarkup(s *search) { s.offerGraph(s.markedUp()) }

func (s *search) offerGraph(g graph) {
	for _, sub := range g.subjects {
		if sub.role == owner && !describesOwner(s.term) {
			continue
		}
		if s.offerThing(sub.Thing, sub.typeName(), sub.trust) {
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
func (s *search) offerThing(t *Thing, at string, trust float64) bool {
	for path, props := range t.fitting(s.term) {
		c := candidate{texts: textsOf(props, s.term.Kind), score: 0.96 * trust, kind: t.syntax, at: at + "." + path}
		c.machine = props[0].node == nil || props[0].text != ""
		c.score *= s.doubtOf(t, path, c.texts)
		if s.offer(c) {
			return true
		}
	}
	return false
}

// doubtOf is the share of a property's score that is left where publishers
// often fill it with something other than what the page shows.
func (s *search) doubtOf(t *Thing, path string, texts []string) float64 {
	switch {
	case s.term.Verbatim:
		return 0.62
	case s.term.Kind == vocab.Title && len(texts) > 0 && t.isWriting() && !s.isHeadline(texts[0]):
		return 0.8
	case t.syntax == "state" && s.term.Concept.ID == "sku" && strings.HasSuffix(vocab.Key(path), "id") && !strings.HasPrefix(path, "sku"):
		return 0.7 // a database's key, unless the page or its address has it too
	case path == "productID":
		return 0.7
	case len(texts) == 0:
	case s.term.Concept.ID == "price" && (t.is("Product") || t.syntax == "state") && strings.Trim(texts[0], "0.,") == "":
		return 0.45 // a template's default more often than a gift
	case s.term.Concept.ID == "author" && (!strings.Contains(texts[0], " ") || s.isSiteName(texts[0])):
		return 0.7 // an account's name, where the byline may have the person's
	case s.term.Concept.ID == "sku" && s.showsOtherCode(texts[0]):
		return 0.7 // a database's key, where the page shows the code that people use
	}
	return 1
}

// showsOtherCode reports whether the page has a label for the field but not the
// given code. It is far cheaper than reading the labels.
func (s *search) showsOtherCode(code string) bool {
	labelled := false
	for n := s.doc.Body(); n != nil; n = dom.Next(n, s.doc.Root) {
		if n.Type != html.TextNode || len(n.Data) > maxLabelledRunBytes || n.Parent.DataAtom == atom.Script {
			continue
		}
		if strings.Contains(n.Data, code) {
			return false
		}
		if at := strings.IndexByte(n.Data, ':'); at > 0 && !labelled {
			labelled = s.term.Is(vocab.Key(n.Data[:at])) >= vocab.Synonym
		}
	}
	return labelled
}

func (t *Thing) isWriting() bool {
	name := t.typeName()
	return strings.HasSuffix(name, "Article") || name == "BlogPosting" || roleOf(t) == wrapper
}

// fitting yields the properties of t that may mean term, best first, each with its path.
func (t *Thing) fitting(term *vocab.Term) func(yield func(string, []prop) bool) {
	return func(yield func(string, []prop) bool) {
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
