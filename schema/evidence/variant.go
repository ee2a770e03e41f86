package evidence

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxVariants bounds the variants and offers of one product that are compared with the address.
const maxVariants = 5000

func isVariantList(name string) bool {
	return len(name) <= maxLabelBytes && vocab.Words("variant-list")[vocab.Key(name)]
}

// isOfVariant reports whether a property tells variants apart, so that one variant's value is wrong for another.
func isOfVariant(p prop) bool {
	name := strings.ToLower(p.name)
	return strings.HasPrefix(name, "gtin") || strings.Contains(name, "price") && !strings.Contains(name, "currency") || isVariantList(p.name) ||
		slices.Contains([]string{"productid", "productgroupid", "mpn", "isbn", "barcode", "ean", "upc", "color", "colour", "size", "availability", "available", "instock"}, name)
}

func (t *Thing) without(drop func(prop) bool) *Thing {
	rest := *t
	rest.props = slices.DeleteFunc(slices.Clone(t.props), drop)
	return &rest
}

// asChosenVariant returns a product as the variant or offer that the page's address names, or else as it is.
func (p *Page) asChosenVariant(t *Thing) *Thing {
	if t.variant != nil {
		return t
	}
	return p.narrow(t, 0)
}

func (p *Page) narrow(t *Thing, depth int) *Thing {
	for _, isList := range []func(string) bool{
		func(name string) bool { return name != "offers" && isVariantList(name) },
		func(name string) bool { return name == "offers" },
	} {
		var places []int
		for i, inner := range t.props {
			if inner.thing != nil && len(places) < maxVariants && (len(places) > 0 && inner.name == t.props[places[0]].name || len(places) == 0 && isList(inner.name)) {
				places = append(places, i)
			}
		}
		if len(places) == 0 || depth > 1 {
			continue
		}
		if inner := t.props[places[0]]; len(places) == 1 && inner.name == "offers" { // an AggregateOffer may hold the others
			if narrowed := p.narrow(inner.thing, depth+1); narrowed != inner.thing {
				whole := t.without(func(own prop) bool {
					return narrowed.variant != nil && isCode(own) && len(narrowed.variant.get(own.name)) > 0
				})
				whole.props[slices.IndexFunc(whole.props, func(own prop) bool { return own.thing == inner.thing })].thing = narrowed
				whole.chosen, whole.variant = narrowed.chosen, narrowed.variant
				return whole
			}
			continue
		}
		if narrowed := p.narrowAmong(t, places, depth); narrowed != t {
			return narrowed
		}
	}
	return t
}

func isCode(p prop) bool {
	return p.thing == nil && (p.name == "sku" || p.name == "mpn" || strings.HasPrefix(p.name, "gtin"))
}

// narrowAmong passes over the variants, at the given places in t, that fit the address less than others.
func (p *Page) narrowAmong(t *Thing, places []int, depth int) *Thing {
	address, fits := p.address(), make([]int, len(places))
	for i, place := range places {
		fits[i] = address.fit(t.props[place].thing)
	}
	most := slices.Max(fits)
	if most == 0 {
		return t
	}
	narrowed := t.without(func(prop) bool { return false })
	var best []*Thing
	for i, place := range places {
		if narrowed.props[place].other = fits[i] < most; fits[i] == most {
			best = append(best, t.props[place].thing)
		}
	}
	switch {
	case len(best) == 1:
		setListPricesApart(best[0], 0)
		return p.merge(narrowed, p.narrow(best[0], depth+1), places, most > samePath)
	case len(best) == len(places):
		return t
	}
	return narrowed
}

// merge returns a group with the properties of one of its variants first, and without those of its own that describe
// the group or another variant. It keeps the group's name, unless the page has the variant's.
func (p *Page) merge(group, variant *Thing, places []int, isNamed bool) *Thing {
	list := group.props[places[0]].name
	keepsName := group.name() != "" && p.likeness(variant.name()) != identical
	own := variant.without(func(inner prop) bool {
		if list == "offers" { // an offer's other properties are reached through it
			return !isCode(inner) && !slices.Contains([]string{"image", "color", "size", "itemOffered"}, inner.name) && (group.syntax != "state" && !group.is("AggregateOffer") || !isOfVariant(inner))
		}
		return keepsName && (inner.name == "name" || inner.name == "title") || inner.name == "isVariantOf" || inner.name == "id"
	})
	if item := own.get("itemOffered"); len(item) == 1 && item[0].thing != nil {
		own.props = append(own.props, item[0].thing.without(func(inner prop) bool { return !isOfVariant(inner) && inner.name != "image" || inner.name == "offers" }).props...)
	}
	own.props = append(own.props, optionsOf(variant)...)
	own.chosen = isNamed || variant.chosen
	replaced, varies := map[string]bool{}, map[string]bool{}
	for _, inner := range own.props {
		replaced[sortOfProp(inner.name)] = true
	}
	for _, place := range places {
		for _, inner := range group.props[place].thing.props[:min(maxNamedProps, len(group.props[place].thing.props))] {
			varies[sortOfProp(inner.name)] = true
		}
	}
	merged := group.without(func(inner prop) bool {
		sort := sortOfProp(inner.name)
		return (inner.name != list || inner.thing == nil) && (replaced[sort] || varies[sort] && isOfVariant(inner) || sort == "productgroupid" && (isNamed || varies["sku"]))
	})
	merged.props, merged.variant, merged.chosen = slices.Concat(own.props, merged.props), own, own.chosen
	return merged
}

// sortOfProp gives one name to the properties that stand in for each other.
func sortOfProp(name string) string {
	switch name = strings.ToLower(name); {
	case strings.HasPrefix(name, "gtin"):
		return "gtin"
	case strings.Contains(name, "price") && !strings.Contains(name, "currency"):
		return "price"
	case strings.HasSuffix(name, "image"):
		return "image"
	}
	return name
}

// optionsOf returns a variant's options, such as {"name": "Size", "value": "M"}, as properties.
func optionsOf(variant *Thing) (options []prop) {
	for _, option := range slices.Concat(variant.get("selectedOptions"), variant.get("options"), variant.get("additionalProperty")) {
		if t := option.thing; t != nil && len(options) < maxOptions && t.first("name") != "" && t.first("value") != "" && !isNameKey(t.first("name")) {
			options = append(options, prop{name: t.first("name"), text: t.first("value")})
		}
	}
	return options
}
