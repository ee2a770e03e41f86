package value

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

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

func (r Reader) number(t *vocab.Term, text string) (json.Number, bool) {
	if len(text) > maxTypedBytes {
		return "", false
	}
	if unit := timeUnit(t); unit != 0 {
		if d, ok := ParseDuration(text, r.Locale); ok {
			return floatNumber(float64(d) / float64(unit)), true
		}
		if strings.Trim(text, "0123456789") != "" {
			return "", false
		}
	}
	if t.Kind == vocab.Money {
		if vocab.Words("free")[vocab.Key(text)] {
			return "0", true
		}
		if prices := Prices(text, r.Locale); len(prices) > 1 && t.Concept.ID == "salary-max" {
			text = text[prices[1].Start:]
		}
		p, ok := r.price(text)
		if ok && strings.HasSuffix(t.Key, "cent") {
			return floatNumber(Numeral{Value: p.Amount}.Float() * 100), true
		}
		return p.Amount, ok
	}
	if d, ok := FindDate(text, r.Locale); ok && (d.End-d.Start > len(text)/2 || d.Start == 0 && wantsYear(t)) {
		return json.Number(strconv.Itoa(d.Time.Year())), wantsYear(t)
	}
	text = withDecimalFractions(text)
	numerals := Numerals(text, r.Locale)
	if len(numerals) == 0 {
		return "", false
	}
	if amount, applies, ok := inWantedUnit(t, text, numerals); applies {
		return floatNumber(amount), ok
	}
	n := numerals[0]
	if t.Concept.ID == "servings" { // "One 9-inch pie; 8 servings"
		n = numerals[max(0, slices.IndexFunc(numerals, func(n Numeral) bool {
			return strings.HasPrefix(text[n.End:], " serving") && !strings.ContainsAny(text[max(0, n.Start-1):n.Start], "-–") && !strings.HasSuffix(text[:n.Start], "to ")
		}))]
	}
	if scale := multiplier(text[n.End:], t); scale != 1 {
		return floatNumber(n.Float() * scale), true
	}
	return n.Value, true
}

func wantsYear(t *vocab.Term) bool {
	return strings.Contains(t.Key, "year") || t.Concept.ID == "founded" || t.Concept.ID == "built"
}

// multiplier reads the suffix of "1.2k" and "3 million".
func multiplier(rest string, t *vocab.Term) float64 {
	switch word := wordAt(strings.TrimPrefix(rest, " ")); {
	case strings.Contains(t.Key, strings.ToLower(word)) && len(word) > 1: // the field is in that unit
	case word == "thousand" || wordAt(rest) == "k" || wordAt(rest) == "K" && t.Key == "":
		return 1e3
	case listed(word, "million Million Mio Millionen") || wordAt(rest) == "M":
		return 1e6
	case listed(word, "billion bn Mrd Milliarden"):
		return 1e9
	}
	return 1
}

// price reads the first amount with a currency mark, or a number that is nearly all of text.
func (r Reader) price(text string) (Price, bool) {
	if prices := Prices(text, r.Locale); len(prices) > 0 {
		p := prices[0]
		if scale := multiplier(text[p.End:], &vocab.Term{}); scale != 1 {
			p.Amount, p.End = floatNumber(Numeral{Value: p.Amount}.Float()*scale), len(text)
		}
		return p, true
	}
	numerals := Numerals(text, forMoney(text, r.Locale))
	if len(numerals) != 1 || numerals[0].Value[0] == '-' {
		return Price{}, false
	}
	n := numerals[0]
	return Price{Amount: n.Value, Start: n.Start, End: n.End}, strings.Trim(text[:n.Start]+text[n.End:], " *.,:-–$€£") == ""
}

// timeUnit returns the unit in which a numeric field counts time, or 0. Minutes are the default.
func timeUnit(t *vocab.Term) time.Duration {
	words := t.Key
	if t.Kind == vocab.Duration {
		words += " " + t.Hint
	}
	for word := range strings.FieldsSeq(words) {
		if unit := UnitOf(word); unit != 0 && len(word) > 2 && (t.Kind == vocab.Duration || listed(word, "minute second hour")) {
			return unit
		}
	}
	if t.Kind == vocab.Duration {
		return time.Minute
	}
	return 0
}

func floatNumber(f float64) json.Number {
	return json.Number(strconv.FormatFloat(math.Round(f*1e6)/1e6, 'f', -1, 64))
}
