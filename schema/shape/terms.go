package shape

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// settleTerms adjusts each field's meaning to its type, its siblings and its parent.
func settleTerms(f, parent *Field) {
	f.PageTerm = pageTerm(f, parent)
	if f.Item != nil {
		if f.Type == Array && f.Item.IsScalar() {
			f.Item.Term = f.Term
		}
		settleTerms(f.Item, parent)
	}
	settleSubject(f)
	settleTypes(f.Fields)
	settleGuesses(f.Fields)
	settleLooseNames(f.Fields)
	settlePrices(f.Fields)
	settleTitle(f.Fields)
	settleStreet(f.Fields)
	settleNeighbours(f.Fields)
	for _, child := range f.Fields {
		settleTerms(child, f)
		if child.Type == Object && len(child.Fields) > 0 {
			f.Leaves = append(f.Leaves, child.Leaves...)
		} else {
			f.Leaves = append(f.Leaves, child)
		}
	}
}

// pageTerm returns f's meaning on the page. A name that is generic or unknown is qualified by its parent's name.
func pageTerm(f, parent *Field) *vocab.Term {
	generic := vocab.Words("generic")[f.Term.Key]
	if parent == nil || parent.Name == "" || !generic && f.Term.Concept.ID != "" || parent.WrapsSubject() && f.Term.Concept.ID != "" {
		return f.Term
	}
	if joined := vocab.NewTerm(parent.Name + " " + f.Name); joined.Concept.ID != "" || generic && !parent.WrapsSubject() {
		return joined
	}
	return f.Term
}

// WrapsSubject reports whether an object is the page's subject itself, as the root and "product" are.
func (f *Field) WrapsSubject() bool {
	return f.Term.Kind == vocab.Title || vocab.IsHarmless(f.Term.Key)
}

// settleSubject reads "laptop_price" as the price when the object is about a laptop,
// as its first field, "laptop_name", or the prefix of most of its fields shows.
func settleSubject(object *Field) {
	prefixes := map[string]int{}
	subject := vocab.Set{}
	for i, f := range object.Fields {
		first, rest, _ := strings.Cut(f.Term.Key, " ")
		prefixes[first]++
		if i == 0 && (rest == "name" || rest == "title") && namesSubject(f.Term, object.Fields) || prefixes[first] > 1 && 2*prefixes[first] > len(object.Fields) && !vocab.Known(first) {
			subject[first] = true
		}
	}
	for _, f := range object.Fields {
		if len(subject) > 0 && f.Term.Concept.ID == "" {
			f.Term = f.Term.Without(subject)
		}
	}
}

// settleTypes reads a number named "reviews" as their count, and a text named "answer" as one answer.
func settleTypes(fields []*Field) {
	for _, f := range fields {
		counts := map[string]string{"reviews": "review-count", "comments": "comment-count", "availability": "stock-count"}[f.Term.Concept.ID]
		if (f.Type == Integer || f.Type == Number) && counts != "" {
			f.Term = f.Term.As(counts)
		} else if f.Type == Array && f.Term.Key == "star" {
			f.Term = f.Term.As("cast")
		} else if f.Type == Array && f.Term.Kind == vocab.Title && vocab.NewTerm(f.Name).Kind != vocab.Title { // "options": their names
			f.Term = f.Term.As("")
		} else if f.Type == String && f.Term.Key == "answer" {
			f.Term = f.Term.As("answer")
		}
	}
}

// settleGuesses drops a guessed concept when a sibling names that concept outright. Beside "price", "base_price" then
// matches only its own label.
func settleGuesses(fields []*Field) {
	for _, f := range fields {
		if f.Term.Guessed && f.Term.Kind != vocab.Title && slices.ContainsFunc(fields, func(other *Field) bool {
			return other.Term.Concept == f.Term.Concept && !other.Term.Guessed && other.Type == f.Type
		}) {
			f.Term = f.Term.As("")
		}
	}
}

func settlePrices(fields []*Field) {
	asksSale := slices.ContainsFunc(fields, func(f *Field) bool { return f.Term.Concept.ID == "price" && vocab.Words("price-paid").In(f.Term.Key) })
	for _, f := range fields {
		if asksSale && f.Term.Key == "price" {
			f.Term = new(*f.Term)
			f.Term.BesideSale = true
		}
	}
}

func hasConcept(fields []*Field, ids ...string) bool {
	return slices.ContainsFunc(fields, func(f *Field) bool { return slices.Contains(ids, f.Term.Concept.ID) })
}

// settleLooseNames resolves ambiguous names by the concepts that the other fields ask for.
func settleLooseNames(fields []*Field) {
	asked := map[string]bool{}
	for _, f := range fields {
		asked[f.Term.Concept.ID] = true
	}
	asked["address"] = asked["address"] || asked["street"]
	for _, f := range fields {
		if term := f.Term.Beside(func(id string) bool { return asked[id] }); term != nil && f.Type != Object && !f.IsRecords() {
			if f.Term.Concept.ID != "" {
				f.Fallback = f.Term
			}
			f.Term, asked[term.Concept.ID] = term, true
		}
	}
}

// settleNeighbours gives a field the meaning of a related one that the schema lacks.
func settleNeighbours(fields []*Field) {
	for _, f := range fields {
		switch id := f.Term.Concept.ID; {
		case id == "sku" && hasConcept(fields, "department", "salary", "employment-type") && !hasConcept(fields, "price", "id"):
			f.Term = f.Term.Also("id")
		case id == "list-price" && !hasConcept(fields, "price"):
			f.Fallback = f.Term.As("price")
		case id == "seller" && f.Term.Key == "vendor" && !hasConcept(fields, "brand"):
			f.Fallback = f.Term.As("brand")
		case id == "city" && !hasConcept(fields, "location", "address", "street", "region", "country"):
			f.Fallback = f.Term.As("location")
		}
	}
}

// settleTitle makes at most one of an object's fields its title.
func settleTitle(fields []*Field) {
	var titles []*Field
	for _, f := range fields {
		if f.Term.Kind == vocab.Title && f.IsScalar() {
			titles = append(titles, f)
		}
	}
	if len(titles) == 0 {
		if len(fields) > 0 && fields[0].Type <= String && namesSubject(fields[0].Term, fields) {
			fields[0].Term = fields[0].Term.As("title")
		} else if len(fields) > 1 && fields[0].Type <= String && vocab.Words("sort-of-entry")[fields[0].Term.Key] {
			fields[0].Fallback = fields[0].Term.As("title")
		}
		return
	}
	best := slices.MaxFunc(titles, func(a, b *Field) int { return titleRank(a.Term) - titleRank(b.Term) })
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

// namesSubject reports whether an object's first field, such as "<anything>_name", names its subject.
func namesSubject(t *vocab.Term, fields []*Field) bool {
	if vocab.Words("part-of-name").In(t.Key) {
		return false
	}
	named := strings.HasSuffix(t.Key, " name") || strings.HasSuffix(t.Key, " title") ||
		slices.ContainsFunc([]string{"name ", "title ", "full name "}, func(start string) bool { return strings.HasPrefix(t.Hint, start) })
	switch t.Concept.ID {
	case "", "title":
		return named || t.Key != "" && vocab.IsHarmless(t.Key) && len(fields) > 1 && fields[0].Type == String
	case "model":
		return !strings.Contains(t.Key, "number") && !hasConcept(fields, "year")
	case "location", "site-name", "company", "seller", "team":
		return (named || t.Concept.ID == "company") && hasConcept(fields, "address", "street", "phone", "founded") && !hasConcept(fields, "salary", "published", "price")
	}
	return named && t.Assumed
}

func titleRank(t *vocab.Term) int {
	if t.Guessed {
		return -2
	}
	return slices.Index([]string{"headline", "job title", "title", "product name", "full name", "name"}, t.Key)
}

// settleStreet treats "street_address" as the whole address when no other field asks for a part of it.
func settleStreet(fields []*Field) {
	if hasConcept(fields, "city", "postcode", "address") {
		return
	}
	for _, f := range fields {
		if f.Term.Concept.ID == "street" && strings.Contains(f.Term.Key, "address") {
			f.Term = vocab.NewTerm("address")
		}
	}
}
