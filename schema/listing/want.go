package listing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A want is one plain value, or list of them, that each item should have.
type want struct {
	*shape.Field
	path []string // within the item; nil when the item is the value
	term *vocab.Term
	kind vocab.Kind
	// words are the telling ones of its name and description and, for a link, of the array's name.
	words []string
	// recognises tells its values by their looks alone, and form finds them in a longer text. Either may be nil.
	recognises func(string) bool
	form       *regexp.Regexp
	// itemName is what the array calls an item: a table of tickets heads the column that names them "Ticket".
	itemName string

	leads       bool // it is the item's title or, if there is none, its first field
	signsPost   bool // the item also has a body, as a review or a comment does
	ranked      bool // the item also has a rank, which is then no part of its name
	isSignature bool
	isCallee    bool // it is the name of something that is called, without its arguments
}

func wantsOf(array *shape.Field, role Role) []want {
	if !array.IsRecords() {
		w := newWant(array, array.Item, array.Term, nil)
		if role != Part && w.kind == vocab.Text && w.Type <= shape.String && w.term.Concept.ID == "" {
			w.kind = vocab.Title
		}
		if vocab.Words("callable").In(array.Term.Key) && vocab.Words("naming").In(array.Term.Key+" "+array.Term.Hint) {
			w.kind, w.isCallee, w.itemName = vocab.Title, true, array.Term.Key
		}
		return []want{w}
	}
	wants := appendWants(nil, array, array.Item, nil)
	has := func(test func(want) bool) bool { return slices.ContainsFunc(wants, test) }
	lead := slices.IndexFunc(wants, func(w want) bool { return w.kind == vocab.Title })
	for i := range wants {
		w := &wants[i]
		w.leads, w.itemName = i == max(lead, 0), array.Term.Key
		if w.leads && w.Type == shape.String && (w.kind == vocab.Text && w.term.Concept.ID == "" || w.term.Key == "question") {
			w.kind = vocab.Title // an item's first text, such as "dish" or "firm", names it
		}
		w.signsPost = has(func(w want) bool { return w.kind == vocab.Body })
		w.ranked = has(func(w want) bool { return w.term.Key == "rank" })
		w.isCallee = w.kind == vocab.Title && !w.isSignature && (has(func(w want) bool { return w.isSignature }) ||
			strings.HasSuffix(w.term.Key, "name") && !vocab.Words("signature").In(w.term.Hint))
	}
	return wants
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
			w := newWant(array, f, term, below)
			if len(wants) > 0 && f.Type <= shape.String && (w.kind == vocab.Text && vocab.Words("explanation")[term.Key] || vocab.Words("post")[term.Key]) {
				w.kind = vocab.Prose
			}
			if w.isProse() && w.term.Extent == vocab.Whole && vocab.Words("gist")[term.Key] {
				w.term = w.term.Cut(vocab.Paragraph)
			}
			wants = append(wants, w)
		}
	}
	return wants
}

func newWant(array, f *shape.Field, term *vocab.Term, path []string) want {
	w := want{Field: f, path: path, term: term, kind: term.Kind, recognises: value.Recogniser(f, term), form: formOf(f, term)}
	first, _, per := strings.Cut(term.Key, " per ")
	switch {
	case f.Format == "date", f.Format == "date-time":
		w.kind = vocab.Date
	case w.isProse() && (f.Type == shape.Number || f.Type == shape.Integer): // a number of comments
		w.kind = vocab.Quantity
	case f.Format == "email":
		w.kind = vocab.Email
	case strings.HasPrefix(f.Format, "ur") && w.kind != vocab.Image:
		w.kind = vocab.Link
	case per && term.Concept.ID == "" && vocab.KindNamed(first) == vocab.Money:
		w.kind = vocab.Money
	case w.kind == vocab.Text && f.Type <= shape.String && vocab.Words("code-mark")[lastWord(term.Key)]:
		w.kind = vocab.Code
	case vocab.Words("signature")[lastWord(term.Key)]:
		w.kind, w.isSignature = vocab.Text, true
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

func lastWord(key string) string { return key[strings.LastIndexByte(key, ' ')+1:] }

func (w want) isNumeric() bool { return w.Type == shape.Number || w.Type == shape.Integer }

func (w want) isProse() bool { return w.kind == vocab.Prose || w.kind == vocab.Body }

// naming describes how the page's own names for a column fit the want. It is empty if none does.
func (w want) naming(c *column) (names weigh.Features) {
	fit, shared := vocab.NoFit, 0
	if c.Kind != records.Attribute || w.kind == vocab.Date || w.kind == vocab.Quantity || w.Type == shape.Boolean { // else it describes an icon
		fit, shared = max(w.heads(c.Label), w.heads(c.Header)), max(w.sharesWith(c.label), w.sharesWith(c.header))
	}
	if (w.Type == shape.Number || w.Type == shape.Integer || w.kind == vocab.Quantity) && c.unit != "" {
		fit = max(fit, min(w.term.Match(c.unit), vocab.Synonym), when(slices.ContainsFunc(strings.Fields(c.unit), w.has), vocab.Near))
	}
	class := vocab.NoFit
	for _, key := range c.classes {
		if class = max(class, w.term.Match(key)); !w.term.Concept.Avoid.In(key) { // as in "views-field-price"
			class = max(class, w.term.Is(lastWord(key)).Qualified())
		}
	}
	isItem := c.header != "" && c.header == w.itemName && (w.leads && w.kind != vocab.Code || w.kind == vocab.Code && c.mostly(value.HasDigit))
	isSort := w.kind == vocab.Date && c.header == "date" || // short numbers only count rows
		w.kind == vocab.Code && vocab.Words("code-mark")[c.header] && (c.bytes > 3 || c.Linked)
	switch {
	case w.kind == vocab.Link:
		return names.If(max(fit, class) >= vocab.Partial || shared > 0, "link.named")
	case fit == vocab.Exact || fit == vocab.Qualified:
		names = weigh.Of("named.spelt")
	case fit >= vocab.SynonymQualified:
		names = weigh.Of("named.synonym")
	case w.kind == vocab.Title:
		return names.If(max(fit, class) >= vocab.NearQualified || shared > 0 || isItem, "title.named").If(class >= vocab.Longer, "title.class")
	case fit >= vocab.Longer:
		names = weigh.Of("named.hinted")
	case shared > 0:
		names = weigh.Of("named.word").By("named.words", shared, weigh.Whole)
	case fit >= vocab.Partial || isItem || isSort:
		names = weigh.Of("named.near")
	default:
		isLinked := c.Kind == records.Text && c.address != "" && w.term.Is(lastWord(c.address)) >= vocab.Synonym && !vocab.Words("code-mark")[lastWord(c.address)]
		return names.If(class >= vocab.Longer, "named.class").If(class < vocab.Longer && (class >= vocab.Partial || isLinked), "named.class-near")
	}
	return names.If(!c.Whole && c.label == "" || w.kind == vocab.Title && c.Mixed, "named.in-cell").If(class >= vocab.Near, "named.class-too")
}

func (w want) heads(text string) vocab.Fit {
	if text == "" {
		return vocab.NoFit
	}
	fit := max(w.term.Heads(text), when(vocab.Key(text) == w.term.Key, vocab.Exact))
	return when(fit == vocab.Exact || w.kind != vocab.Title || !vocab.Words("code-mark").In(vocab.Key(text)), fit)
}

// sharesWith returns the thousandths of a header's words that are telling words of the want, as "Filed" is of "Date filed".
func (w want) sharesWith(key string) int {
	words := strings.Fields(key)
	all := len(words)
	if all == 0 || w.kind == vocab.Title && vocab.Words("code-mark").In(key) || w.kind != vocab.Date && vocab.Known(key) && w.term.Match(key) == vocab.NoFit {
		return 0
	}
	return weigh.Whole * (all - len(slices.DeleteFunc(words, w.has))) / all
}

// stemBytes is how much of two words must agree for them to count as one, as "decided" and "decision" do.
const stemBytes = 4

func (w want) has(word string) bool {
	return slices.ContainsFunc(w.words, func(own string) bool {
		return own == word || len(own) > stemBytes && len(word) > stemBytes && own[:stemBytes] == word[:stemBytes] && w.kind == vocab.Date
	})
}

// speaksOf reports whether text has a word of the want's or, if that is a file, any word for one.
func (w want) speaksOf(text string) bool {
	key := vocab.Key(text)
	return slices.ContainsFunc(strings.Fields(key), w.has) || w.wantsFile() && vocab.Words("file").In(key)
}

// wantsFile reports whether a link should lead to a file rather than to a page.
func (w want) wantsFile() bool {
	return w.kind == vocab.Link && slices.ContainsFunc(w.words, func(word string) bool { return vocab.Words("file")[word] }) &&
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
	switch {
	case w.kind == vocab.Title && c.label != "" && c.coverage <= half: // a parameter that is called "name"
		return false
	case c.cut == callee && !w.isCallee, w.term.Concept.ID == "price" && c.isFormer():
		return false
	case w.kind == vocab.Link:
		return c.Kind == records.Link
	case w.kind == vocab.Image:
		return c.Kind == records.Image
	case w.kind == vocab.Email, w.kind == vocab.Phone:
		return c.Kind != records.Image
	}
	return c.Kind == records.Text || c.Kind == records.Attribute
}
