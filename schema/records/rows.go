package records

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/pattern"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Row is a record's named values, in the page's order. Its JSON is an object.
type Row []NamedValue

// A NamedValue is one cell of a Row.
type NamedValue struct{ Name, Value string }

// MarshalJSON keeps the cells in order, which a map would not.
func (r Row) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	out.WriteByte('{')
	for i, cell := range r {
		if i > 0 {
			out.WriteByte(',')
		}
		_ = encoder.Encode(cell.Name) // strings always encode
		out.WriteByte(':')
		_ = encoder.Encode(cell.Value)
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

// Rows reads a page's main list without a schema. A selector may name the list,
// something around it, or the records themselves. A page with no list gives no rows.
func Rows(doc *dom.Document, selector string) ([]Row, error) {
	lists, err := selectLists(doc, selector)
	if err != nil || len(lists) == 0 {
		return []Row{}, err
	}
	return lists[0].Rows(doc), nil
}

func selectLists(doc *dom.Document, selector string) ([]*List, error) {
	if strings.TrimSpace(selector) == "" {
		return survey(outline.Of(doc.Body()), false).Find(), nil
	}
	group, err := new(pattern.Budget).Selector(selector)
	if err != nil {
		return nil, errcode.New(errcode.InvalidArguments, "selector: not a CSS selector: "+err.Error())
	}
	matches := cascadia.QueryAll(doc.Root, group)
	if len(matches) == 0 {
		return nil, errcode.New(errcode.NotFound, "the selector "+strconv.Quote(selector)+" matches nothing; leave it out to read the page's main list")
	}
	if len(matches) == 1 && matches[0].Data != "tr" && matches[0].Data != "tbody" {
		if lists := survey(outline.Of(matches[0]), false).Find(); len(lists) > 0 && lists[0].isPlain() {
			return lists, nil
		}
	}
	return listsAt(doc, matches), nil
}

// isPlain reports whether l is clearly a list, and not the two parts of one record.
func (l *List) isPlain() bool {
	const closeLikeness = 700
	return l.Form == Table || len(l.Records) > 2 || l.Form == Cards && len(l.Records) == 2 && l.likeness > closeLikeness
}

// listsAt returns the selected rows of a table, or else the selected elements as cards.
func listsAt(doc *dom.Document, matches []*html.Node) []*List {
	selected := map[*html.Node]bool{}
	for _, n := range matches {
		selected[n] = true
	}
	p := survey(outline.Of(doc.Body()), false)
	var cards []*outline.Box
	inside := make([]bool, len(p.Boxes))
	for i, b := range p.Boxes {
		if inside[i] = b.Parent != nil && inside[b.Parent.Index]; !inside[i] && selected[b.Node] && !p.facts[i].gone {
			cards, inside[i] = append(cards, b), true
		}
	}
	if len(cards) == 0 {
		return nil
	}
	if p.part(cards[0]).is(atom.Table, atom.Tbody, atom.Tr) {
		for _, l := range byScore(p.whole().findTables()) {
			if l = l.Only(func(r Record) bool { return inside[r.Box().Index] }); l != nil {
				return []*List{l}
			}
		}
	}
	return []*List{p.newList(Cards, p.alone(cards), weigh.Whole)}
}

// Rows names the list's values after their headers, labels or classes. Addresses are absolute.
func (l *List) Rows(doc *dom.Document) []Row {
	rows := make([]Row, len(l.Records))
	taken := map[string]int{}
	for _, c := range l.Columns(func(string) bool { return false }) {
		if !l.shows(c) {
			continue
		}
		name := l.nameOf(c, taken)
		if taken[name]++; taken[name] > 1 {
			name += "_" + strconv.Itoa(taken[name])
		}
		for _, cell := range c.Cells {
			value := cell.Value
			if c.Kind != Text {
				value, _ = doc.Resolve(value)
				if slices.ContainsFunc(rows[cell.Record], func(v NamedValue) bool { return v.Value == value }) {
					continue
				}
			}
			rows[cell.Record] = append(rows[cell.Record], NamedValue{name, value})
		}
	}
	return slices.DeleteFunc(rows, func(r Row) bool { return r == nil })
}

// shows reports whether c is output. Columns are chosen so that each text of a record appears once: a table's
// cells, or a card's lines.
func (l *List) shows(c *Column) bool {
	switch {
	case c.Kind == Attribute || len(c.Cells) == 0:
		return false
	case c.Kind != Text:
		return true
	case l.Form == Table || l.Headed:
		return c.Parent == nil
	}
	return c.isLine() && (c.Parent == nil || !c.Parent.isLine())
}

// isLine reports whether a column reads as one value.
func (c *Column) isLine() bool { return !c.Mixed && !c.Split }

func (l *List) nameOf(c *Column, taken map[string]int) string {
	switch {
	case c.Kind == Link && taken["url"] == 0:
		return "url"
	case c.Kind == Link:
		return strings.TrimSpace(c.Header + " url")
	case c.Kind == Image:
		return "image"
	case c.Header != "":
		return c.Header
	case c.Label != "":
		return c.Label
	case c.Heading && taken["title"] == 0:
		return "title"
	}
	classes := outline.StableClasses(c.Names)
	for _, class := range slices.Backward(classes) {
		if words := strings.Fields(vocab.Key(class)); len(words) > 0 && vocab.Known(words[len(words)-1]) {
			return words[len(words)-1]
		}
	}
	switch {
	case len(classes) == 1:
		return classes[0]
	case l.Form == Table:
		return "column"
	}
	return "text"
}
