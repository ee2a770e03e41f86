package evidence

import "github.com/tidwall/gjson"

// readJSONLD returns the top-level things of the blocks, with @id references resolved.
func readJSONLD(blocks []string) []*Thing {
	r, top := jsonReader{}, &Thing{}
	for _, block := range blocks {
		r.add(top, "", gjson.Parse(block), 0)
	}
	r.link()
	var things []*Thing
	for _, p := range top.props {
		if p.thing == nil {
			continue
		}
		things = append(things, p.thing)
		for _, member := range p.thing.get("@graph") {
			if member.thing != nil {
				things = append(things, member.thing)
			}
		}
	}
	return things
}

type jsonReader struct {
	all []*Thing
}

// add gives parent a property for v, or one for each member of an array.
func (r *jsonReader) add(parent *Thing, name string, v gjson.Result, depth int) {
	switch {
	case v.Type == gjson.Null || depth > maxThingDepth:
	case v.IsArray():
		v.ForEach(func(_, member gjson.Result) bool {
			r.add(parent, name, member, depth+1)
			return true
		})
	case v.IsObject():
		t := &Thing{syntax: "json-ld"}
		r.all = append(r.all, t)
		v.ForEach(func(key, member gjson.Result) bool {
			r.add(t, localName(key.Str), member, depth+1)
			return true
		})
		if literal := t.get("@value"); len(literal) > 0 {
			parent.props = append(parent.props, prop{name: name, text: literal[0].text})
		} else {
			parent.props = append(parent.props, prop{name: name, thing: t})
		}
	case name == "@type":
		parent.types = append(parent.types, localName(v.Str))
	case name == "@id":
		parent.id = v.Str
	case name != "@context":
		parent.props = append(parent.props, prop{name: name, text: v.String()})
	}
}

// maxReferredProps bounds the properties that references bring in, a long text counting as several.
const maxReferredProps = 200_000

// link points each reference at the fullest description of its @id.
func (r *jsonReader) link() {
	byID := map[string]*Thing{}
	for _, t := range r.all {
		if known := byID[t.id]; t.id != "" && (known == nil || len(t.props) > len(known.props)) {
			byID[t.id] = t
		}
	}
	// A page could otherwise repeat one large thing without end, by references that cost it a few bytes each.
	budget := maxReferredProps
	for _, t := range r.all {
		for i, p := range t.props {
			if p.thing == nil || p.thing.id == "" || len(p.thing.props) > 0 {
				continue
			}
			if target := byID[p.thing.id]; budget > 0 {
				t.props[i].thing = target
				for _, referred := range target.props {
					budget -= 1 + len(referred.text)/64
				}
			}
		}
	}
}
