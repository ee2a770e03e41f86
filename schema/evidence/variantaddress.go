package evidence

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A pageAddress is the page's URL, as far as it can choose among variants.
type pageAddress struct {
	doc *dom.Document
	addressParts
}

type addressParts struct {
	path     string // with the host, but not its "www."
	query    url.Values
	fragment string
}

// How well a variant fits an address. Each parameter or option that agrees adds byParameter.
const (
	samePath    = 1
	byFragment  = 2
	byParameter = 4
	byCode      = 100
)

// maxLinkBytes bounds a variant's address, and maxParameters the parameters that are compared.
const maxLinkBytes, maxParameters = 2000, 32

func (p *Page) readAddress() pageAddress { return pageAddress{p.doc, partsOf(p.doc.URL)} }

func partsOf(address string) addressParts {
	u, err := url.Parse(address)
	if err != nil {
		return addressParts{}
	}
	parts := addressParts{strings.TrimPrefix(u.Host, "www.") + strings.TrimSuffix(u.Path, "/"), url.Values{}, u.Fragment}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		one, _ := url.ParseQuery(pair)
		for name, values := range one {
			if !strings.HasPrefix(name, "utm_") && values[0] != "" && len(parts.query) < maxParameters {
				parts.query[name] = values
			}
		}
	}
	return parts
}

// mayChoose reports whether the address has more than a path.
func (a pageAddress) mayChoose() bool { return len(a.query) > 0 || a.fragment != "" }

// isOf reports whether the address is that of a thing in state, by its link or by its last segment.
func (a pageAddress) isOf(t *Thing) bool {
	last := path.Base(a.path)
	return a.path != "" && (a.fitOfLink(t.first("url", "href", "path")) > 0 ||
		slices.ContainsFunc([]string{"slug", "handle", "sku", "id"}, func(key string) bool { return strings.EqualFold(t.first(key), last) }))
}

// fit says how well the address names a variant or an offer. Zero is not at all.
func (a pageAddress) fit(variant *Thing) (best int) {
	if a.path == "" {
		return 0
	}
	links := []string{variant.id}
	for _, link := range slices.Concat(variant.get("url"), variant.get("offers", "url"), variant.get("itemOffered", "url")) {
		links = append(links, textsOf([]prop{link}, vocab.Link)...)
	}
	for _, offer := range variant.get("offers") {
		if offer.thing != nil {
			links = append(links, offer.thing.id)
		}
	}
	for _, link := range links[:min(len(links), maxParameters)] {
		best = max(best, a.fitOfLink(link))
	}
	if a.namesCode(variant) {
		best += byCode
	}
	return max(best, a.fitOfOptions(variant))
}

// fitOfLink needs all of a link's parameters to be the page's. The page may have more, and may be under another folder.
func (a pageAddress) fitOfLink(link string) int {
	if link == "" || len(link) > maxLinkBytes {
		return 0
	}
	if fragment, ok := strings.CutPrefix(link, "#"); ok {
		link = "?#" + fragment // it would otherwise take the page's parameters
	}
	resolved, _ := a.doc.Resolve(link)
	own, fit := partsOf(resolved), 0
	for name, values := range own.query {
		if !strings.EqualFold(a.query.Get(name), values[0]) {
			return 0
		}
		fit += byParameter
	}
	if own.fragment != "" && own.fragment == a.fragment {
		fit += byFragment
	}
	switch {
	case own.path == a.path && (fit > 0 || own.fragment == "" || !strings.HasPrefix(link, "?#") && a.fragment == ""):
		return fit + samePath
	case path.Base(own.path) == path.Base(a.path):
		return fit
	}
	return 0
}

// namesCode reports whether the address holds a variant's SKU, or its ID in a parameter such as "variant".
func (a pageAddress) namesCode(variant *Thing) bool {
	sku, id := variant.first("sku"), localName(variant.first("id", "variantId", "variant_id", "variation_id"))
	for name, values := range a.query {
		if (strings.EqualFold(values[0], sku) || values[0] == id) && vocab.Words("variant-parameter")[vocab.Key(name)] {
			return true
		}
	}
	return len(sku) > 2 && (strings.EqualFold(a.fragment, sku) || strings.EqualFold(path.Base(a.path), sku))
}

// fitOfOptions compares parameters such as size=M with the variant's own options.
func (a pageAddress) fitOfOptions(variant *Thing) (fit int) {
	if len(a.query) == 0 {
		return 0
	}
	for _, option := range append(optionsOf(variant), prop{name: "color", text: variant.first("color", "colour")}, prop{name: "size", text: variant.first("size")}) {
		for name, values := range a.query {
			if option.text == "" || !strings.EqualFold(strings.Replace(name, "colour", "color", 1), strings.Replace(option.name, "olour", "olor", 1)) {
				continue
			}
			if !isSame(option.text, squash(values[0])) {
				return 0
			}
			fit += byParameter
		}
	}
	return fit
}
