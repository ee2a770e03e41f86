package value

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxTypedBytes bounds the text that is searched for a number, date or code. One inside a longer text is
// unlikely to be that text's value.
const maxTypedBytes = 300

// A Reader turns the text of one page into the values of fields.
type Reader struct {
	Locale Locale
	doc    *dom.Document
}

// NewReader returns a reader that follows doc's locale and resolves URLs against it.
func NewReader(doc *dom.Document) Reader {
	return Reader{Locale: LocaleOf(doc.Lang(), doc.URL), doc: doc}
}

// Machine returns the reader for structured data, whose numbers have a decimal point.
func (r Reader) Machine() Reader {
	r.Locale = r.Locale.Machine()
	return r
}

// Read converts text to a value of the scalar field f: a string, json.Number
// or bool that passes f's schema. It reports false when text holds none.
func (r Reader) Read(f *shape.Field, text string) (any, bool) { return r.ReadAs(f, f.Term, text) }

// ReadAs is Read for a field that is taken to mean t.
func (r Reader) ReadAs(f *shape.Field, t *vocab.Term, text string) (any, bool) {
	if text = strings.TrimSpace(text); text == "" || !f.IsScalar() {
		return nil, false
	}
	var v any
	var ok bool
	switch {
	case len(f.Enum) > 0:
		v, ok = r.choose(f.Enum, t, text)
	case f.Type == shape.Boolean:
		v, ok = readBool(t, text)
	case f.OrString && (t.Kind == vocab.Code || t.Kind == vocab.ISBN) && !isPlainInteger(text):
		v, ok = r.text(f.Format, t, text) // a number would be only a part of the code
	case f.Type == shape.Number || f.Type == shape.Integer:
		v, ok = r.number(t, text)
	default:
		v, ok = r.text(f.Format, t, text)
	}
	if ok && f.Accepts(v) {
		return v, true
	}
	return text, f.OrString && f.Accepts(text)
}

func isPlainInteger(text string) bool {
	return strings.Trim(text, "0123456789") == "" && (text == "0" || text[0] != '0')
}
