package point

import (
	"cmp"
	"strings"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A Choice is what a person has clicked, selected or typed for the field at a JSON pointer.
type Choice struct {
	Pointer string `json:"pointer"`
	Text    string `json:"text"`
	// Link, Picture and Machine are those of its first Node.
	Link    string `json:"link"`
	Picture string `json:"picture"`
	Machine bool   `json:"machine"`
	// Typed says that the text is the value itself, so that no part is cut from it.
	Typed bool `json:"typed"`
}

// Read gives what was pointed at as its field's value, by the page's locale. For a list of plain values it gives a list.
func Read(root *shape.Field, doc *dom.Document, p Choice) (any, error) {
	f, _, err := fieldAt(root, p.Pointer)
	if err != nil {
		return nil, err
	}
	values := value.NewReader(doc)
	if p.Machine || p.Typed {
		values = values.Machine()
	}
	switch {
	case f.IsScalar():
		return p.read(values, f)
	case !f.IsPlain():
		return nil, errcode.Errorf(errcode.InvalidArguments, "%.100q is a list of records. Point at a field of one of them.", p.Pointer)
	}
	var items []any
	for _, p.Text = range itemsIn(p.Text, f.Item) {
		item, err := p.read(values, f.Item)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// itemsIn divides a text at its line breaks or, if it has none, at the marks that part a list's short items.
func itemsIn(text string, item *shape.Field) []string {
	const longestItem = 40
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	if len(parts) < 2 && item.Type <= shape.String {
		parts = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;|·•", r) })
		if len(text) > longestItem*len(parts) {
			parts = nil
		}
		if last := len(parts) - 1; last > 0 { // as in "a, b and c"
			parts = append(parts[:last], strings.SplitN(parts[last], " and ", 2)...)
		}
	}
	if len(parts) < 2 || wantsAddress(item) {
		return []string{text}
	}
	var items []string
	for _, part := range parts {
		if keyOf(part) != "" {
			items = append(items, part)
		}
	}
	return items
}

// termOf gives a term with no meaning for a CSS field, and for one that the schema does not name.
func termOf(f *shape.Field) *vocab.Term {
	if f.Term == nil {
		return vocab.NewTerm("")
	}
	return f.Term
}

func wantsAddress(f *shape.Field) bool {
	return f.Type <= shape.String && (strings.HasPrefix(f.Format, "ur") || strings.HasPrefix(f.Format, "iri") || termOf(f).Kind == vocab.Link || termOf(f).Kind == vocab.Image)
}

func (p Choice) read(values value.Reader, f *shape.Field) (any, error) {
	text := tidy(p.Text)
	if wantsAddress(f) {
		address := cmp.Or(p.Link, p.Picture)
		if f.Term.Kind == vocab.Image {
			address = cmp.Or(p.Picture, p.Link)
		}
		if address == "" && !p.Machine && !p.Typed && !strings.Contains(text, "://") {
			return nil, errcode.Errorf(errcode.InvalidArguments, "“%.60s” is no link or picture, and %s takes an address.", text, f.Name)
		}
		text = cmp.Or(address, text)
	}
	asWritten := text != "" && f.Type <= shape.String && f.Format == "" && f.Accepts(text)
	if v, ok := values.Read(f, text); ok && (!asWritten || !p.Typed) {
		return v, nil
	}
	if asWritten {
		return text, nil
	}
	return nil, errcode.Errorf(errcode.InvalidArguments, "“%.60s” gives no %s that the schema allows for %s. Select just the value, or type it.", text, KindOf(f), f.Name)
}

// tidy collapses the white space of each line, and keeps one blank line between paragraphs.
func tidy(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = dom.Collapse(line); line != "" || len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// KindOf names a field's values for a person.
func KindOf(f *shape.Field) string {
	switch {
	case hasRecords(f):
		return "records"
	case !f.IsPlain():
		return "other"
	case f.Type == shape.Array:
		return "list"
	case len(f.Enum) > 0:
		return "choice"
	case f.Type == shape.Boolean:
		return "yes or no"
	case f.Type == shape.Integer:
		return "whole number"
	case f.Type == shape.Number:
		return "number"
	case strings.HasPrefix(f.Format, "date"):
		return "date"
	case wantsAddress(f):
		return "address"
	}
	return "text"
}
