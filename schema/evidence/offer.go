package evidence

import (
	"slices"
	"strings"
)

// sortOffers puts first the variant or offer that has the page's own address, and
// sets apart the price specifications that are not what the buyer pays.
func (p *Page) sortOffers(t *Thing, depth int) {
	for i, inner := range t.props {
		if inner.thing == nil || depth > 2 {
			continue
		}
		switch inner.name {
		case "priceSpecification":
			if kind := localName(inner.thing.first("priceType")); kind == "StrikethroughPrice" || kind == "ListPrice" || kind == "MSRP" || kind == "SRP" {
				t.props[i].name = "listPriceSpecification"
			}
		case "offers", "hasVariant":
			if i >= maxOptions {
				return
			}
			p.sortOffers(inner.thing, depth+1)
			first := slices.IndexFunc(t.props, func(other prop) bool { return other.name == inner.name })
			if first < i && p.isOwnOffer(inner.thing) && !p.isOwnOffer(t.props[first].thing) {
				t.props[first], t.props[i] = inner, t.props[first]
			}
		}
	}
}

func (p *Page) isOwnOffer(t *Thing) bool {
	if t == nil {
		return false
	}
	return slices.ContainsFunc(slices.Concat(t.get("url"), t.get("offers", "url")), func(address prop) bool {
		own, _ := p.doc.Resolve(address.text)
		return address.text != "" && strings.TrimSuffix(own, "/") == strings.TrimSuffix(p.doc.URL, "/")
	})
}
