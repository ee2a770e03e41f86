package schema

import (
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/learn"
	"github.com/swarmtab/swarmtab/schema/listing"
	"github.com/swarmtab/swarmtab/schema/shape"
)

func (r *Reader) extract(doc *dom.Document, contextChars int) (Envelope, error) {
	scoped, err := r.scope.of(withFallback(doc))
	if err != nil {
		return Envelope{}, err
	}
	x := &extraction{doc: scoped, sources: map[string]Source{}}
	var data any
	if r.css != nil {
		data = r.css.read(scoped, x.sources)
	} else {
		x.page = evidence.NewPage(scoped, r.root.Leaves)
		if r.rules != nil {
			x.taught = r.rules.Read(scoped)
		}
		data = x.root(r.root)
	}
	envelope, err := r.wrap(data, x.sources, x.truncated)
	if err != nil || envelope.Complete || contextChars <= 0 {
		return envelope, err
	}
	text, err := r.view.Text(doc)
	envelope.Context = excerpt(text, contextChars)
	return envelope, err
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
	doc       *dom.Document
	page      *evidence.Page
	schema    *shape.Field
	lists     func() *listing.Page
	taught    *learn.Reading // nil without examples
	sources   map[string]Source
	truncated bool
	// stop, once closed, leaves the remaining fields empty. It may be nil.
	stop <-chan struct{}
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
	found := v != nil
	if !settled {
		v, found = x.fill(f, "")
	}
	if found {
		return v
	}
	if f.Type == shape.Array {
		return []any{}
	}
	return map[string]any{}
}

// fill finds the page's value for the field at a JSON pointer, and notes its source.
func (x *extraction) fill(f *shape.Field, at string) (any, bool) {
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
		return nil, false
	}
	return x.keep(f, at, answer), true
}

func (x *extraction) keep(f *shape.Field, at string, answer evidence.Answer) any {
	x.sources[at] = answer.Source
	if items, ok := answer.Value.([]any); ok && f.MaxItems > 0 && len(items) > f.MaxItems {
		x.truncated = true
		return items[:f.MaxItems]
	}
	return answer.Value
}

func (x *extraction) object(f *shape.Field, at string) (any, bool) {
	object := map[string]any{}
	for _, child := range f.Fields {
		if x.stopped() {
			break
		}
		pointer := shape.Pointer(at, child.Name)
		if v, settled := x.recall(child, pointer); settled {
			if v != nil {
				object[child.Name] = v
			}
		} else if answer, ok := x.nested(f, child, at); ok {
			object[child.Name] = x.keep(child, pointer, answer)
		} else if v, ok := x.fill(child, pointer); ok {
			object[child.Name] = v
		}
	}
	return object, len(object) > 0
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
	return evidence.Answer{Value: records, Source: entities[0].Source}, true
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
		return evidence.Answer{Value: record, Source: inner[0].Source}, len(record) > 0
	}
	return x.page.FindIn(e, f)
}
