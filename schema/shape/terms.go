package shape

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// settleTerms adjusts each field's meaning to its siblings and its parent.
func settleTerms(f, parent *Field) {
	f.PageTerm = pageTerm(f, parent)
	if f.Item != nil {
		settleTerms(f.Item, parent)
	}
	settleTitle(f.Fields)
	settleStreet(f.Fields)
	for _, child := range f.Fields {
		settleTerms(child, f)
	}
}

// pageTerm qualifies a generic name by its parent.
func pageTerm(f, parent *Field) *vocab.Term {
	if parent == nil || parent.WrapsSubject() || !vocab.Words("generic")[f.Term.Key] {
		return f.Term
	}
	return vocab.NewTerm(parent.Name + " " + f.Name)
}

// WrapsSubject reports whether an object is the page's subject itself, as the root and "product" are.
func (f *Field) WrapsSubject() bool {
	return f.Term.Kind == vocab.Title || vocab.Words("neutral").Covers(f.Term.Key)
}

// settleTitle gives the subject's name to at most one of an object's fields.
func settleTitle(fields []*Field) {
	var titles []*Field
	for _, f := range fields {
		if f.Term.Kind == vocab.Title && f.IsScalar() {
			titles = append(titles, f)
		}
	}
	if len(titles) == 0 {
		// A leading "<anything>_name" names the subject, whatever that is.
		if len(fields) > 0 && namesSubject(fields[0].Term) {
			fields[0].Term = fields[0].Term.As("title")
		}
		return
	}
	best := slices.MaxFunc(titles, func(a, b *Field) int { return titleRank(a.Term.Key) - titleRank(b.Term.Key) })
	for _, f := range titles {
		switch key := f.Term.Key; {
		case f == best:
		case strings.HasSuffix(best.Term.Key, "name") && slices.Contains([]string{"title", "job title", "position", "role"}, key):
			f.Term = f.Term.As("job-title")
		case key != "headline" && key != "heading" && key != "h 1" && key != "page title":
			f.Term = f.Term.As("")
		}
	}
}

func namesSubject(t *vocab.Term) bool {
	if t.Concept.ID != "" || vocab.Words("part-of-name").In(t.Key) {
		return t.Key == "model"
	}
	return strings.HasSuffix(t.Key, " name") || strings.HasSuffix(t.Key, " title") ||
		strings.HasPrefix(t.Hint, "name ") || strings.HasPrefix(t.Hint, "title ")
}

func titleRank(key string) int {
	return slices.Index([]string{"headline", "job title", "title", "product name", "full name", "name"}, key)
}

// settleStreet takes "street_address" for the whole address when no other field asks for a part of it.
func settleStreet(fields []*Field) {
	if slices.ContainsFunc(fields, func(f *Field) bool {
		return slices.Contains([]string{"city", "postcode", "address"}, f.Term.Concept.ID)
	}) {
		return
	}
	for _, f := range fields {
		if f.Term.Concept.ID == "street" && strings.Contains(f.Term.Key, "address") {
			f.Term = f.Term.As("address")
		}
	}
}
