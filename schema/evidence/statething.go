package evidence

import (
	"cmp"
	"slices"
	"strconv"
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

// inWholeUnits restates the prices that are given in cents: those whose keys say so, and those beside the keys of a
// common shop platform, whose variants follow their product.
func (t *Thing) inWholeUnits(known bool) *Thing {
	known = known || slices.ContainsFunc(t.props, func(p prop) bool {
		return p.text != "" && slices.Contains([]string{"price_min", "compare_at_price", "public_title", "requires_shipping"}, p.name)
	})
	var restated []prop
	for i, p := range t.props {
		if known && p.name == "variants" && p.thing != nil && !p.thing.inCents {
			p.thing.inCents = true
			p.thing.inWholeUnits(true)
		}
		if len(p.text) > maxCentsDigits || p.text == "" || strings.Trim(p.text, "0123456789") != "" {
			continue
		}
		if name, ok := withoutCents(p.name); ok {
			digits, err := strconv.Atoi(t.first("fractionDigits"))
			if err != nil || digits < 0 || digits > maxCentsDigits {
				digits = 2
			}
			restated = append(restated, prop{name: name, text: shiftPoint(p.text, digits)})
		} else if known && strings.Contains(p.name, "price") {
			t.props[i].text = shiftPoint(p.text, 2)
		}
		if len(restated) == maxOptions {
			break
		}
	}
	// A field that asks for the cents by their own name still finds them.
	for _, p := range restated {
		if t.first(p.name) == "" {
			t.props = slices.Insert(t.props, 0, p)
		}
	}
	return t
}

const maxCentsDigits = 15

// withoutCents turns "priceInCents" into "price", and "centAmount" into "amount".
func withoutCents(name string) (string, bool) {
	if name == "centAmount" || name == "cents" {
		return "amount", true
	}
	for _, suffix := range []string{"InCents", "_in_cents", "Cents", "_cents"} {
		if rest, ok := strings.CutSuffix(name, suffix); ok {
			return rest, true
		}
	}
	return name, false
}

func shiftPoint(digits string, places int) string {
	if places == 0 {
		return digits
	}
	digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
	return digits[:len(digits)-places] + "." + digits[len(digits)-places:]
}

// pricing yields the amount or the currency that state nests under keys such as priceRange.minVariantPrice. It reports
// whether yield asked for more.
func (t *Thing) pricing(term *vocab.Term, yield func(string, []prop) bool) bool {
	id := term.Concept.ID
	if id != "price" && id != "currency" || strings.Contains(term.Key, "cent") {
		return true
	}
	var follow func(t *Thing, path string, depth int) bool
	follow = func(t *Thing, path string, depth int) bool {
		if code := t.first("currency", "currencyCode", "currency_code"); id == "currency" && depth > 0 && code != "" {
			return yield(path+"currency", []prop{{text: code}})
		}
		for _, p := range t.priceProps(depth > 0) {
			if p.thing == nil && id == "price" && !yield(path+p.name, []prop{p}) || p.thing != nil && depth < 3 && !follow(p.thing, path+p.name+".", depth+1) {
				return false
			}
		}
		return true
	}
	return follow(t, "", 0)
}

// priceProps returns a few properties whose keys say no more than that they hold what the buyer pays, surest first.
func (t *Thing) priceProps(withinPrice bool) []prop {
	var paid, plain []prop
	for _, p := range t.props[:min(len(t.props), maxNamedProps)] {
		if len(p.name) > maxLabelBytes || p.thing == nil && (len(p.text) > maxLabelBytes || !strings.ContainsAny(p.text, "123456789")) {
			continue
		}
		key := vocab.Key(p.name)
		switch {
		case !withinPrice && !vocab.Words("pricing").In(key):
		case key == "" || slices.ContainsFunc(strings.Fields(key), func(word string) bool { return !vocab.Words("price-part")[word] && !vocab.Words("price-paid")[word] }):
		case vocab.Words("price-paid").In(key) && (withinPrice || p.thing != nil):
			paid = append(paid, p)
		case withinPrice || p.thing != nil && t.first("price") == "":
			plain = append(plain, p)
		}
	}
	const few = 3
	return slices.Concat(paid, plain)[:min(few, len(paid)+len(plain))]
}
