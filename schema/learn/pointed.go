package learn

import (
	"slices"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// Pointed says where on its page a person pointed at an example's values, by JSON pointer with "*" for each record. A place
// is the number of an element in document order, from 1, InData, or 0 if it is not known. Rules are proposed only for those places, if they have
// the value. An example with any entry says nothing of the values and items that it leaves out.
type Pointed map[string][]int

// InData is the place of a value in the page's embedded JSON.
const InData = -1

// byField gives the places of each field that takes a plain value.
func (p Pointed) byField(f *shape.Field, at string, places map[*shape.Field][]int) map[*shape.Field][]int {
	if f.IsRecords() {
		p.byField(f.Item, at+"/*", places)
	}
	for _, child := range f.Fields {
		p.byField(child, shape.Pointer(at, child.Name), places)
	}
	if numbers, given := p[at]; given {
		places[itemOf(f)] = numbers
	}
	return places
}

// sightings finds a plain value in the scope: where it was pointed at, or else everywhere.
func (s scope) sightings(f *shape.Field, want any) (inTexts, inAttributes, inJSON []sighting) {
	inTexts, inAttributes, inJSON = s.everySighting(f, want)
	for _, place := range s.pointed[f] {
		if place == InData && inJSON != nil {
			return nil, nil, inJSON
		}
		if place < 1 || place > len(s.page.elements) {
			continue
		}
		n, texts := s.page.elements[place-1], s.covers[place-1].texts
		if at := slices.DeleteFunc(slices.Clone(inTexts), func(at sighting) bool { return at.texts.to <= texts.from || texts.to <= at.texts.from }); len(at) > 0 {
			return at, nil, nil
		}
		if at := slices.DeleteFunc(slices.Clone(inAttributes), func(at sighting) bool { return !dom.Contains(at.node, n) }); len(at) > 0 {
			return nil, at, nil
		}
	}
	return inTexts, inAttributes, inJSON
}
