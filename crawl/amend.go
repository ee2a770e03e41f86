package crawl

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/swarmtab/swarmtab/schema"
)

// Amend changes the options of a reextract to those that are given. One that is zero stays as it was, unless it cannot
// go with those given: a schema replaces fields, and a format of text replaces both.
func (s *Spec) Amend(given PageOptions, keep []string) {
	page := &s.Page
	page.Examples, given.Examples = pinned(page.Examples, page.Examples), pinned(given.Examples, page.Examples)
	switch {
	case given.Schema != nil:
		page.Format, page.Fields, page.Items, page.Examples = "", nil, "", fitted(page.Examples, given.Schema)
	case given.Fields != nil:
		page.Format, page.Schema, page.Examples = "", nil, nil
	case given.Format != "" && given.Format != formatJSON:
		page.Schema, page.Fields, page.Items, page.Examples, page.MinConfidence = nil, nil, "", nil, nil
	}
	if given.Schema != nil || given.Examples != nil || page.Examples == nil {
		s.Past.Rules, s.Past.Learnt = nil, nil
	}
	replace(&page.Schema, given.Schema)
	replace(&page.Fields, given.Fields)
	replace(&page.Examples, given.Examples)
	replace(&page.Actions, given.Actions)
	replace(&page.Formats, given.Formats)
	replace(&s.Keep, keep)
	page.Expand, page.LinkTargets = cmp.Or(given.Expand, page.Expand), cmp.Or(given.LinkTargets, page.LinkTargets)
	page.Format, page.Items, page.MainOnly = cmp.Or(given.Format, page.Format), cmp.Or(given.Items, page.Items), cmp.Or(given.MainOnly, page.MainOnly)
	page.Selector, page.ExcludeSelector = cmp.Or(given.Selector, page.Selector), cmp.Or(given.ExcludeSelector, page.ExcludeSelector)
	page.MinConfidence, page.SiteEvidence = cmp.Or(given.MinConfidence, page.MinConfidence), cmp.Or(given.SiteEvidence, page.SiteEvidence)
	page.MaxChars, page.Render, page.MaxAge = cmp.Or(given.MaxChars, page.MaxChars), cmp.Or(given.Render, page.Render), cmp.Or(given.MaxAge, page.MaxAge)
}

// pinned marks the examples that are among the old ones, whether they are left as they were or given again. A mark stays.
func pinned(examples, old []Example) []Example {
	examples = slices.Clone(examples)
	for i, example := range examples {
		examples[i].Pinned = example.Pinned || slices.ContainsFunc(old, func(other Example) bool {
			return other.URL == example.URL && bytes.Equal(canonical(other.Data), canonical(example.Data))
		})
	}
	return examples
}

// fitted returns what a new schema has a place for of the old examples.
func fitted(examples []Example, to json.RawMessage) (fitting []Example) {
	reader, err := schema.Compile(schema.Options{Schema: to})
	if err != nil {
		return nil // Compile reports it for the whole spec
	}
	for _, example := range examples {
		if example.Data = reader.FitExample(example.Data); example.Data != nil {
			fitting = append(fitting, example)
		}
	}
	return fitting
}

// replace takes an empty list as given, so that a list can be cleared.
func replace[List ~[]Item, Item any](old *List, given List) {
	if given != nil {
		*old = given
	}
}
