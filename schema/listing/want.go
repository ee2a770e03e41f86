package listing

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A want is one plain value, or list of them, that each item should have.
type want struct {
	*shape.Field
	path []string // within the item; one empty name when the item is the value
	term *vocab.Term
	kind vocab.Kind
	// words are the telling ones of its name and description and, for a link, of the array's name.
	words []string
	// recognises tells its values by their looks alone. It may be nil.
	recognises func(string) bool
	// signsPost is set when the item also has a body, as a review or a comment does.
	signsPost bool
	// ranked is set when the item also has a rank, which is then no part of its name.
	ranked bool
	// itemName is, for an item's first text, what the array calls an item: a table of tickets heads that column "Ticket".
	itemName string
}

func wantsOf(array *shape.Field, isSubject bool) []want {
	if array.IsRecords() {
		wants := appendWants(nil, array, array.Item, nil)
		if !slices.ContainsFunc(wants, func(w want) bool { return w.kind == vocab.Title }) && len(wants) > 0 &&
			wants[0].Type == shape.String && (wants[0].kind == vocab.Text && wants[0].term.Concept.ID == "" || wants[0].term.Key == "question") {
			wants[0].kind = vocab.Title // an item's first text, such as "dish" or "firm", names it
		}
		for i := range wants {
			wants[i].signsPost = slices.ContainsFunc(wants, func(w want) bool { return w.kind == vocab.Body })
			wants[i].ranked = slices.ContainsFunc(wants, func(w want) bool { return w.term.Key == "rank" })
		}
		if len(wants) > 0 && wants[0].kind == vocab.Text && wants[0].Type == shape.String {
			wants[0].itemName = array.Term.Key
		}
		return wants
	}
	w := newWant(array, array.Item, array.Term, []string{""})
	if isSubject && w.kind == vocab.Text && w.Type <= shape.String && w.term.Concept.ID == "" {
		w.kind = vocab.Title
	}
	return []want{w}
}

func appendWants(wants []want, array, object *shape.Field, path []string) []want {
	for _, f := range object.Fields {
		below, term := append(slices.Clip(path), f.Name), f.Term
		if path != nil {
			term = f.PageTerm
		}
		switch {
		case f.Type == shape.Object:
			wants = appendWants(wants, array, f, below)
		case f.IsScalar(), f.Type == shape.Array && f.Item.IsScalar():
			wants = append(wants, newWant(array, f, term, below))
		}
	}
	return wants
}

func newWant(array, f *shape.Field, term *vocab.Term, path []string) want {
	w := want{Field: f, path: path, term: term, kind: term.Kind, recognises: value.Recogniser(f, term)}
	switch {
	case f.Format == "date", f.Format == "date-time":
		w.kind = vocab.Date
	case f.Format == "email":
		w.kind = vocab.Email
	case strings.HasPrefix(f.Format, "ur") && w.kind != vocab.Image:
		w.kind = vocab.Link
	}
	if first, _, per := strings.Cut(term.Key, " per "); per && term.Concept.ID == "" && vocab.KindNamed(first) == vocab.Money {
		w.kind = vocab.Money
	}
	if last := term.Key[strings.LastIndexByte(term.Key, ' ')+1:]; w.kind == vocab.Text && f.Type <= shape.String && vocab.Words("code-mark")[last] {
		w.kind = vocab.Code
	}
	words := term.Key + " " + term.Hint
	if w.kind == vocab.Link && term.Concept.ID == "url" {
		words += " " + array.Term.Key
	}
	for word := range strings.FieldsSeq(words) {
		if (len(word) > 2 || value.IsUnit(word)) && !vocab.Words("untelling")[word] {
			w.words = append(w.words, word)
		}
	}
	return w
}

// Shares of a name's fit that are left when it stands further from the value.
const (
	inHeadedCell = 0.9
	inClass      = 0.85
)

// naming says how well the page's own names for a column fit the want, from 0 to 1.
func (w want) naming(c *column) float64 {
	best := max(w.fits(c.label), w.fits(c.header), when(c.header != "" && c.header == w.itemName, 0.58))
	if w.kind == vocab.Date && c.header == "date" || w.kind == vocab.Code && vocab.Words("code-mark")[c.header] && c.bytes > 3 {
		best = max(best, 0.58) // the page names only the sort of value; short numbers count rows
	}
	if c.Kind == records.Attribute && w.kind != vocab.Date && w.kind != vocab.Quantity && w.Type != shape.Boolean {
		best = 0 // an icon's description is not what its cell's header names
	} else if !c.Whole && c.label == "" {
		best *= inHeadedCell
	}
	byClass := 0.0
	for _, class := range c.classes {
		fit := w.term.Match(class).Share()
		if fit < vocab.Near.Share() && !w.term.Concept.Avoid.In(class) { // as in "views-field-price"
			fit = max(fit, inHeadedCell*w.term.Is(class[strings.LastIndexByte(class, ' ')+1:]).Share())
		}
		byClass = max(byClass, inClass*fit)
	}
	if (w.Type == shape.Number || w.Type == shape.Integer || w.kind == vocab.Quantity) && c.unit != "" {
		best = max(best, inHeadedCell*w.term.Match(c.unit).Share(), when(slices.ContainsFunc(strings.Fields(c.unit), w.has), vocab.Near.Share()))
	}
	return max(best, byClass) + 0.15*min(best, byClass)
}

// fits also accepts a header that shares a telling word with the want, as "Filed" does with "Date filed".
func (w want) fits(key string) float64 {
	if key == "" {
		return 0
	}
	fit := w.term.Match(key).Share()
	words := strings.Fields(key)
	shared := 0
	for _, word := range words {
		if w.has(word) {
			shared++
		}
	}
	if w.kind == vocab.Title && vocab.Words("code-mark").In(key) {
		return 0
	}
	if shared > 0 && (w.kind == vocab.Date || !vocab.Known(key) || fit > 0) {
		fit = max(fit, 0.55+0.3*float64(shared)/float64(len(words)))
	}
	return fit
}

// stemBytes is how much of two words must agree for them to count as one, as "decided" and "decision" do.
const stemBytes = 4

func (w want) has(word string) bool {
	return slices.ContainsFunc(w.words, func(own string) bool {
		return own == word || len(own) > stemBytes && len(word) > stemBytes && own[:stemBytes] == word[:stemBytes] && w.kind == vocab.Date
	})
}

// ceiling is the fit beyond which a column says no more for its list: any list has names, however well marked.
func (w want) ceiling() float64 {
	if w.kind == vocab.Title {
		return 0.8
	}
	return 1.1
}

// speaksOf reports whether text has a word of the want's or, if that is a file, any word for one.
func (w want) speaksOf(text string) bool {
	key := vocab.Key(text)
	return slices.ContainsFunc(strings.Fields(key), w.has) || w.wantsFile() && vocab.Words("file").In(key)
}

// wantsFile reports whether a link should lead to a file rather than to a page.
func (w want) wantsFile() bool {
	return slices.ContainsFunc(w.words, func(word string) bool { return vocab.Words("file")[word] }) &&
		!strings.Contains(w.term.Key+w.term.Hint, "page")
}

// isPricedAsAsked reports whether a price is for what the want's name says: "$9/mo" for a monthly price.
func (w want) isPricedAsAsked(text string) bool {
	key := vocab.Key(text)
	for _, period := range []vocab.Set{vocab.Words("monthly"), vocab.Words("yearly"), vocab.Words("nightly")} {
		if period.In(w.term.Key) {
			return period.In(key)
		}
	}
	_, unit, per := strings.Cut(w.term.Key, " per ")
	return per && vocab.Set{unit: true}.In(key)
}

// takes reports whether a column is of a kind that can hold the want's values.
func (w want) takes(c *column) bool {
	switch w.kind {
	case vocab.Link:
		return c.Kind == records.Link
	case vocab.Image:
		return c.Kind == records.Image
	case vocab.Email, vocab.Phone:
		return c.Kind != records.Image
	}
	return c.Kind == records.Text || c.Kind == records.Attribute
}
