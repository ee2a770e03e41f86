package schema

import (
	"slices"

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
	for _, source := range output.Envelope.Sources {
		if slices.Contains(shellKinds, source.Kind) {
			return false
		}
		fromState = fromState || source.Kind == "state"
	}
	return fromState
}

// ListsRecords reports whether the schema is a list of objects, or has one among its properties.
func (r *Reader) ListsRecords() bool {
	lists := func(f *shape.Field) bool { return f.Type == shape.Array && !f.Item.IsScalar() }
	return r.root != nil && (lists(r.root) || slices.ContainsFunc(r.root.Fields, lists))
}
