package evidence

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Bounds on application state: the bytes read from one page, and the assignments tried in one script.
const maxStateBytes, maxAssignments = 8 << 20, 40

// readState returns the objects, in the JSON that scripts and attributes hold, that bear the
// headline as their name or, on a page with no headline, the only one under a key
// such as "product". The rest of an application's state is about other things.
func (p *Page) readState() []*Thing {
	name := squash(p.headline().text)
	if name == "" {
		name = squash(p.withoutSiteName(p.doc.Title()))
	}
	r := jsonReader{syntax: "state"}
	budget := maxStateBytes
	for _, script := range p.scripts {
		text := dom.RawText(script)
		if len(text) > budget || strings.Contains(dom.Attr(script, "type"), "ld+json") {
			continue
		}
		budget -= len(text)
		for _, source := range jsonIn(text) {
			r.add(&Thing{}, "", gjson.Parse(source), 0)
		}
		if t := literalAround(text, p.headline().text); t != nil {
			r.all = append(r.all, t)
		}
	}
	for _, b := range p.Outline().Boxes {
		for _, a := range b.Node.Attr {
			if strings.HasPrefix(a.Val, `{"`) && len(a.Val) <= budget && gjson.Valid(a.Val) {
				budget -= len(a.Val)
				r.add(&Thing{}, "", gjson.Parse(a.Val), 0)
			}
		}
	}
	var named, keyed []*Thing
	for _, t := range r.all {
		if name != "" && len(named) < maxOptions && slices.ContainsFunc(t.props, func(p prop) bool { return p.isName() && squash(html.UnescapeString(p.text)) == name }) {
			named = append(named, t.inWholeUnits())
		}
		for _, prop := range t.props {
			if prop.thing != nil && len(keyed) < 2 && p.headline().box == nil && vocab.Words("subject")[vocab.Key(prop.name)] && prop.thing.name() != "" {
				keyed = append(keyed, prop.thing)
			}
		}
	}
	if len(keyed) == 1 {
		return append(keyed, named...)
	}
	return named
}

// inWholeUnits restates a price that is given in cents, as it is beside these keys of a common shop platform.
func (t *Thing) inWholeUnits() *Thing {
	if t.first("price_min", "compare_at_price", "public_title", "requires_shipping") == "" {
		return t
	}
	for i, p := range t.props {
		if cents, err := strconv.Atoi(p.text); err == nil && strings.Contains(p.name, "price") {
			t.props[i].text = strconv.FormatFloat(float64(cents)/100, 'f', 2, 64)
		}
	}
	return t
}

func (p prop) isName() bool {
	key := strings.ToLower(p.name)
	return len(p.text) <= maxHeadlineBytes && (strings.HasSuffix(key, "name") || strings.HasSuffix(key, "title") || key == "headline")
}

// jsonIn returns a JSON script's content, or the JSON objects that a program assigns or passes.
func jsonIn(source string) []string {
	var found []string
	for range maxAssignments {
		start := objectStart(source)
		if start < 0 {
			break
		}
		var raw json.RawMessage
		if err := json.NewDecoder(strings.NewReader(source[start:])).Decode(&raw); err != nil {
			source = source[start+1:]
			continue
		}
		found, source = append(found, string(raw)), source[start+len(raw):]
	}
	return found
}

// objectStart returns the index of the first brace that a quoted key follows, or -1.
func objectStart(source string) int {
	for i := 0; ; i++ {
		next := strings.IndexByte(source[i:], '{')
		if next < 0 {
			return -1
		}
		if i += next; firstByte(source[i+1:]) == `"` {
			return i
		}
	}
}

// fromState is in reserve, since state is costly to read and its numbers may be in cents.
func fromState(s *search) {
	for _, t := range s.state() {
		if s.offerThing(t, "script", weigh.Of("source.state").If(t.loose, "thing.literal")) {
			return
		}
	}
}
