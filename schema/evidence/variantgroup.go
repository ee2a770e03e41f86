package evidence

import (
	"cmp"
	"slices"
)

// withGroupsJoined puts the top-level products that are variants of one group into that group, if the address names
// one of them or there is only one. Products of one name are a group too.
func (p *Page) withGroupsJoined(things []*Thing) []*Thing {
	groups, members := map[string]*Thing{}, map[string][]*Thing{}
	var keys []string
	for _, t := range things[:min(len(things), maxVariants)] {
		if t.is("ProductGroup") {
			for _, key := range []string{t.id, t.first("productGroupID")} {
				groups[key] = cmp.Or(groups[key], t)
			}
		} else if t.is("Product") {
			key := t.first("isVariantOf", "inProductGroupWithID")
			if of := t.get("isVariantOf"); len(of) > 0 && of[0].thing != nil {
				if key = cmp.Or(of[0].thing.id, of[0].thing.first("productGroupID"), of[0].thing.name()); of[0].thing.name() != "" {
					groups[key] = cmp.Or(groups[key], of[0].thing)
				}
			}
			if key = cmp.Or(key, t.name()); key != "" {
				if members[key] = append(members[key], t); len(members[key]) == 1 {
					keys = append(keys, key)
				}
			}
		}
	}
	for _, key := range keys[:min(len(keys), maxSubjects)] {
		if group, variants := groups[key], members[key]; group != nil || len(variants) > 1 {
			things = p.join(things, group, variants)
		}
	}
	return things
}

// join replaces a group, which may be nil, and its variants with one thing.
func (p *Page) join(things []*Thing, group *Thing, variants []*Thing) []*Thing {
	joined := &Thing{syntax: variants[0].syntax, types: variants[0].types}
	if group != nil {
		joined = group.without(func(inner prop) bool { return inner.name == "hasVariant" })
	}
	var places []int
	gone := map[*Thing]bool{group: true}
	for _, variant := range variants {
		places, gone[variant] = append(places, len(joined.props)), true
		joined.props = append(joined.props, prop{name: "hasVariant", thing: variant})
	}
	narrowed := p.narrowAmong(joined, places, 0)
	switch {
	case narrowed.variant != nil && (group != nil || narrowed.chosen):
	case len(variants) == 1 && len(group.get("hasVariant", "offers")) <= 1:
		narrowed = p.merge(joined, variants[0], places, false)
	default:
		return things
	}
	first := slices.IndexFunc(things, func(t *Thing) bool { return gone[t] })
	return slices.Insert(slices.DeleteFunc(slices.Clone(things), func(t *Thing) bool { return gone[t] }), max(first, 0), narrowed)
}
