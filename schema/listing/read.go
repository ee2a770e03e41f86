package listing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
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
			if values[cell.Record] != nil {
				continue
			}
			if w.isProse() && c.Kind == records.Text {
				cell.Value = strings.Join(w.term.Extent.Of(m.passage(c, cell)), "\n\n")
			} else if c.Kind == records.Text && c.cut == uncut && cell.Box.Span == cell.Span && isPreformatted(cell) && m.list.Records[cell.Record].Box().From < cell.From {
				cell.Value = strings.Join(m.paragraphs(cell.Span, nil), "\n")
			}
			values[cell.Record] = m.Page.read(w, c, cell)
		}
	}
	if m.choices[want] == nil && (w.kind == vocab.Date || vocab.Words("grouping")[w.term.Key]) {
		m.readSections(w, values)
	}
	return values
}

// readSections takes a date, or a category that varies, from the headings over the records.
func (m *mapping) readSections(w want, values []any) {
	all, isDate := m.list.Records, w.kind == vocab.Date
	if !isDate && all[0].Section == all[len(all)-1].Section {
		return
	}
	known := map[*outline.Section]any{}
	for i, r := range all {
		for s := r.Section; s != nil && values[i] == nil; s = s.Outer {
			if _, ok := known[s]; !ok {
				_, dated := value.FindDate(s.Title, m.values.Locale)
				known[s] = when(dated == isDate && (s.Level != records.LeadIn || dated && len(s.Title) < lineBytes/2),
					m.Page.read(w, choice{column: &column{Column: &records.Column{}}}, records.Cell{Value: s.Title, Box: s.Head}))
			}
			values[i] = known[s]
		}
	}
}

// read converts one cell, or returns nil.
func (p *Page) read(w want, c choice, cell records.Cell) any {
	if w.Type != shape.Array {
		return p.convert(w, w.Field, c, cell)
	}
	var items []any
	for _, cell.Value = range p.partsOf(c, cell) {
		if v := p.convert(w, w.Item, c, cell); v != nil {
			items = append(items, v)
		}
	}
	return when[any](items != nil, items)
}

func (p *Page) partsOf(c choice, cell records.Cell) (parts []string) {
	if c.Kind != records.Text || p.Around(cell.From, cell.To).Tag() == atom.Li && isBulleted(cell) {
		return []string{cell.Value}
	}
	for b := range p.Around(cell.From, cell.To).Children() {
		if text := p.Text(b.From, b.To); cell.Holds(b.From) && !b.Hidden && strings.TrimRight(text, ": ") != c.Label {
			parts = append(parts, text)
		}
	}
	if len(parts) > 1 {
		return parts
	}
	return strings.FieldsFunc(cell.Value, func(r rune) bool { return strings.ContainsRune(",;|·•", r) })
}

func (p *Page) convert(w want, f *shape.Field, c choice, cell records.Cell) any {
	values, text, isSpelt := p.values, cell.Value, c.features.Has("named.spelt")
	if c.Kind == records.Text {
		text = strings.TrimPrefix(inFull(cell), ", ")
		if part := w.formIn(cell); part != "" && (!isSpelt || w.kind == vocab.Address) || !c.named && c.features.Has("looks.set-phrase", "looks.form") {
			text = part
		}
	}
	if c.Heading || c.Role == records.Term {
		text = outline.WithoutAnchor(text)
	}
	if w.kind == vocab.Title && c.Parted {
		text = withoutRemark(text, cell.Box.Node)
	}
	if name, word, _ := strings.Cut(text, " "); w.isCallee && c.Heading && vocab.Words("sort-of-entry")[w.itemName] && vocab.Key(word) == w.itemName {
		text = name // as in "Listen Directive"
	}
	if w.kind == vocab.Title && w.ranked {
		text = strings.TrimPrefix(text, strconv.Itoa(cell.Record+1)+". ")
	}
	isPlainTitle := w.kind == vocab.Title && !c.Whole && !c.Heading && !isSpelt && c.Role != records.Term && !c.stands
	switch {
	case w.kind == vocab.Link || w.kind == vocab.Image:
		text, _ = p.doc.Resolve(text)
	case f.Format == "date-time" && c.Kind == records.Text:
		text = p.withTime(text, cell)
	case w.kind == vocab.Person:
		text = withoutByline(text)
	case isPlainTitle && !p.isName(text):
		return nil
	case isPlainTitle && !c.Linked:
		text = p.bareName(text)
	case w.kind == vocab.Code && (len(text) > shortBytes/2 || withoutBrackets(text) != text || markedCode(w, text) != ""):
		text = cmp.Or(p.codeIn(w, text), when(c.named || c.Role == records.Term, text))
	case w.term.Concept.ID == "price" && c.Kind == records.Text && len(value.Prices(text, values.Locale)) > 1 && cell.To-cell.From > 1:
		return nil // one of them is crossed out, and its parts say which
	case c.Kind == records.Attribute && slices.Contains(c.classes, "class"):
		text = when(w.term.Concept.ID == "rating", value.RatingInClass(text))
	case c.Kind == records.Attribute && slices.Contains(c.classes, "content"):
		values = values.Machine()
	}
	v, ok := values.ReadAs(f, w.term, text)
	if !ok && isSpelt && c.Kind == records.Text && f.Type <= shape.String { // the page means something else by the name
		v, ok = values.ReadAs(f, plainText(), text)
	}
	return when(ok, v)
}

var plainText = sync.OnceValue(func() *vocab.Term { return vocab.NewTerm("") })
