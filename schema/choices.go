package schema

import (
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
)

// Choices returns all that doc offers for each top-level field that is a plain value or an array of those, by the
// field's name. It serves to fit the weights, and ignores selectors and examples.
func (r *Reader) Choices(doc *dom.Document) map[string]evidence.Choice {
	if r.root == nil || r.css != nil {
		return nil
	}
	page, choices := evidence.NewPage(withFallback(doc), r.root.Leaves, r.known), map[string]evidence.Choice{}
	for _, f := range r.root.Fields {
		if f.IsPlain() {
			choices[f.Name] = page.Choice(f)
		}
	}
	return choices
}
