package listing

import (
	"slices"

	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// findGroups fills an array whose items have records of their own, as a menu's
// sections have dishes. The inner list is found first, since it spans the groups.
func (p *Page) findGroups(f *shape.Field, role Role) (evidence.Answer, bool) {
	if !f.IsRecords() {
		return evidence.Answer{}, false
	}
	i := slices.IndexFunc(f.Item.Fields, (*shape.Field).IsRecords)
	if i < 0 {
		return evidence.Answer{}, false
	}
	field, wants := f.Item.Fields[i], wantsOf(f, role)
	inner := p.choose(field, role, func(l *records.List) bool { return p.groupsOf(l, wants) != nil })
	if inner == nil {
		return evidence.Answer{}, false
	}
	outer := p.groupsOf(inner.list, wants)
	groups, holders := outer.items(), outer.list.Holders(inner.list)
	for r, member := range inner.items() {
		if at := holders[r]; member != nil && groups[at] != nil {
			group := groups[at].(map[string]any)
			members, _ := group[field.Name].([]any)
			group[field.Name] = append(members, member)
		}
	}
	return outer.answer(groups)
}

// groupsOf maps the weightiest list whose records hold all of inner's between them, or returns nil.
func (p *Page) groupsOf(inner *records.List, wants []want) *mapping {
	for _, l := range p.lists()[:min(len(p.lists()), maxLists)] {
		if holders := l.Holders(inner); slices.Contains(holders, -1) || holders[0] == holders[len(holders)-1] {
			continue
		}
		own := slices.DeleteFunc(p.columnsOf(l, wants), func(c *column) bool {
			cell := c.sample[0]
			return slices.ContainsFunc(inner.Records, func(r records.Record) bool {
				return r.Holds(cell.From) || cell.Holds(r.Box().From) && c.Role != records.Definition
			})
		})
		if m := p.mapColumns(l, own, wants); m.mapped() > 1 || m.mapped() == 1 && len(wants) <= 2 {
			return m
		}
	}
	return nil
}
