package schema

import (
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/learn"
	"github.com/swarmtab/swarmtab/schema/listing"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

func (r *Reader) extract(doc *dom.Document, contextChars int) (Output, error) {
	scoped, err := r.Scoped(doc)
	if err != nil {
		return Output{}, err
	}
	x := &extraction{sources: map[string]Source{}}
	var data any
	if r.css != nil {
		data = r.css.read(scoped, x.sources)
	} else {
		x = r.newExtraction(scoped, r.known)
		x.minConfidence = r.minConfidence
		data = x.root(r.root)
	}
	envelope, err := r.wrap(data, x.sources, x.truncated || doc.Partial)
	if err == nil && !envelope.Complete && contextChars > 0 {
		envelope.Context, err = r.viewOf(doc).Text(doc)
		envelope.Context = excerpt(envelope.Context, contextChars)
	}
	if err != nil {
		return Output{}, err
	}
	text, err := marshal(envelope)
	return Output{Text: text, Envelope: &envelope, Data: data, Notes: x.notes}, err
}

// excerpt returns the start of text on one line. It is bounded in bytes as well, so that rows in multi-byte scripts fit
// the same retention as English ones.
func excerpt(text string, chars int) string {
	maxBytes := chars * 3 / 2
	text = dom.Collapse(strings.ToValidUTF8(text[:min(len(text), 2*maxBytes)], ""))
	for i := range text {
		if chars--; chars < 0 || i > maxBytes {
			return text[:i]
		}
	}
	return text
}

// An extraction fills one schema from one page.
type extraction struct {
	doc    *dom.Document
	page   *evidence.Page
	schema *shape.Field
	lists  func() *listing.Page
	taught *learn.Reading // nil without examples
	known  evidence.Knowledge

	minConfidence float64
	// These are by JSON pointer.
	found     map[string]any
	sources   map[string]Source
	notes     map[string]Note
	truncated bool
	// stop, once closed, leaves the remaining fields empty. It may be nil.
	stop <-chan struct{}
}

func (r *Reader) newExtraction(doc *dom.Document, known evidence.Knowledge) *extraction {
	x := &extraction{
		doc: doc, page: evidence.NewPage(doc, r.root.Leaves, known), known: known,
		found: map[string]any{}, sources: map[string]Source{}, notes: map[string]Note{},
	}
	if r.rules != nil {
		x.taught = r.rules.Read(doc)
	}
	return x
}

func (x *extraction) stopped() bool {
	select {
	case <-x.stop:
		return true
	default:
		return false
	}
}

// root fills the whole schema. The result is an object or an array, however empty.
func (x *extraction) root(f *shape.Field) any {
	x.schema, x.lists = f, sync.OnceValue(func() *listing.Page { return listing.NewPage(x.doc, x.page.Outline()) })
	v, settled := x.recall(f, "")
	if !settled {
		v = x.fill(f, "")
	}
	if v != nil {
		return v
	}
	if f.Type == shape.Array {
		return []any{}
	}
	return map[string]any{}
}

// fill finds the page's value for the field at a JSON pointer, or nil, and notes its source.
func (x *extraction) fill(f *shape.Field, at string) any {
	var answer evidence.Answer
	var ok bool
	switch {
	case f.Type == shape.Never:
	case f.Type == shape.Object && len(f.Fields) == 0:
		answer, ok = x.page.Pairs(f)
	case f.Type == shape.Object:
		return x.object(f, at)
	case f.IsRecords():
		answer, ok = x.records(f)
	case f.Type == shape.Array:
		answer, ok = x.values(f)
	default:
		answer, ok = x.page.Find(f)
	}
	if !ok {
		answer.Value = nil
	}
	return x.keep(f, at, answer)
}

// keep returns an answer's value, or nil if it has none or too little confidence.
func (x *extraction) keep(f *shape.Field, at string, answer evidence.Answer) any {
	if answer.Value == nil {
		x.notes[at] = Note{Rivals: answer.Rivals}
		return nil
	}
	signs := x.signsOf(f, answer)
	if answer.Source.Confidence = float64(weigh.Odds().Confidence(signs)) / 100; answer.Source.Confidence < x.minConfidence {
		x.notes[at] = Note{Rivals: append([]any{answer.Value}, answer.Rivals...)}
		return nil
	}
	if items, ok := answer.Value.([]any); ok && f.MaxItems > 0 && len(items) > f.MaxItems {
		answer.Value, x.truncated = items[:f.MaxItems], true
	}
	x.found[at], x.sources[at], x.notes[at] = answer.Value, answer.Source, Note{signs, answer.Rivals}
	return answer.Value
}

func (x *extraction) object(f *shape.Field, at string) any {
	object := map[string]any{}
	for _, child := range f.Fields {
		if x.stopped() {
			break
		}
		pointer := shape.Pointer(at, child.Name)
		v, settled := x.recall(child, pointer)
		if !settled {
			if answer, ok := x.nested(f, child, at); ok {
				v = x.keep(child, pointer, answer)
			} else {
				v = x.fill(child, pointer)
			}
		}
		if v != nil {
			object[child.Name] = v
		}
	}
	if len(object) == 0 {
		return nil
	}
	return object
}

// nested finds a field of an inner object where the page describes that object:
// in its entity in structured data, or under its heading.
func (x *extraction) nested(f, child *shape.Field, at string) (evidence.Answer, bool) {
	if at == "" {
		return evidence.Answer{}, false
	}
	if entities := x.page.Entities(f); len(entities) > 0 {
		if answer, ok := x.within(entities[0], child); ok {
			return answer, true
		}
	}
	if !child.IsScalar() || f.WrapsSubject() {
		return evidence.Answer{}, false
	}
	return x.page.FindUnder(f, child)
}

func (x *extraction) recordsOf(entities []evidence.Entity, f *shape.Field) (evidence.Answer, bool) {
	var records []any
	for _, e := range entities {
		if record := x.record(e, f.Item); len(record) > 0 {
			records = append(records, record)
		}
	}
	if len(records) == 0 {
		return evidence.Answer{}, false
	}
	return evidence.Answer{Value: records, Source: entities[0].Source, Signs: weigh.Of("source.structured")}, true
}

func (x *extraction) record(e evidence.Entity, f *shape.Field) map[string]any {
	record := map[string]any{}
	for _, child := range f.Fields {
		if answer, ok := x.within(e, child); ok {
			record[child.Name] = answer.Value
		}
	}
	return record
}

// within finds a field's value in one entity alone.
func (x *extraction) within(e evidence.Entity, f *shape.Field) (evidence.Answer, bool) {
	switch {
	case f.Type == shape.Never:
		return evidence.Answer{}, false
	case f.IsRecords():
		return x.recordsOf(e.Entities(f), f)
	case f.Type == shape.Object:
		inner := e.Entities(f)
		if len(inner) == 0 {
			return evidence.Answer{}, false
		}
		record := x.record(inner[0], f)
		return evidence.Answer{Value: record, Source: inner[0].Source, Signs: weigh.Of("source.structured")}, len(record) > 0
	}
	return x.page.FindIn(e, f)
}
