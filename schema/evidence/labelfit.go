package evidence

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromOwnLabels offers the value beside each plain label that spells a name whose meaning is only assumed.
// It is asked first, since the page knows better than the vocabulary what its "Position" is.
func fromOwnLabels(s *search) {
	if s.term.Assumed {
		s.offerLabels(true)
	}
}

// fromLabels offers the value beside each other label that names the field.
func fromLabels(s *search) { s.offerLabels(false) }

func (s *search) offerLabels(early bool) {
	first := len(s.options)
	for _, l := range s.labels() {
		fit := s.labelFit(l)
		if fit == vocab.NoFit || fit < vocab.Near && s.wantsPassage() || early && fit != vocab.Exact {
			continue
		}
		if s.effort += tryEffort; s.isSpent() {
			break
		}
		mark := s.markOf(l)
		spelled := fit == vocab.Exact && mark >= stressed
		if mark == unmarked || mark < inCell && s.term.Examples[l.key] && s.sectionOf(l) == nil || early != (spelled && s.term.Assumed) || s.isDefinedTerm(l.from) || s.isExplained(l) {
			continue
		}
		features := weigh.Of(mark.feature()).If(early, "label.own-name").If(l.form == bare && s.isMidLine(l), "label.mid-line").
			If(s.term.Kind == vocab.Title && (!spelled || s.isUnderSubheading(l.from) || s.headsColumn(l) || strings.HasPrefix(s.Outline().Runs[l.from].Text, l.key)), "label.of-title").If(s.headsColumn(l), "label.above").
			If(fit < vocab.Exact && s.wantsLead() && (s.wantsGist() || s.term.Extent != vocab.Whole) && !vocab.Words("gist")[l.key], "label.not-gist").If(s.namesOtherField(l.key, fit), "doubt.other-field")
		s.offerLabelled(l, candidate{features: features, fit: fit, kind: "label", label: l.key, spelled: spelled})
	}
	s.doubtRepeated(s.options[first:])
}

// isExplained reports whether a label for a name is followed by what it means, as in "title: The title of the window".
func (s *search) isExplained(l label) bool {
	o, text := s.Outline(), l.rest
	if s.term.Kind != vocab.Title {
		return false
	}
	if s.purpose().From == l.to && !s.purpose().Empty() {
		return true
	}
	if text == "" && l.to < len(o.Runs) {
		text = o.Text(l.to, o.LineEnd(l.to))
	}
	return strings.Count(text, " ") > 2 && vocab.Set{l.key: true}.In(vocab.Key(text))
}

// namesOtherField reports whether a label that fits this field loosely spells another field of the schema.
func (s *search) namesOtherField(key string, fit vocab.Fit) bool {
	return fit < vocab.Exact && slices.ContainsFunc(s.wanted, func(f *shape.Field) bool { return f != s.field && f.PageTerm.Is(key) == vocab.Exact })
}

// labelFit says how well l names the field. Only what is plainly a label may name it loosely.
func (s *search) labelFit(l label) vocab.Fit {
	fit := s.term.Is(l.key)
	if fit == 0 && s.term.Concept.ID == "sku" && s.isShopsOwnCode(l.key) {
		return vocab.Hinted
	}
	if first, rest, _ := strings.Cut(s.term.Key, " "); fit == 0 && rest == l.key && rest != "" && s.standsUnder(l, first) {
		return vocab.Synonym
	}
	if fit == 0 && l.form == prefixed && s.term.Kind == vocab.Quantity { // "Makes about 24"
		return s.term.Is(strings.TrimSuffix(strings.TrimSuffix(l.key, " about"), " approximately"))
	}
	if fit > 0 || l.form > colon || !s.term.MayFit(l.key) || l.form == bare && s.bareMark(l) < paired {
		return fit
	}
	if l.remark != "" && !s.term.Concept.Avoid.In(vocab.Key(l.remark)) {
		fit = min(vocab.Synonym, s.term.Match(l.plainKey))
	}
	if s.term.Concept.ID == "" || s.wantsPassage() || s.term.Assumed {
		return max(fit, s.term.HeadsKey(l.key), s.openingFit(l))
	}
	return max(fit, s.term.Match(l.key), s.openingFit(l))
}

// standsUnder reports whether the heading above l has a word, as "Return value" has for the "Type" of a return_type.
func (s *search) standsUnder(l label, word string) bool {
	section := s.Outline().SectionAt(l.from)
	return section != nil && section.Head.From > s.headline().at && vocab.Set{word: true}.In(vocab.Key(section.Title))
}

// isShopsOwnCode recognises "Acme #" and "Acme item no." on Acme's site.
func (s *search) isShopsOwnCode(key string) bool {
	shop, ok := strings.CutSuffix(key, " number")
	return ok && s.isSiteName(strings.TrimSuffix(strings.TrimSuffix(shop, " item"), " part"))
}

// openingFit accepts a list's heading that goes on: "Ingredients for 4", "How to make bread".
func (s *search) openingFit(l label) vocab.Fit {
	if s.term.Kind != vocab.List || l.rest != "" || s.term.Concept.Avoid.In(l.key) {
		return 0
	}
	for end, r := range l.key {
		if r == ' ' && s.term.Is(l.key[:end]) >= vocab.Synonym && !vocab.Words("step")[l.key[:end]] && !vocab.Words("section").In(l.key[end+1:]) {
			return vocab.HintedQualified
		}
	}
	return 0
}

// doubtRepeated weakens a label that gives many different values, each under a
// heading of its own: it describes the page's entries, not its subject.
func (s *search) doubtRepeated(options []option) {
	if len(options) <= minCards || s.term.Concept.ID == "ingredients" || s.term.Concept.ID == "instructions" {
		return
	}
	values := map[string]bool{}
	best := slices.MaxFunc(options, func(a, b option) int { return int(a.fit - b.fit) }).fit
	for _, o := range options {
		if !o.features.Has("place.entry") && (o.fit >= vocab.Hinted || best < vocab.Hinted) {
			values[sameness(o.value)] = true
		}
	}
	o, subheading := s.Outline(), s.headline().at+1
	for subheading < len(o.Runs) && headingLevelAt(o.Runs[subheading].Box) < 2 {
		subheading++
	}
	for i := range options {
		if len(values) > minCards && options[i].run > subheading && !describesOwner(s.term) {
			options[i].features = options[i].features.With("doubt.repeated-label")
		}
	}
}
