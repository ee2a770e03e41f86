package listing

import (
	"slices"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// findGroups fills an array whose items have records of their own, as a menu's
// sections have dishes. The inner list is found first, since it spans the groups.
func (p *Page) findGroups(f *shape.Field, isSubject bool) (evidence.Answer, bool) {
	if !f.IsRecords() {
		return evidence.Answer{}, false
	}
	i := slices.IndexFunc(f.Item.Fields, (*shape.Field).IsRecords)
	if i < 0 {
		return evidence.Answer{}, false
	}
	field, wants := f.Item.Fields[i], wantsOf(f, isSubject)
	inner := p.choose(field, isSubject, func(l *records.List) bool { return p.groupsOf(l, wants) != nil })
	if inner == nil {
		return evidence.Answer{}, false
	}
	outer := p.groupsOf(inner.list, wants)
	groups, holders := outer.itemsByRecord(f), outer.list.Holders(inner.list)
	for r, member := range inner.itemsByRecord(field) {
		if at := holders[r]; member != nil && groups[at] != nil {
			group := groups[at].(map[string]any)
			members, _ := group[field.Name].([]any)
			group[field.Name] = append(members, member)
		}
	}
	groups = slices.DeleteFunc(groups, func(group any) bool { return group == nil })
	return evidence.Answer{Value: groups, Source: sourceOf(outer.list)}, len(groups) > 0
}

// groupsOf maps the weightiest list whose records hold all of inner's between them, or returns nil.
func (p *Page) groupsOf(inner *records.List, wants []want) *mapping {
	for _, l := range p.lists()[:min(len(p.lists()), maxNamedLists)] {
		if holders := l.Holders(inner); slices.Contains(holders, -1) || holders[0] == holders[len(holders)-1] {
			continue
		}
		own := slices.DeleteFunc(columnsOf(l), func(c *column) bool {
			n := c.sample[0].Node
			return slices.ContainsFunc(inner.Records, func(r records.Record) bool { return r.Holds(n) || dom.Contains(n, r.Node()) })
		})
		if m := p.mapColumns(l, own, wants); m.convinces(true, true) {
			return m
		}
	}
	return nil
}
