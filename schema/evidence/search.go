package evidence

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// Scores run from 0 to about 1.
const (
	certain    = 0.94 // no further source is asked
	convincing = 0.5  // anything weaker is left out
	agreement  = 0.18 // share of another source's score that is added when it gives the same value
)

// Bounds on one source's work for one field, which keep a repetitive page's cost linear.
const (
	maxOptions = 64 // candidates that it may offer
	maxPasses  = 8  // times that it may read the page's runs, in all
	tryEffort  = 8  // runs that trying one place counts as
)

// sources are asked in this order: the cheap and reliable ones first.
func sources() []func(*search) {
	return []func(*search){
		fromArticle, fromJSONLD, fromMarkup, fromElements, fromHeadline, fromLabels, fromMeta, fromURL,
		fromPrices, fromStockNotice, fromByline, fromDateline, fromContacts, fromLinks, fromPicture,
		fromClasses, fromTrail, fromKnownValues, fromBadges, fromFiledUnder, fromCredit, fromStandardCodes, fromLead,
		fromUnits, fromAddress, fromChoices, fromMeasures, fromState, fromTimeParts,
	}
}

// A candidate is text that a source believes to be a field's value.
type candidate struct {
	texts   []string // several for a list, or for the lines of one value
	score   float64
	kind    string
	at      string // or else node
	node    *html.Node
	run     int  // where it stands in the outline, if it is visible text
	end     int  // the run after a passage's last item
	machine bool // written for programs, so free of the page's locale
}

// An option is a candidate that has been read as a value of the field.
type option struct {
	candidate
	value any
}

// A search is the quest for one field's value.
type search struct {
	*Page
	field    *shape.Field
	term     *vocab.Term
	from, to int // the runs to which it is confined; the whole page when to is 0
	options  []option
	room     int // options that the current source may still offer
	effort   int // runs that it has read
}

// Find returns the page's value for f, a scalar or an array of scalars.
func (p *Page) Find(f *shape.Field) (Answer, bool) {
	if known, ok := p.found[f]; ok {
		return known, known.Value != nil
	}
	s := &search{Page: p, field: f, term: f.PageTerm}
	s.gather(sources()...)
	answer, ok := s.answer()
	if !ok && f.Fallback != nil {
		s = &search{Page: p, field: f, term: f.Fallback}
		s.gather(sources()...)
		answer, ok = s.answer()
	}
	// A listing's heading names no product.
	if ok && s.term.Kind == vocab.Title && !s.isCertain() && p.listsWantedProducts() {
		answer, ok = Answer{}, false
	}
	p.found[f] = answer
	return answer, ok
}

func (s *search) gather(sources ...func(*search)) {
	for _, source := range sources {
		s.room, s.effort = maxOptions, 0
		if source(s); s.isCertain() {
			return
		}
	}
}

func (s *search) isSpent() bool {
	return s.room == 0 || s.effort > maxPasses*len(s.outline().runs)+maxOptions*tryEffort
}

func (s *search) isCertain() bool {
	return slices.ContainsFunc(s.options, func(o option) bool { return o.score >= certain })
}

// offer keeps c if its text can be read as a value of the field.
func (s *search) offer(c candidate) bool {
	if c.score < convincing-agreement || s.room == 0 {
		return false
	}
	v, ok := s.read(c)
	if ok {
		c.score *= s.plausibility(v)
		s.options = append(s.options, option{c, v})
		s.room--
	}
	return ok
}

// plausibility is the share of its score that a value keeps for its own looks.
func (s *search) plausibility(v any) float64 {
	text, _ := v.(string)
	switch {
	case s.term.Concept.ID == "website":
		return s.homepageFactor(text)
	case s.term.Kind == vocab.Body && len(text) <= maxHeadlineBytes && s.isHeadline(text):
		return 0.5
	case s.term.Concept.ID == "ingredients":
		return likeIngredients(v)
	case s.term.Concept.ID == "servings" && fmt.Sprint(v) == "1":
		return 0.7 // more often the size of a serving, among nutrients
	case s.term.Kind == vocab.Date && len(text) < len("3 Jan 26") || s.term.Kind == vocab.Date && strings.HasSuffix(text, " ago"):
		return 0.85 // a full date is the better answer, where the page has both
	case s.term.Kind == vocab.Code && strings.Count(text, " ") > 1, s.term.Kind == vocab.Place && strings.Count(text, " ") > 2*maxNameWords:
		return 0.75
	case s.term.Kind == vocab.Text && s.term.Concept.ID != "" && len(text) > maxBylineBytes && isSentence(text):
		return 0.5 // a paragraph about the team is not the team
	}
	return 1
}

// best returns the most convincing option, or nil.
func (s *search) best() *option {
	keys := make([]string, len(s.options))
	if len(s.options) > 1 {
		for i, o := range s.options {
			keys[i] = s.sameness(o.value)
		}
	}
	var best *option
	bestScore := convincing - 1e-9
	for i, o := range s.options {
		support := 0.0
		for j, other := range s.options {
			// A page's titles are copies of each other, so their agreement shows nothing.
			if keys[j] == keys[i] && other.kind != o.kind && s.term.Kind != vocab.Title {
				support = max(support, other.score)
			}
		}
		if score := o.score + agreement*support; score > bestScore {
			best, bestScore = &s.options[i], score
		}
	}
	return best
}

func (s *search) answer() (Answer, bool) {
	best := s.best()
	if best == nil {
		return Answer{}, false
	}
	if best.at == "" {
		best.at = dom.Path(best.node)
	}
	return Answer{best.value, Source{best.kind, best.at}}, true
}

// sameness gives equal keys to values that differ only in their spelling.
func (s *search) sameness(v any) string {
	return strings.ReplaceAll(vocab.Key(fmt.Sprint(v)), " ", "")
}

// scalar returns the field, or the item of a field that is an array.
func (s *search) scalar() *shape.Field {
	if s.field.Type == shape.Array {
		return s.field.Item
	}
	return s.field
}

// hasAnswer reports whether a candidate is better than barely convincing.
func (s *search) hasAnswer() bool {
	return slices.ContainsFunc(s.options, func(o option) bool { return o.score > convincing+0.06 })
}
