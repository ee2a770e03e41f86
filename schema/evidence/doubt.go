package evidence

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// doubtOf names what speaks against a property, where publishers
// often fill it with something other than what the page shows.
func (s *search) doubtOf(t *Thing, path string, texts []string) weigh.Feature {
	switch {
	case s.term.Verbatim:
		return "doubt.verbatim"
	case s.term.Kind == vocab.Title && len(texts) > 0 && t.isWriting() && !s.isHeadline(texts[0]):
		return "doubt.other-title"
	case t.syntax == "state" && s.term.Concept.ID == "sku" && strings.HasSuffix(vocab.Key(path), "id") && !strings.HasPrefix(path, "sku"):
		return "doubt.database-key"
	case path == "productID" || path == "productGroupID":
		return "doubt.database-key"
	case len(texts) == 0:
	case s.term.Concept.ID == "price" && (t.is("Product") || t.syntax == "state") && strings.Trim(texts[0], "0.,") == "":
		return "doubt.zero-price"
	case s.term.Concept.ID == "price" && (t.node != nil || hasOddDecimals(texts[0]) || !s.showsPlainly(texts[0])):
		return s.doubtOfPrice(t, texts[0])
	case s.term.Concept.ID == "author" && (!strings.Contains(texts[0], " ") || s.isSiteName(texts[0])):
		return "doubt.account-name"
	case s.term.Concept.ID == "sku" && s.showsOtherCode(texts[0]):
		return "doubt.other-code"
	}
	return ""
}

// anyText reports whether a short text of the body passes a test. It is far cheaper than outlining the page.
func (p *Page) anyText(test func(*html.Node) bool) bool {
	for n := p.doc.Body(); n != nil; n = dom.Next(n, p.doc.Root) {
		if n.Type == html.TextNode && len(n.Data) <= maxLabelledRunBytes && n.Parent.DataAtom != atom.Script && test(n) {
			return true
		}
	}
	return false
}

// showsOtherCode reports whether the page has a label for the field but not the given code.
func (s *search) showsOtherCode(code string) bool {
	return !s.anyText(func(n *html.Node) bool { return strings.Contains(n.Data, code) }) && s.anyText(func(n *html.Node) bool {
		name, _, _ := strings.Cut(strings.TrimSpace(n.Data), ":")
		if space := strings.LastIndexByte(name, ' '); space > 0 && value.HasDigit(name[space:]) { // "SKU A-100"
			name = name[:space]
		}
		return name != "" && len(name) <= maxLabelBytes/2 && s.term.Is(vocab.Key(name)) >= vocab.Synonym
	})
}

// showsPlainly reports whether the last whole digits of an amount stand somewhere that is neither struck out nor called regular.
func (s *search) showsPlainly(amount string) bool {
	whole, _, _ := strings.Cut(amount, ".")
	digits := whole[max(0, len(whole)-3):]
	return s.anyText(func(n *html.Node) bool {
		before, _, found := strings.Cut(n.Data, digits)
		if !found || len(whole) < 3 && strings.TrimRight(before, "0123456789.,") != before && value.HasDigit(before[max(0, len(before)-2):]) {
			return false // a short amount is not the end of another, as 50 is of 41.50
		}
		for level, at := 0, n.Parent; level < 4 && at != nil; level, at = level+1, at.Parent {
			if at.DataAtom == atom.Del || at.DataAtom == atom.S || at.DataAtom == atom.Strike || s.classNames(dom.Attr(at, "class")).zones&former != 0 ||
				strings.Contains(dom.Attr(at, "class"), "regular") {
				return false
			}
		}
		return true
	})
}

// doubtOfPrice doubts a stated amount that the page shows only as the price before a sale, or not at all.
func (s *search) doubtOfPrice(t *Thing, text string) weigh.Feature {
	amount, ok := s.values.Machine().ReadAs(s.scalar(), s.term, text)
	isFormer := false
	for i, price := range s.prices() {
		if shown, _ := s.values.ReadAs(s.scalar(), s.term, price.text); ok && shown == amount {
			z := s.zonesOf(s.Outline().Runs[price.at].Box)
			if s.isUndercut(i) && s.priceMarks(s.Outline().Runs[s.prices()[i+1].at].Box) > s.priceMarks(s.Outline().Runs[price.at].Box) {
				z |= former
			}
			if z&former == 0 && price.isCurrent() && z&(related|card|chrome) == 0 {
				return ""
			}
			isFormer = isFormer || z&former != 0
		}
	}
	switch {
	case isFormer:
		return "doubt.former-price"
	case hasOddDecimals(text) && len(s.prices()) > 0:
		return "doubt.odd-price"
	case !hasOddDecimals(text) && (t.syntax == "state" || s.showsPlainly(text)):
		return ""
	}
	return "doubt.unseen-price"
}

// hasOddDecimals recognises "1.299", whose point may part thousands, and "41.499999", which a sum has left unrounded.
func hasOddDecimals(amount string) bool {
	_, decimals, _ := strings.Cut(amount, ".")
	return strings.Trim(decimals, "0123456789") == "" && (len(decimals) == 3 || len(strings.TrimRight(decimals, "0")) > 3)
}

func (t *Thing) isWriting() bool {
	name := t.typeName()
	return strings.HasSuffix(name, "Article") || name == "BlogPosting" || roleOf(t) == wrapper
}
