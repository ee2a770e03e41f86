package records

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	page "github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/pattern"
	"github.com/swarmtab/swarmtab/schema/vocab"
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
		return listsIn(measure(doc.Body(), false)), nil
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
		if lists := listsIn(measure(matches[0], false)); len(lists) > 0 && (lists[0].Form == Table || len(lists[0].Records) > 2 || lists[0].Likeness > 0.7) {
			return lists, nil
		}
	}
	return listsAt(doc, matches), nil
}

// listsAt returns the selected rows of a table, or else the selected elements as cards.
func listsAt(doc *dom.Document, matches []*html.Node) []*List {
	selected := map[*html.Node]bool{}
	for _, n := range matches {
		selected[n] = true
	}
	top := measure(doc.Body(), false)
	inside := func(r Record) bool {
		n := r.Node()
		for n != nil && !selected[n] {
			n = n.Parent
		}
		return n != nil
	}
	switch matches[0].Data {
	case "table", "tbody", "tr":
		for _, l := range byWeight(findTables(top)) {
			if l.Records = slices.DeleteFunc(l.Records, func(r Record) bool { return !inside(r) }); len(l.Records) > 0 {
				return []*List{l}
			}
		}
	}
	var cards []*box
	var collect func(b *box)
	collect = func(b *box) {
		if selected[b.node] {
			cards = append(cards, b)
			return
		}
		for _, kid := range b.kids {
			collect(kid)
		}
	}
	collect(top)
	if len(cards) == 0 {
		return nil
	}
	return []*List{newList(Cards, alone(cards), 1)}
}

// Rows names the list's values after their headers, labels or classes. Addresses are absolute.
func (l *List) Rows(doc *dom.Document) []Row {
	rows := make([]Row, len(l.Records))
	taken := map[string]int{}
	for _, c := range l.Columns() {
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
	classes := page.StableClasses(c.Names)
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
