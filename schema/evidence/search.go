package evidence

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Bounds on one source's work for one field, which keep a repetitive page's cost linear.
const (
	maxOptions = 64 // candidates that it may offer from the page's subject
	maxAside   = 16 // candidates that it may offer from menus, cards and the like
	maxPasses  = 8  // times that it may read the page's runs, in all
	tryEffort  = 8  // runs that trying one place counts as
)

// A source proposes candidates. One in reserve is costly or vague, and counts only where no other has a fair candidate.
type source struct {
	propose func(*search)
	reserve bool
}

// sources take their turns in this order: the cheap and reliable ones first.
func sources() []source {
	return []source{
		{propose: fromOwnLabels}, {propose: fromArticle}, {propose: fromJSONLD}, {propose: fromMarkup}, {propose: fromElements},
		{propose: fromPurpose}, {propose: fromHeadline}, {propose: fromLabels}, {propose: fromCrossing},
		{propose: fromMeta}, {propose: fromURL}, {propose: fromPrices}, {propose: fromStockNotice},
		{propose: fromByline}, {propose: fromDateline}, {propose: fromContacts}, {propose: fromLinks}, {propose: fromPicture},
		{propose: fromClasses}, {propose: fromTrail}, {propose: fromKnownValues}, {propose: fromBadges}, {propose: fromFiledUnder},
		{propose: fromCredit}, {propose: fromStandardCodes}, {propose: fromLead}, {propose: fromUnits}, {propose: fromAddress},
		{propose: fromChoices}, {propose: fromFirstCode}, {propose: fromInclude}, {propose: fromOnlyList}, {propose: fromHeadlineNumber}, {propose: fromPageRange},
		{propose: fromPhrases}, {propose: fromTaughtPlace}, {fromMeasures, true}, {fromState, true}, {propose: fromTimeParts},
	}
}

// A candidate is text that a source believes to be a field's value.
type candidate struct {
	texts    []string // several for a list, or for the lines of one value
	features weigh.Features
	fit      vocab.Fit // of the label, class or property that names it, if one does
	kind     string
	label    string // the key of the label beside it, if it has one
	at       string // or else node
	node     *html.Node
	run      int  // where it stands in the outline, if it is visible text
	end      int  // the run after a passage's last item
	machine  bool // written for programs, so free of the page's locale
	spelled  bool // a plain label spells the field's name
	whole    bool // the texts are a passage or a list's members, and are neither trimmed nor divided
}

// An option is a candidate that has been read as a value of the field.
type option struct {
	candidate
	value     any
	untrimmed string // the value before the template's words were cut off, if any were
	support   weigh.Features
	turn      int
	reserve   bool
}

func (o option) weighed() weigh.Option {
	return weigh.Option{Features: o.features, Turn: o.turn, Reserve: o.reserve}
}

// A search is the quest for one field's value.
type search struct {
	*Page
	field    *shape.Field
	term     *vocab.Term
	from, to int         // the runs to which it is confined; the whole page when to is 0
	thorough bool        // every source is asked, also where that cannot change the choice
	habit    *site.Habit // nil unless the template is known
	options  []option

	turn        int
	reserve     bool
	kept, aside int // options that the current source has offered
	effort      int // runs that it has read
}

// Find returns the page's value for f, a scalar or an array of scalars.
func (p *Page) Find(f *shape.Field) (Answer, bool) {
	if known, ok := p.found[f]; ok {
		return known, known.Value != nil
	}
	p.found[f] = Answer{} // a field that depends on itself finds nothing there
	for _, term := range []*vocab.Term{f.PageTerm, f.Fallback, rangeOf(f)} {
		if term == nil {
			continue
		}
		s := &search{Page: p, field: f, term: term, habit: p.known.Habits[f]}
		s.gather(sources()...)
		// A listing's heading names no product.
		if best := s.best(); best != nil && (term.Kind != vocab.Title || best.features.Has("thing.alike") || !p.listsWantedProducts()) {
			p.found[f] = s.answerOf(best)
			return p.found[f], true
		}
		if p.found[f].Rivals == nil {
			p.found[f] = Answer{Rivals: valuesOf(s.rivalsOf(nil))}
		}
	}
	return p.found[f], false
}

// rangeOf returns the meaning of a field that may be an end of a range, as "max_age" is of "Age: 8–12", or nil.
func rangeOf(f *shape.Field) *vocab.Term {
	t := f.PageTerm.Range
	if t != nil && (f.Type == shape.Number || f.Type == shape.Integer || f.Format == "date" || f.Format == "date-time" || f.IsScalar() && f.Format == "" && (t.Kind == vocab.Money || t.Kind == vocab.Date)) {
		return t
	}
	return nil
}

// A Choice is all that a page offers for a field: the options as the table of weights sees them, and their values.
type Choice struct {
	Options []weigh.Option
	Values  []any
}

// Choice asks every source for f. The options do not depend on the weights, so those can be fitted to them.
func (p *Page) Choice(f *shape.Field) Choice {
	s := &search{Page: p, field: f, term: f.PageTerm, thorough: true}
	s.gather(sources()...)
	choice := Choice{Options: s.withSupport()}
	for _, o := range s.options {
		choice.Values = append(choice.Values, o.value)
	}
	return choice
}

// gather asks the sources in turn, but for those whose options could not be chosen.
func (s *search) gather(sources ...source) {
	weights, fair := weigh.Weights(), false
	for turn, source := range sources {
		if source.reserve && fair {
			continue
		}
		first := len(s.options)
		s.turn, s.reserve, s.kept, s.aside, s.effort = turn, source.reserve, 0, 0, 0
		source.propose(s)
		for _, o := range s.options[first:] {
			if !s.thorough && weights.IsCertain(o.weighed()) {
				return
			}
			fair = fair || !s.thorough && weights.IsFair(o.weighed())
		}
	}
}

func (s *search) isSpent() bool {
	return s.kept == maxOptions || s.effort > maxPasses*len(s.Outline().Runs)+maxOptions*tryEffort
}

// offer keeps c if its text can be read as a value of the field. It reports whether c is such a value, and stands with
// the page's subject.
func (s *search) offer(c candidate) bool {
	count, limit := &s.kept, maxOptions
	if isAside(c.features) {
		count, limit = &s.aside, maxAside
	}
	if *count == limit {
		return false
	}
	v, ok := s.read(c)
	if ok {
		c.features = c.features.With(c.fit.Feature(), s.looksOf(v))
		s.options = append(s.options, option{candidate: c, value: v, turn: s.turn, reserve: s.reserve})
		if *count++; s.habit != nil {
			s.followHabit(&s.options[len(s.options)-1])
		}
	}
	return ok && count == &s.kept
}

// withSupport returns the options, each with what the other kinds of source say for its value.
func (s *search) withSupport() []weigh.Option {
	options, keys := make([]weigh.Option, len(s.options)), make([]string, len(s.options))
	for i, o := range s.options {
		// A page's titles are copies of each other, so their agreement shows nothing.
		if options[i] = o.weighed(); len(options) > 1 && s.term.Kind != vocab.Title {
			keys[i] = sameness(o.value)
		}
	}
	for i, o := range s.options {
		var support weigh.Feature
		for j, other := range s.options {
			switch {
			case keys[i] == "" || keys[j] != keys[i] || other.kind == o.kind || other.reserve:
			case !isAside(other.features) && !other.features.HasGroup("doubt"):
				support = "agree.subject"
			case support == "":
				support = "agree.aside"
			}
		}
		options[i].Support = weigh.Of(support)
	}
	return options
}

// best returns the chosen option, or nil.
func (s *search) best() *option {
	options := s.withSupport()
	i := weigh.Weights().Choose(options)
	if i < 0 {
		if i = s.chooseConstant(options); i < 0 {
			return nil
		}
	}
	s.options[i].support = options[i].Support
	return &s.options[i]
}

func (s *search) answer() (Answer, bool) {
	if best := s.best(); best != nil {
		return s.answerOf(best), true
	}
	return Answer{}, false
}

func (c *candidate) source() Source {
	if c.at == "" {
		return Source{Kind: c.kind, At: dom.Path(c.node)}
	}
	return Source{Kind: c.kind, At: c.at}
}

// sameness gives equal keys to values that differ only in their spelling.
func sameness(v any) string {
	return strings.ReplaceAll(vocab.Key(fmt.Sprint(v)), " ", "")
}

// scalar returns the field, or the item of a field that is an array.
func (s *search) scalar() *shape.Field {
	if s.field.Type == shape.Array {
		return s.field.Item
	}
	return s.field
}
