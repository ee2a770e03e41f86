package evidence

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// An Entity is a thing together with the path by which it was reached.
type Entity struct {
	thing  *Thing
	text   string // where the page gives plain text in place of a thing
	Source Source
}

// Entities returns the things that structured data gives for f, an object or an array of objects.
func (p *Page) Entities(f *shape.Field) []Entity {
	for _, g := range []func() graph{p.linkedData, p.markedUp} {
		for _, sub := range g().subjects {
			if sub.role == owner && !describesOwner(f.Term) {
				continue
			}
			if found := (Entity{thing: sub.Thing, Source: Source{Kind: sub.syntax, At: sub.typeName()}}).Entities(f); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// Entities returns the things that e holds for f.
func (e Entity) Entities(f *shape.Field) []Entity {
	if e.thing == nil {
		return nil
	}
	for path, props := range e.thing.fitting(f.Term) {
		if e.thing.syntax == "state" && f.Type == shape.Object && props[0].thing == nil && strings.Contains(path, ".") {
			continue // an amount, where the object around it is wanted
		}
		var found []Entity
		for _, p := range props {
			found = append(found, Entity{p.thing, p.text, Source{Kind: e.Source.Kind, At: e.Source.At + "." + path}})
		}
		return found
	}
	return nil
}

// Listed returns the things that the page's structured data lists: the members
// of an ItemList, or else its most numerous type of top-level thing.
func (p *Page) Listed() []Entity {
	for _, g := range []func() graph{p.linkedData, p.markedUp} {
		byType := map[string][]Entity{}
		var most []Entity
		for _, t := range g().things {
			if members := membersOf(t); len(members) > 1 {
				return members
			}
			if roleOf(t) == topic {
				name := t.typeName()
				if byType[name] = append(byType[name], Entity{thing: t, Source: Source{Kind: t.syntax, At: name}}); len(byType[name]) > len(most) {
					most = byType[name]
				}
			}
		}
		if len(most) > 1 {
			return most
		}
	}
	return nil
}

func membersOf(t *Thing) []Entity {
	if inner := t.get("mainEntity"); len(inner) == 1 && inner[0].thing != nil {
		t = inner[0].thing
	}
	if !t.is("ItemList", "OfferCatalog") {
		return nil
	}
	var members []Entity
	for _, p := range t.get("itemListElement") {
		if p.thing == nil {
			continue
		}
		if item := p.thing.get("item"); len(item) > 0 && item[0].thing != nil {
			p = item[0]
		}
		members = append(members, Entity{thing: p.thing, Source: Source{Kind: t.syntax, At: t.typeName() + ".itemListElement"}})
	}
	return members
}

// FindIn returns e's value for f, a scalar or an array of scalars.
func (p *Page) FindIn(e Entity, f *shape.Field) (Answer, bool) {
	s := &search{Page: p, field: f, term: f.Term}
	if e.thing != nil && e.thing.syntax == "state" {
		s.offerRecord(e)
	} else if e.thing != nil {
		s.offerThing(e.thing, e.Source.At, weigh.Of("source.structured"))
	} else if kind := f.Term.Kind; kind == vocab.Title || kind == vocab.Body {
		s.offer(candidate{texts: textsOf([]prop{{text: e.text}}, kind), features: weigh.Of("source.structured"), kind: e.Source.Kind, at: e.Source.At})
	}
	return s.answer()
}
