package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxThingDepth bounds the nesting that is read from structured data. Real data needs under ten levels.
const maxThingDepth = 24

// A Thing is an entity that structured data describes, whatever its syntax.
type Thing struct {
	syntax string // the source's kind: json-ld, microdata, rdfa or state
	types  []string
	id     string
	loose  bool // read from a JavaScript literal
	// variant has the properties that it took from one of its variants. chosen says that the address names that one by
	// more than its path, so that the page's markup may show another.
	chosen  bool
	variant *Thing
	inCents bool       // its prices were in cents, and have been restated
	props   []prop     // in the page's order; a list is a repeated name
	node    *html.Node // for microdata and RDFa
}

// A prop holds text, an element whose content is the text, or another thing.
type prop struct {
	name  string
	text  string
	node  *html.Node
	thing *Thing
	// other marks a variant that the page is not about. It is listed, but no path leads through it.
	other bool
}

func (t *Thing) is(types ...string) bool {
	return slices.ContainsFunc(t.types, func(have string) bool { return slices.Contains(types, have) })
}

func (t *Thing) typeName() string {
	if len(t.types) == 0 {
		return "Thing"
	}
	return t.types[0]
}

// get follows a path of property names through every value on the way.
func (t *Thing) get(path ...string) []prop {
	var found []prop
	var visited map[*Thing]bool // references may lead to one thing many times
	for _, p := range t.props {
		switch {
		case !strings.EqualFold(p.name, path[0]):
		case len(path) == 1:
			found = append(found, p)
		case p.thing != nil && !p.other && !visited[p.thing] && len(visited) < maxOptions:
			if visited == nil {
				visited = map[*Thing]bool{}
			}
			visited[p.thing] = true
			found = append(found, p.thing.get(path[1:]...)...)
		}
	}
	return found
}

// first returns the text of the first of these properties that has one.
func (t *Thing) first(names ...string) string {
	for _, name := range names {
		for _, p := range t.props {
			if p.thing == nil && strings.EqualFold(p.name, name) {
				if text := strings.Join(p.lines(), " "); text != "" {
					return text
				}
			}
		}
	}
	return ""
}

func (t *Thing) name() string { return t.first("headline", "name", "title") }

// lines returns a property's text without the markup and entities that publishers leave in it.
func (p prop) lines() []string {
	if p.text == "" && p.node != nil {
		return linesOf(p.node)
	}
	text := p.text
	for range 2 { // "&amp;amp;" is common
		if strings.Contains(text, ";") {
			text = html.UnescapeString(text)
		}
	}
	if strings.Contains(text, "</") || strings.Contains(text, "<br") || strings.Contains(text, "<p>") {
		if doc, err := dom.ParseString(text, ""); err == nil {
			return linesOf(doc.Body())
		}
	}
	var lines []string
	for line := range strings.Lines(text) {
		if line = dom.Collapse(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// textsOf spells out properties as the values of a field of the given kind.
func textsOf(props []prop, kind vocab.Kind) []string {
	var texts []string
	for _, p := range props {
		switch {
		case p.thing != nil:
			texts = append(texts, p.thing.texts(kind)...)
		case p.node != nil && (kind == vocab.Link || kind == vocab.Image) && p.text == "":
			texts = append(texts, addressOf(p.node, kind))
		case kind == vocab.Code && p.node != nil && p.text != "" && squash(dom.Text(p.node)) == squash(p.text):
			texts = append(texts, dom.Text(p.node)) // with the punctuation that customers see
		case kind == vocab.List && len(props) > 1 && p.text == "" && p.node != nil:
			texts = append(texts, dom.Text(wholeItem(p.node)))
		case kind == vocab.Prose || kind == vocab.Body || kind == vocab.List && len(props) == 1:
			texts = append(texts, p.lines()...)
		default:
			texts = append(texts, strings.Join(p.lines(), " "))
		}
	}
	return texts
}

// texts spells out a thing that stands where a plain value is wanted.
func (t *Thing) texts(kind vocab.Kind) []string {
	if kind == vocab.Link || kind == vocab.Image {
		return []string{t.first("url", "contentUrl", "src")}
	}
	if steps := t.get("itemListElement"); kind == vocab.List && len(steps) > 0 && t.first("text") == "" {
		var texts []string
		for _, step := range steps {
			if step.thing == nil {
				texts = append(texts, step.lines()...)
			} else {
				texts = append(texts, step.thing.stepText())
			}
		}
		return texts
	}
	if kind == vocab.List || kind == vocab.Prose {
		return []string{t.stepText()}
	}
	for _, text := range []string{t.postalAddress(kind), t.amount(), t.first("name", "legalName", "title"), joinSome(" ", t.first("givenName"), t.first("familyName"))} {
		if text != "" {
			return []string{text}
		}
	}
	if t.node != nil && len(t.props) == 0 {
		return []string{dom.Text(t.node)}
	}
	return nil
}

func (t *Thing) stepText() string {
	if text := t.first("text", "reviewBody", "description", "name"); text != "" {
		return text
	}
	var parts []string
	for _, p := range slices.Concat(t.get("itemListElement"), t.get("item")) {
		if p.thing != nil {
			parts = append(parts, p.thing.first("text", "name"))
		}
	}
	return joinSome(" ", parts...)
}

func (t *Thing) postalAddress(kind vocab.Kind) string {
	if inner := t.get("address"); kind == vocab.Address && len(inner) > 0 && inner[0].thing != nil {
		t = inner[0].thing
	}
	city, region := t.first("addressLocality", "locality"), t.first("addressRegion", "region")
	if kind != vocab.Place {
		return joinSome(", ", t.first("streetAddress", "street-address"), city, joinSome(" ", region, t.first("postalCode", "postal-code")))
	}
	if region == "" || region == city {
		region = t.first("addressCountry")
	}
	return joinSome(", ", city, region)
}

// amount spells out a QuantitativeValue or MonetaryAmount.
func (t *Thing) amount() string {
	currency := t.first("currency", "currencyCode")
	if inner := slices.Concat(t.get("value"), t.get("current")); len(inner) > 0 && inner[0].thing != nil {
		t = inner[0].thing
	}
	amount := t.first("value", "amount", "current")
	if amount == "" {
		amount = joinSome(" - ", t.first("minValue"), t.first("maxValue"))
	}
	if amount == "" {
		return ""
	}
	return joinSome(" ", amount, currency, t.first("unitText"))
}

// joinSome joins the parts that are not empty.
func joinSome(glue string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), glue)
}

// localName drops the vocabulary from "https://schema.org/Product" and "schema:name".
func localName(name string) string { return name[strings.LastIndexAny(name, "/:#")+1:] }
