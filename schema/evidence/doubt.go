package evidence

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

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
	case s.term.Concept.ID == "price" && s.showsAsFormer(t, texts[0]):
		return 0.55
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
	anyText := func(test func(string) bool) bool {
		for n := s.doc.Body(); n != nil; n = dom.Next(n, s.doc.Root) {
			if n.Type == html.TextNode && len(n.Data) <= maxLabelledRunBytes && n.Parent.DataAtom != atom.Script && test(n.Data) {
				return true
			}
		}
		return false
	}
	return !anyText(func(text string) bool { return strings.Contains(text, code) }) && anyText(func(text string) bool {
		name, _, _ := strings.Cut(strings.TrimSpace(text), ":")
		return name != "" && len(name) <= maxLabelBytes/2 && s.term.Is(vocab.Key(name)) >= vocab.Synonym
	})
}

// showsAsFormer reports whether the page shows an amount, but only as the price before a sale.
func (s *search) showsAsFormer(t *Thing, text string) bool {
	if t.node == nil && !s.strikesOut {
		return false // JSON-LD alone is not worth outlining the page for
	}
	amount, ok := s.values.Machine().ReadAs(s.scalar(), s.term, text)
	earlier := false
	for _, price := range s.prices() {
		if shown, _ := s.values.ReadAs(s.scalar(), s.term, price.text); ok && shown == amount {
			z := s.zonesOf(s.outline().runs[price.at].box)
			if z&former == 0 && price.isCurrent() && z&(related|card|chrome) == 0 {
				return false
			}
			earlier = earlier || z&former != 0
		}
	}
	return earlier
}

func (t *Thing) isWriting() bool {
	name := t.typeName()
	return strings.HasSuffix(name, "Article") || name == "BlogPosting" || roleOf(t) == wrapper
}
