// Package review sums up what a job extracted: how often each field is filled and sure, what looks wrong, and which
// pages would teach most if they were corrected. Its memory does not grow with the number of pages.
package review

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// A Tally sums up pages. Jobs store it.
type Tally struct {
	Pages  int     `json:"pages"`
	Fields []Field `json:"fields,omitempty"` // in the schema's order
	// Kinds and Spare hold the pages from which those to check are chosen.
	Kinds []kind `json:"kinds,omitempty"`
	Spare []kind `json:"spare,omitempty"`
	// Before is what an earlier job found on the same site, or nil.
	Before *Baseline `json:"before,omitempty"`
}

// A Field counts one leaf, or one list of records.
type Field struct {
	// Pointer has "*" for any record of a list.
	Pointer string `json:"pointer"`
	// Of counts the pages, or the records, that could have a value.
	Of     int `json:"of"`
	Filled int `json:"filled"`
	Sure   int `json:"sure"`
	// Confidence sums, in hundredths, that of the values that are Rated. The first release rated none.
	Rated      int `json:"rated"`
	Confidence int `json:"confidence"`

	Values top `json:"values,omitempty"`
	// Places are sources. Ways are a template, a kind of source and a form of value. Twins are fields with the same value.
	Places top `json:"places,omitempty"`
	Ways   top `json:"ways,omitempty"`
	Twins  top `json:"twins,omitempty"`
}

// Add counts a page. All pages must come from one schema.
func (t *Tally) Add(p *Page) {
	if t.Pages++; t.Fields == nil {
		t.Fields = make([]Field, len(p.fields))
	}
	for i, f := range p.fields[:min(len(p.fields), len(t.Fields))] {
		sum := &t.Fields[i]
		sum.Pointer, sum.Of, sum.Filled, sum.Sure = f.Pointer, sum.Of+f.Of, sum.Filled+f.Filled, sum.Sure+f.Sure
		sum.Rated, sum.Confidence = sum.Rated+f.Rated, sum.Confidence+f.Confidence
		sum.Values, sum.Places, sum.Ways, sum.Twins = sum.Values.merge(f.Values), sum.Places.merge(f.Places), sum.Ways.merge(f.Ways), sum.Twins.merge(f.Twins)
	}
	t.consider(p.kind)
}

// Clone returns a copy that Add leaves as it is. It keeps nil.
func (t *Tally) Clone() *Tally {
	if t == nil {
		return nil
	}
	clone := Tally{t.Pages, slices.Clone(t.Fields), slices.Clone(t.Kinds), slices.Clone(t.Spare), t.Before}
	for i := range clone.Fields {
		f := &clone.Fields[i]
		f.Values, f.Places, f.Ways, f.Twins = slices.Clone(f.Values), slices.Clone(f.Places), slices.Clone(f.Ways), slices.Clone(f.Twins)
	}
	return &clone
}

// A Report is the review of a job.
type Report struct {
	// Fields are by pointer.
	Fields   map[string]FieldReport `json:"fields"`
	Check    []Check                `json:"check"`
	Warnings []Warning              `json:"warnings"`
	// Order lists the fields' pointers as the schema does.
	Order []string `json:"-"`
	// Shortened says that some page of Check has only the start of its data.
	Shortened bool `json:"-"`
}

// A FieldReport says how one field fared.
type FieldReport struct {
	Filled   int               `json:"filled"`
	Of       int               `json:"of"`
	Distinct int               `json:"distinct"`
	Sure     int               `json:"sure"`
	Samples  []json.RawMessage `json:"samples"`
	Warnings []Warning         `json:"warnings"`
}

// maxSamples bounds the values that a report shows of one field.
const maxSamples = 3

// Report reviews the tally, with the given warnings. rows, which may have seen only some of the pages, counts the
// distinct values.
func (t *Tally) Report(warnings []Warning, rows *Recount) Report {
	r := Report{Fields: map[string]FieldReport{}, Check: []Check{}, Warnings: append([]Warning{}, warnings...)}
	fields := t.Fields
	if fields == nil {
		fields = declare(nil, rows.root, "")
	}
	for _, f := range fields {
		report := FieldReport{Filled: f.Filled, Of: f.Of, Sure: f.Sure, Distinct: max(len(f.Values), len(rows.values[f.Pointer])), Samples: []json.RawMessage{}}
		for _, e := range f.Values.ranked()[:min(len(f.Values), maxSamples)] {
			report.Samples = append(report.Samples, e.Sample)
		}
		report.Warnings = slices.DeleteFunc(slices.Clone(r.Warnings), func(w Warning) bool { return w.Field != f.Pointer })
		r.Fields[f.Pointer], r.Order = report, append(r.Order, f.Pointer)
	}
	for _, page := range t.toCheck() {
		r.Check, r.Shortened = append(r.Check, page.Page), r.Shortened || page.Shortened
	}
	return r
}

// A Recount goes over stored rows, for what a tally has no room for.
type Recount struct {
	// Tally is of the rows alone. It stands in for that of a job that began before jobs had one.
	Tally  Tally
	root   *shape.Field
	values map[string]map[uint64]bool
}

// NewRecount prepares for rows of the given shape.
func NewRecount(root *shape.Field) *Recount {
	return &Recount{root: root, values: map[string]map[uint64]bool{}}
}

// Add takes in a row's envelope.
func (r *Recount) Add(url string, envelope *schema.Envelope) {
	out, decoder := schema.Output{Envelope: envelope}, json.NewDecoder(bytes.NewReader(envelope.Data))
	decoder.UseNumber()
	_ = decoder.Decode(&out.Data) // it was decoded once as part of the envelope
	r.Tally.Add(digest(r.root, url, 0, out, func(pointer string, digest uint64) {
		if r.values[pointer] == nil {
			r.values[pointer] = map[uint64]bool{}
		}
		r.values[pointer][digest] = true
	}))
}
