package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/state"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxConvertedBytes bounds the properties that are made from state, since references can repeat a value at no cost.
// A property counts as its text and propBytes more.
const maxConvertedBytes, propBytes = 64 << 20, 32

// maxRecordDepth is how many objects deep a thing in state is read.
const maxRecordDepth = 6

// A converter turns the objects of a page's state into things.
type converter struct {
	things map[convertedAt]*Thing
	room   int
}

type convertedAt struct {
	*state.Node
	depth int
}

func newConverter() *converter {
	return &converter{things: map[convertedAt]*Thing{}, room: maxConvertedBytes}
}

func (c *converter) thing(n *state.Node) *Thing { return c.convert(n, 0) }

func (c *converter) convert(n *state.Node, depth int) *Thing {
	if t := c.things[convertedAt{n, depth}]; t != nil {
		return t
	}
	t := &Thing{syntax: "state", loose: n.Loose}
	c.things[convertedAt{n, depth}] = t
	for _, m := range n.Members {
		if c.room -= propBytes; len(m.Key) <= 4*maxStateKeyBytes && c.room > 0 {
			name, _, _ := strings.Cut(m.Key, "(") // a GraphQL field has its arguments there
			c.add(t, localName(name), m.Node, depth)
		}
	}
	if len(t.props) <= maxNamedProps {
		c.liftEnvelope(t)
	}
	return t.inWholeUnits(false)
}

// add gives t a property for v, or one for each member of a list.
func (c *converter) add(t *Thing, name string, v *state.Node, depth int) {
	if list := listIn(v); list != nil {
		for _, m := range list.Members {
			if c.room -= propBytes; c.room > 0 && listIn(m.Node) == nil {
				c.add(t, name, m.Node, depth)
			}
		}
		return
	}
	switch text := v.String(); {
	case v.Is(state.Object) && depth < maxRecordDepth:
		t.props = append(t.props, prop{name: name, thing: c.convert(v, depth+1)})
	case text == "" || name == "@context" || name == "@id":
	case name == "@type":
		t.types = append(t.types, localName(text[:min(len(text), maxStateKeyBytes)]))
	default:
		c.room -= len(text)
		t.props = append(t.props, prop{name: name, text: text})
	}
}

// maxWrapperMembers bounds the members of an object that only wraps another value.
const maxWrapperMembers = 8

// listIn returns v if it is an array, the array of a GraphQL connection, or nil.
func listIn(v *state.Node) *state.Node {
	if v.Is(state.Object) && len(v.Members) <= maxWrapperMembers {
		v = cmp.Or(v.Get("edges"), v.Get("nodes"))
	}
	if v.Is(state.Array) {
		return v
	}
	return nil
}

// liftEnvelope gives an object without a name, such as {"cursor", "node"}, the properties of the object that it wraps.
func (c *converter) liftEnvelope(t *Thing) {
	if slices.ContainsFunc(t.props, func(p prop) bool { return p.name == "name" || p.name == "title" }) {
		return
	}
	var wrapped *Thing
	for _, p := range t.props {
		if p.thing == nil || len(p.name) > maxLabelBytes {
			continue
		}
		if key := vocab.Key(p.name); vocab.Words("envelope")[key] && key != "value" || vocab.Words("subject")[key] && p.thing.name() != "" {
			if wrapped != nil {
				return
			}
			wrapped = p.thing
		}
	}
	if wrapped != nil && c.room > 0 {
		c.room -= propBytes * len(wrapped.props)
		t.props = append(t.props, wrapped.props...)
	}
}
