package queue

import (
	"context"
	"errors"
	"strings"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// Outline is what a job's arguments say of its rows, for whoever shows or exports them.
type Outline struct {
	// Fields are in the schema's order. A job with no schema or CSS fields has none.
	Fields []OutlineField `json:"fields"`
	// List names the list whose items are an export's records unless each names another.
	List string `json:"list,omitempty"`
	// Markdown says that the rows can be exported as Markdown files.
	Markdown bool `json:"markdown"`
	// Teachable says that the job has a schema, and so takes examples.
	Teachable bool `json:"teachable"`
}

// An OutlineField is one place in a job's data.
type OutlineField struct {
	// Pointer is as in a review.
	Pointer string `json:"pointer"`
	// Kind is object or records for one whose own fields follow it, and otherwise value.
	Kind string `json:"kind"`
	// Required says that the object which holds it must have it.
	Required bool `json:"required"`
	MaxItems int  `json:"max_items,omitempty"`
	// Each is set for a list whose items can be an export's records. It is the name to give as each.
	Each string `json:"each,omitempty"`
}

// Outline describes a job's rows. It has no fields for a private job that has lost its arguments to newer ones.
func (js *Jobs) Outline(ctx context.Context, a Agent, id string) (Outline, error) {
	spec, err := js.Spec(ctx, a, id)
	if errors.Is(err, ledger.ErrForgotten) {
		return Outline{Fields: []OutlineField{}, Markdown: true}, nil
	} else if err != nil {
		return Outline{}, err
	}
	return OutlineOf(spec.Page)
}

// OutlineOf describes the rows that these options give.
func OutlineOf(page crawl.PageOptions) (Outline, error) {
	layout, err := query.LayoutOf(page.Options, page.Formats, "")
	if err != nil {
		return Outline{}, err
	}
	o := Outline{Fields: []OutlineField{}, List: layout.List, Markdown: export.CheckMarkdown(layout) == nil, Teachable: page.Schema != nil}
	reader, err := schema.Compile(schema.Options{Schema: page.Schema, Fields: page.Fields, Items: page.Items})
	if err == nil && reader.Shape() != nil {
		o.add(reader.Shape(), "", nil, page.Fields != nil)
	}
	return o, err
}

// add lists f and what lies below it. path has the names that lead to f, and is nil at the root and within a list.
func (o *Outline) add(f *shape.Field, pointer string, path []string, allRequired bool) {
	field := OutlineField{Pointer: pointer, Kind: "value", Required: f.Required || allRequired && pointer != "", MaxItems: f.MaxItems}
	if f.Type == shape.Array {
		field.Each = strings.Join(path, ".")
	}
	members, within := f.Fields, pointer
	if len(members) > 0 {
		field.Kind = "object"
	} else if f.IsRecords() && len(f.Item.Fields) > 0 {
		field.Kind, members, within = "records", f.Item.Fields, pointer+"/*"
	}
	o.Fields = append(o.Fields, field)
	for _, member := range members {
		var below []string
		if field.Kind == "object" && (pointer == "" || path != nil) {
			below = append(path[:len(path):len(path)], member.Name)
		}
		o.add(member, shape.Pointer(within, member.Name), below, allRequired)
	}
}
