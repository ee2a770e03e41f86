package schema

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// shellKinds are the sources that an application's shell has too, whichever page it is about to show.
var shellKinds = []string{"title", "meta", "url"}

// FillsFromState reports whether the page's state, with what the page already shows, gives every value of the schema.
// Running its scripts could then add none. A taught reader needs the page as its examples were.
func (r *Reader) FillsFromState(doc *dom.Document) bool {
	if r.root == nil || r.css != nil || r.rules != nil {
		return false
	}
	output, err := r.extract(doc, 0)
	if err != nil || !output.Envelope.Complete || len(output.Envelope.Missing) > 0 {
		return false
	}
	fromState := false
	for pointer, source := range output.Envelope.Sources {
		if slices.Contains(shellKinds, source.Kind) || source.Kind == "state" && r.listsRecordsAt(pointer) && !namesList(source.At, pointer) {
			return false
		}
		fromState = fromState || source.Kind == "state"
	}
	return fromState
}

// listNames are what a page's state calls the list that the page is about.
var listNames = []string{"items", "results", "edges", "nodes", "hits", "records", "rows", "entries", "list", "data", "products", "posts", "articles", "jobs", "events"}

// namesList reports whether a path in the state is that of the list that is asked for, and not of one such as "featured".
func namesList(at, pointer string) bool {
	name := strings.ToLower(at[strings.LastIndexByte(at, '.')+1:])
	name, _, _ = strings.Cut(name, "[")
	return slices.Contains(listNames, name) || strings.EqualFold("/"+name, pointer)
}

// ListsRecords reports whether the schema is a list of objects, or has one among its properties.
func (r *Reader) ListsRecords() bool {
	return r.root != nil && (listsRecords(r.root) || slices.ContainsFunc(r.root.Fields, listsRecords))
}

func (r *Reader) listsRecordsAt(pointer string) bool {
	return pointer == "" || slices.ContainsFunc(r.root.Fields, func(f *shape.Field) bool { return listsRecords(f) && shape.Pointer("", f.Name) == pointer })
}

func listsRecords(f *shape.Field) bool { return f.Type == shape.Array && !f.Item.IsScalar() }
