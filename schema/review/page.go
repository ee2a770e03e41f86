package review

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A Page is what a tally needs of one page. It holds none of the page's memory.
type Page struct {
	fields []Field
	kind   kind
}

// PageOf digests what a reader with the given shape gave for a page. template tells like pages from others.
func PageOf(root *shape.Field, url string, template int, out schema.Output) *Page {
	return digest(root, url, template, out, nil)
}

// digest shows each value's digest to seen, which may be nil.
func digest(root *shape.Field, url string, template int, out schema.Output, seen func(pointer string, digest uint64)) *Page {
	d := digester{Page: &Page{declare(nil, root, ""), kind{Template: template, Count: 1}}, sources: out.Envelope.Sources, seen: seen}
	d.visit(root, out.Data, 0, schema.Source{}, nil)
	for pointer := range root.Answered() {
		source, found := d.sources[pointer]
		switch {
		case !found:
			d.kind.Doubts = append(d.kind.Doubts, pointer+" missing")
		case !source.IsSure():
			d.kind.Doubts = append(d.kind.Doubts, pointer+" from "+source.Kind)
		}
	}
	d.kind.Page, d.kind.Shortened = Check{url, shortened(out.Envelope.Data), alternativesOf(out.Notes)}, len(out.Envelope.Data) > maxDataBytes
	for _, f := range d.fields {
		for i := range f.Values {
			f.Values[i].Sample, f.Values[i].value = sampleOf(f.Values[i].value), nil
		}
		if 0 < f.Of && f.Filled < f.Of && strings.Contains(f.Pointer, "/*/") {
			d.kind.Doubts = append(d.kind.Doubts, f.Pointer+" missing")
		}
	}
	return d.Page
}

type digester struct {
	*Page
	sources map[string]schema.Source
	seen    func(pointer string, digest uint64)
}

// declare lists the leaves below f, and its lists of records, in the order in which visit comes to them.
func declare(fields []Field, f *shape.Field, at string) []Field {
	if len(f.Fields) == 0 {
		fields = append(fields, Field{Pointer: at})
	}
	if hasRecords(f) {
		return declare(fields, f.Item, at+"/*")
	}
	for _, child := range f.Fields {
		fields = declare(fields, child, shape.Pointer(at, child.Name))
	}
	return fields
}

func hasRecords(f *shape.Field) bool { return f.IsRecords() && len(f.Item.Fields) > 0 }

// width is how many fields declare lists for f.
func width(f *shape.Field) (count int) {
	if hasRecords(f) {
		return 1 + width(f.Item)
	}
	for _, child := range f.Fields {
		count += width(child)
	}
	return max(1, count)
}

// A sibling is an earlier leaf of the same record.
type sibling struct {
	field  int
	digest uint64
}

// visit counts v, which may be nil, for f and what lies below it. f's own fields begin at index i. Within a list,
// source is the list's. It returns the siblings with f's leaves added.
func (d *digester) visit(f *shape.Field, v any, i int, source schema.Source, siblings []sibling) []sibling {
	if len(f.Fields) > 0 {
		object, _ := v.(map[string]any)
		for _, child := range f.Fields {
			siblings, i = d.visit(child, object[child.Name], i, source, siblings), i+width(child)
		}
		return siblings
	}
	field := &d.fields[i]
	own, isAnswer := d.sources[field.Pointer]
	if isAnswer {
		source = own
	}
	list, isList := v.([]any)
	if field.Of++; v == nil || v == "" || isList && len(list) == 0 {
		return siblings
	}
	if field.Filled++; source.IsSure() {
		field.Sure++
	}
	if source.Confidence > 0 {
		field.Rated, field.Confidence = field.Rated+1, field.Confidence+int(math.Round(100*source.Confidence))
	}
	if isAnswer {
		field.Places = field.Places.add(entry{Key: source.Kind + " " + placeOf(source.At), Count: 1})
		field.Ways = field.Ways.add(entry{Key: strconv.Itoa(d.kind.Template) + " " + wayOf(source.Kind) + " " + formOf(f, v), Count: 1})
	}
	if hasRecords(f) {
		for _, record := range list {
			d.visit(f.Item, record, i+1, source, nil)
		}
	}
	digest := digestOf(v)
	if field.Values = field.Values.add(entry{Key: strconv.FormatUint(digest, 36), Count: 1, value: v}); d.seen != nil {
		d.seen(field.Pointer, digest)
	}
	if _, isBool := v.(bool); isBool {
		return siblings
	}
	if twin := slices.IndexFunc(siblings, func(s sibling) bool { return s.digest == digest }); twin >= 0 {
		other := &d.fields[siblings[twin].field]
		field.Twins, other.Twins = field.Twins.add(entry{Key: other.Pointer, Count: 1}), other.Twins.add(entry{Key: field.Pointer, Count: 1})
	}
	return append(siblings, sibling{i, digest})
}

func digestOf(v any) (digest uint64) {
	switch v := v.(type) {
	case string:
		return xxhash.Sum64String(v)
	case json.Number:
		return xxhash.Sum64String(string(v))
	case []any:
		for _, member := range v {
			digest = 31*digest + digestOf(member)
		}
	case map[string]any:
		for name, member := range v {
			digest += digestOf(name) * (digestOf(member) | 1)
		}
	default:
		return digestOf(fmt.Sprint(v))
	}
	return digest
}

// placeOf leaves out of a source's place what differs between like pages: positions, and the numbers in ids.
func placeOf(at string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || r == '(' || r == ')' {
			return -1
		}
		return r
	}, strings.ReplaceAll(at, ":nth-child", ""))
}

// wayOf is equal for the kinds of source that differ only in how much they found.
func wayOf(kind string) string {
	if kind == "section" {
		return "label"
	}
	return kind
}

// formOf tells figures from words and from passages. Prose may be of any length.
func formOf(f *shape.Field, v any) string {
	const passageBytes = 200
	text, isText := v.(string)
	switch {
	case !isText:
		return "values"
	case !strings.ContainsFunc(text, unicode.IsLetter):
		return "figures"
	case len(text) > passageBytes && f.Term != nil && f.Term.Kind != vocab.Text && f.Term.Kind != vocab.Prose && f.Term.Kind != vocab.Body && f.Term.Kind != vocab.List:
		return "passages"
	}
	return "words"
}

// sampleOf shows the start of a value.
func sampleOf(v any) json.RawMessage {
	encoded, _ := json.Marshal(abridged(v)) // it is JSON-shaped
	return encoded
}

func abridged(v any) any {
	const mostBytes, mostMembers = 120, 3
	switch v := v.(type) {
	case string:
		if len(v) > mostBytes {
			return strings.ToValidUTF8(v[:mostBytes], "") + "…"
		}
	case []any:
		var start []any
		for _, member := range v {
			if _, isRecord := member.(map[string]any); isRecord {
				return fmt.Sprintf("%d records", len(v))
			} else if len(start) == mostMembers {
				return append(start, "…")
			}
			start = append(start, abridged(member))
		}
		return start
	case map[string]any:
		return fmt.Sprintf("%d properties", len(v))
	}
	return v
}
