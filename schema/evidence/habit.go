package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Knowledge is what the other pages of a template say. The zero value says nothing.
type Knowledge struct {
	Frame  site.Frame
	Habits map[*shape.Field]*site.Habit
}

// spot is equal for the candidates that one source finds at one place of a template.
func (c *candidate) spot() site.Hash {
	if c.at != "" {
		return site.HashOf(c.kind, c.at)
	}
	if c.label != "" {
		return site.HashOf("label", c.label)
	}
	return site.PlaceOf(c.node).And(c.kind)
}

// followHabit trims an option, and adds what the template's other pages say of it.
func (s *search) followHabit(o *option) {
	spot := o.spot()
	isConstant := len(s.habit.Constants) > 0 && s.habit.Constants.Has(valueAt(spot, o.value))
	if text, isText := o.value.(string); isText {
		if rest := s.habit.Trims[spot].From(text); rest != text && s.habit.Trims[spot] != (site.Trim{}) && s.field.Accepts(rest) {
			o.value, o.untrimmed, o.features = rest, text, o.features.With("site.trimmed")
		}
	}
	switch {
	case isConstant:
		o.features = o.features.With(s.constancy(o))
	case spot == s.habit.Usual:
		o.features = o.features.With("site.usual")
	case s.habit.Usual != 0 && o.kind != "template":
		o.features = o.features.With("site.unusual")
	}
}

func valueAt(spot site.Hash, v any) site.Hash {
	if text, isText := v.(string); isText {
		return spot.And(text)
	}
	return spot.And(fmt.Sprint(v))
}

// constancy says how much it speaks against an option that its value never varies.
func (s *search) constancy(o *option) weigh.Feature {
	switch kind := s.term.Kind; {
	case kind == vocab.Title || kind == vocab.Prose || kind == vocab.Body || kind == vocab.ISBN || s.term.Concept.ID == "sku":
		return "site.constant-name"
	case o.features.Has("source.structured") || s.field.Type == shape.Boolean || kind == vocab.Availability || kind == vocab.Currency:
		return "site.constant-stated"
	case o.spelled:
		return "site.constant-labelled"
	}
	return "site.constant"
}

// chooseConstant returns the option that would be chosen if constants were not doubted, or -1. A constant can be
// right, so it gives way only to another value.
func (s *search) chooseConstant(options []weigh.Option) int {
	if s.habit == nil || len(s.habit.Constants) == 0 {
		return -1
	}
	for i := range options {
		options[i].Features = slices.DeleteFunc(slices.Clone(options[i].Features), func(m weigh.Mark) bool {
			return strings.HasPrefix(string(m.Feature), "site.constant")
		})
	}
	return weigh.Weights().Choose(options)
}

// LearnHabit compares what some pages of one template offer for f, a scalar or an array of scalars.
func LearnHabit(pages []*Page, f *shape.Field) *site.Habit {
	habit := &site.Habit{}
	searches := make([]*search, len(pages))
	values := make([][]site.Hash, len(pages))
	for i, p := range pages {
		searches[i] = &search{Page: p, field: f, term: f.PageTerm, thorough: true}
		searches[i].gather(sources()...)
		for _, o := range searches[i].options {
			values[i] = append(values[i], valueAt(o.spot(), o.value))
		}
	}
	habit.Constants, habit.Trims = site.Shared(values), trimsOf(searches)
	votes, answered := map[site.Hash]int{}, 0
	var teachers []teacher
	for _, s := range searches {
		s.habit = habit
		for i := range s.options {
			s.followHabit(&s.options[i])
		}
		if best := s.best(); best != nil {
			votes[best.spot()]++
			answered++
			if f.IsScalar() && best.features.Score()+best.support.Score() >= weigh.Of("bar.teaching").Score() {
				teachers = append(teachers, teacher{s, best.value, best.label != ""})
			}
		}
	}
	for spot, count := range votes {
		if count >= site.MinSamples && 2*count > answered {
			habit.Usual = spot
		}
	}
	habit.Taught = placeTaughtBy(teachers)
	return habit
}

func (s *search) bestBySpot() map[site.Hash]*option {
	best := map[site.Hash]*option{}
	for i := range s.options {
		if o, spot := &s.options[i], s.options[i].spot(); best[spot] == nil || o.features.Score() > best[spot].features.Score() {
			best[spot] = o
		}
	}
	return best
}
