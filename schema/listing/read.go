package listing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// read returns a want's value in each record, or nil.
func (m *mapping) read(want int) []any {
	w := m.wants[want]
	values := make([]any, len(m.list.Records))
	for _, c := range m.choices[want] {
		for _, cell := range c.Cells {
			if values[cell.Record] == nil {
				if w.kind == vocab.Prose || w.kind == vocab.Body {
					cell.Value = m.passage(want, cell)
				}
				values[cell.Record] = m.Page.read(w, c.column, cell)
			}
		}
	}
	if m.choices[want] == nil && (w.kind == vocab.Date || vocab.Words("grouping")[w.term.Key]) {
		m.readSections(w, values)
	}
	return values
}

// passage returns a cell's text with that of the like paragraphs around it, as far as they are its record's and no other want's.
func (m *mapping) passage(want int, cell records.Cell) string {
	if cell.Node.DataAtom != atom.P || dom.Text(cell.Node) != cell.Value {
		return cell.Value
	}
	belongs := func(n *html.Node) bool {
		return n != nil && m.list.Records[cell.Record].Holds(n) && !m.isTaken(n, cell.Record, want) && (n.DataAtom == atom.Ul || n.DataAtom == atom.Ol ||
			n.DataAtom == atom.P && dom.Attr(n, "class") == dom.Attr(cell.Node, "class") && endsSentence(dom.Text(n)))
	}
	first := cell.Node
	for n := dom.PrevElement(first); belongs(n) && n.DataAtom == atom.P; n = dom.PrevElement(n) {
		first = n
	}
	var paragraphs []string
	for n := first; n == cell.Node || belongs(n) && !isLinkList(records.Cell{Node: n}); n = dom.NextElement(n) {
		paragraphs = append(paragraphs, dom.Text(n))
	}
	return cmp.Or(strings.Join(paragraphs, "\n\n"), cell.Value)
}

// isTaken reports whether another want's value in a record is at or in n.
func (m *mapping) isTaken(n *html.Node, record, want int) bool {
	for i, chosen := range m.choices {
		for _, c := range chosen {
			if cell := c.cellIn(record); i != want && c.Kind == records.Text && cell.Node != nil && dom.Contains(n, cell.Node) {
				return true
			}
		}
	}
	return false
}

// readSections takes a date, or a category that varies, from the headings over the records.
func (m *mapping) readSections(w want, values []any) {
	all := m.list.Records
	if w.kind != vocab.Date && all[0].Sections == all[len(all)-1].Sections {
		return
	}
	known := map[*records.Section]any{}
	for i, r := range all {
		for s := r.Sections; s != nil && values[i] == nil; s = s.Outer {
			v, ok := known[s]
			if !ok {
				text := dom.Text(s.Node)
				if _, dated := value.FindDate(text, m.values.Locale); dated == (w.kind == vocab.Date) {
					v = m.Page.read(w, &column{Column: &records.Column{}}, records.Cell{Value: text, Node: s.Node})
				}
				known[s] = v
			}
			values[i] = v
		}
	}
}

// read converts one cell, or returns nil.
func (p *Page) read(w want, c *column, cell records.Cell) any {
	if w.Type != shape.Array {
		return p.convert(w, w.Field, c, cell)
	}
	var items []any
	for _, cell.Value = range partsOf(c, cell) {
		if v := p.convert(w, w.Item, c, cell); v != nil {
			items = append(items, v)
		}
	}
	if items == nil {
		return nil
	}
	return items
}

func partsOf(c *column, cell records.Cell) []string {
	if c.Kind != records.Text || cell.Node.DataAtom == atom.Li && isBulleted(cell) {
		return []string{cell.Value}
	}
	var parts []string
	for child := range dom.Children(cell.Node) {
		if text := dom.Text(child); strings.TrimRight(text, ": ") != c.Label {
			parts = append(parts, text)
		}
	}
	if len(parts) > 1 {
		return parts
	}
	return strings.FieldsFunc(cell.Value, func(r rune) bool { return strings.ContainsRune(",;|·•", r) })
}

func (p *Page) convert(w want, f *shape.Field, c *column, cell records.Cell) any {
	values, text := p.values, cell.Value
	if c.Kind == records.Text {
		text = cmp.Or(w.formIn(cell), strings.TrimPrefix(inFull(cell), ", "))
	}
	if w.kind == vocab.Title && c.Parted {
		text = strings.TrimRight(withoutRemark(text, cell.Node), " ¶§") // a permalink's sign
	}
	if w.kind == vocab.Title && w.ranked {
		text = strings.TrimPrefix(text, strconv.Itoa(cell.Record+1)+". ")
	}
	switch {
	case w.kind == vocab.Link || w.kind == vocab.Image:
		text, _ = p.doc.Resolve(text)
	case w.kind == vocab.Person:
		text = withoutByline(text)
	case w.kind == vocab.Title && !c.Whole && !c.Heading && !p.isName(text):
		return nil
	case w.kind == vocab.Title && !c.Whole && !c.Heading && !c.Linked:
		text = p.bareName(text)
	case w.kind == vocab.Code && (len(text) > shortBytes/2 || withoutBrackets(text) != text || markedCode(w, text) != ""):
		text = cmp.Or(p.codeIn(w, text), when(w.naming(c) >= minFit, text))
	case w.term.Concept.ID == "price" && c.Kind == records.Text && len(value.Prices(text, values.Locale)) > 1 && hasElements(cell.Node):
		return nil // one of them is crossed out, and its parts say which
	case c.Kind == records.Attribute && slices.Contains(c.classes, "class"):
		text = when(w.term.Concept.ID == "rating", value.RatingInClass(text))
	case c.Kind == records.Attribute && slices.Contains(c.classes, "content"):
		values = values.Machine()
	}
	if v, ok := values.ReadAs(f, w.term, text); ok {
		return v
	}
	return nil
}
