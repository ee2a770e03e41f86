package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// maxRules is how many rules are kept for one field.
	maxRules = 8
	// distinctiveBytes is the length from which a value is unlikely to be on a page twice by chance.
	distinctiveBytes = 6
)

// A sample is a scope with the value that it holds. A nil value says that it holds none.
type sample struct {
	scope
	want    any
	example int
	// unstated says that the example leaves the value out, so that it may have one after all.
	unstated bool
}

// A verdict is a proposal with its results on every sample.
type verdict struct {
	proposal
	right []bool
	hits  int
	wrong int
	least quality // of its hits
	score weigh.Score
}

// learnValue returns the rules for a plain value or a list of them, and which samples show their value at all.
func learnValue(f *shape.Field, samples []sample) (kept []verdict, seen []bool) {
	seen = make([]bool, len(samples))
	t := trial{field: f, samples: samples, found: map[finding][]string{}, foundOnPeers: map[finding][]string{}, whole: areWhole(samples)}
	var proposals []proposal
	for i, s := range samples {
		if s.want != nil {
			mine := t.propose(i)
			seen[i] = slices.ContainsFunc(mine, func(p proposal) bool { return fit(t.run(&p.Rule, i), s.want) > 0 })
			proposals = append(proposals, mine...)
		}
	}
	all := make([]verdict, len(proposals))
	for i, p := range proposals {
		all[i] = verdict{proposal: p, score: p.features.Score()}
	}
	slices.SortStableFunc(all, func(a, b verdict) int { return cmp.Compare(b.score, a.score) })
	var verdicts []verdict
	tried := map[Rule]bool{}
	for _, p := range all {
		if key := p.key(); !tried[key] {
			tried[key] = true
			if v := t.judge(p.proposal, seen); v.hits > v.wrong {
				verdicts = append(verdicts, v)
			}
		}
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(b.hits-2*b.wrong, a.hits-2*a.wrong), cmp.Compare(b.score, a.score))
	})
	return t.withFirstMatch(t.keep(verdicts)), seen
}

// areWhole reports whether the samples' lists differ in length, and so are not just the first few items of each.
func areWhole(samples []sample) bool {
	lengths := map[int]bool{}
	for _, s := range samples {
		if len(s.pointed) > 0 {
			return false
		}
		if list, ok := s.want.([]any); ok {
			lengths[len(list)] = true
		}
	}
	return len(lengths) > 1
}

// key is the rule in a form that can be compared.
func (r Rule) key() Rule {
	r.matcher = nil
	return r
}

func (t trial) propose(sample int) []proposal {
	s, f := t.samples[sample], t.field
	first := s.want
	if list, ok := first.([]any); ok {
		first = list[0]
	}
	written, _ := first.(string)
	var proposals []proposal
	tried := map[Rule]bool{}
	inTexts, inAttributes, inJSON := s.sightings(itemOf(f), first)
	for rank, at := range slices.Concat(tightest(inTexts), tightest(inAttributes), tightest(inJSON)) {
		if s.stopped() {
			break
		}
		for _, p := range s.placesFor(f, at) {
			p.features = p.features.By("rule.later", min(rank, 4), 1)
			if tried[p.Rule] && p.Phrase == "" {
				continue
			}
			tried[p.Rule] = true
			var err error
			if p.matcher, err = parseCSS(p.CSS); err != nil {
				continue
			}
			p.Lines = strings.Contains(written, "\n") || s.keepsLayout(at, written)
			var texts []string
			if p.Phrase != "" {
				texts = []string{s.join(s.extend(at.texts.from, s.extent.texts.to, p.Extent), p.Lines)}
			} else {
				texts = t.find(p.Place, sample, maxSightings)
			}
			for _, p := range s.rulesAt(f, p, texts, s.want) {
				p.features = p.features.If(s.pointed[f] != nil && at.excess <= 0 && p.Cut != Cut{}, "rule.cut-pointed")
				proposals = append(proposals, p)
			}
		}
	}
	return proposals
}

// keepsLayout reports whether a sighting is in preformatted text, and the example has not put several of its lines on one.
func (s scope) keepsLayout(at sighting, written string) bool {
	if at.attribute != "" || at.texts.from == at.texts.to || !s.page.texts[at.texts.from].pre {
		return false
	}
	return strings.Contains(s.join(at.texts, true), written)
}

type trial struct {
	whole   bool // see areWhole
	field   *shape.Field
	samples []sample
	// Many rules share a place.
	found, foundOnPeers map[finding][]string
}

type finding struct {
	place         Place
	sample, limit int
}

func (t trial) find(p Place, sample, limit int) []string {
	key := finding{p, sample, limit}
	key.place.matcher = nil
	texts, known := t.found[key]
	if s := t.samples[sample]; !known && !s.stopped() {
		texts = s.find(&p, limit)
		t.found[key] = texts
	}
	return texts
}

// run looks at a place's first texts before the rest, since a rule that matches all over a page usually fails on those.
func (t trial) run(r *Rule, sample int) any {
	s, texts := t.samples[sample], t.find(r.Place, sample, maxSightings)
	if len(texts) == maxSightings {
		if _, disagree := s.valuesOf(t.field, r, texts); disagree {
			return nil
		}
		texts = t.find(r.Place, sample, everyText)
	}
	return s.convert(t.field, r, texts)
}

// judge runs a proposal on every sample. A wrong result is not counted if the sample's value is not on its page.
func (t trial) judge(p proposal, seen []bool) verdict {
	v := verdict{proposal: p, right: make([]bool, len(t.samples)), least: exactly}
	for i, s := range t.samples {
		got := t.run(&p.Rule, i)
		switch quality := fit(got, s.want); {
		case quality > misfit:
			v.right[i], v.least = true, min(v.least, quality)
			v.hits++
		case got != nil && s.unstated:
			v.features = v.features.If(len(s.pointed) == 0 && (s.root != nil || !v.Named || v.Under == ""), "rule.unstated")
		case got != nil && (seen[i] || s.want == nil):
			v.wrong++
		}
	}
	v.features = v.features.And(t.fitness(v.least)).And(sharing(v.features, v.hits)).If(hasStrayID(v.CSS, t.samples), "rule.stray-id")
	v.features = v.features.If(v.hits == 1 && t.fitsNoPeer(v), "rule.no-peer")
	v.score = v.features.Score()
	return v
}

func (t trial) fitness(least quality) weigh.Features {
	if least == longer && slices.ContainsFunc(t.samples, func(s sample) bool { return s.pointed[t.field.Item] != nil }) {
		return weigh.Of("rule.longer-pointed")
	}
	return weigh.Features{}.If(least == nearly, "rule.inexact").If(least == longer, "rule.longer").
		If(least == longer && t.whole, "rule.overlong").If(least == mostly, "rule.mostly")
}

// sharing marks words that stood by the value more than once, and so are part of the site's template.
func sharing(features weigh.Features, hits int) weigh.Features {
	return weigh.Features{}.If(hits > 1 && features.Has("rule.pair"), "rule.pair-shared").
		If(hits > 1 && features.Has("rule.section") && !features.Has("rule.section-named"), "rule.section-shared")
}

// isFirm reports whether words on the page announce the value, so that a page without them lacks it.
func (p proposal) isFirm() bool {
	return p.Named || p.features.Has("rule.section-named", "rule.section-shared", "rule.pair-shared") || p.Label != "" && !p.features.Has("rule.neighbour")
}

// keep returns the best rule, the rules needed for samples that it misses, and safe fallbacks.
func (t trial) keep(verdicts []verdict) []verdict {
	var kept []verdict
	covered := make([]bool, len(t.samples))
	for _, v := range verdicts {
		needed := false
		for i, right := range v.right {
			needed = needed || right && !covered[i]
			covered[i] = covered[i] || right
		}
		if needed || len(kept) < maxRules && t.isSafeFallback(v, kept) {
			kept = append(kept, v)
		}
	}
	return kept
}

// isSafeFallback reports whether v may be tried when the kept rules find nothing. That also happens on pages that
// lack the value, so v must not pick up some other value there.
func (t trial) isSafeFallback(v verdict, kept []verdict) bool {
	best := kept[0]
	alike := 0
	for _, other := range kept {
		if other.Label == v.Label && other.Column == v.Column && other.Cut == v.Cut && other.node == v.node && other.isPositional() == v.isPositional() &&
			other.wrappers == v.wrappers && (other.Under == "") == (v.Under == "") {
			alike++
		}
	}
	sameWords := v.Under != "" && v.Under == best.Under && v.Label == best.Label || v.Label != "" && v.Label == best.Label
	switch {
	case v.hits < best.hits || v.wrong > best.wrong || v.least < min(best.least, nearly) || v.score < best.score+weigh.Of("rule.fallback-range").Score():
		return false
	case alike > 1 || alike > 0 && (v.Label != "" || v.Under != "" || v.Cut != best.Cut):
		return false
	case v.isPositional() && (best.isFirm() || !best.isPositional() && (v.CSS != best.CSS || v.Nth == 0)) || v.features.Has("rule.cut-at-space") && !best.features.Has("rule.cut-at-space"):
		return false
	case best.Named && !v.Named && !sameWords:
		return v.features.Has("rule.id", "rule.named") && v.Cut == Cut{} && v.Under == "" && !strings.Contains(v.CSS, " ")
	case best.isFirm() && !v.isFirm():
		return v.Cut == best.Cut && v.Label+v.Each == "" && v.wrappers == 0 && !strings.Contains(v.CSS, " ") && (!v.features.Has("rule.tag") || v.CSS == "h1")
	case v.Under != "" && !sameWords && (best.isFirm() || !v.isFirm()), v.Onward != "" && best.Onward == "":
		return false
	case v.Skip < 0 && best.Skip >= 0, v.Cut != Cut{} && best.Cut == Cut{} && t.samples[0].root != nil:
		return false
	case v.node == best.node && v.JSON == best.JSON:
		return true
	}
	want := t.samples[slices.Index(v.right, true)].want
	return v.hits > 1 || len(fmt.Sprint(want)) >= distinctiveBytes && (v.Cut == Cut{} || best.Cut != Cut{})
}

// withFirstMatch lets the first of several matches stand where the examples had only one, unless they may be a listing's.
func (t trial) withFirstMatch(kept []verdict) []verdict {
	if len(kept) == 0 || !t.field.IsScalar() {
		return kept
	}
	first := kept[0]
	if first.Nth != 0 || first.JSON != "" || first.Join || t.samples[0].root == nil && first.Label+first.Phrase+first.Under == "" && !wantsOpening(t.field) {
		return kept
	}
	first.Nth, first.Named = 1, false
	if v := t.judge(first.proposal, slices.Repeat([]bool{true}, len(t.samples))); v.wrong > first.wrong || v.hits < first.hits {
		return kept
	}
	return slices.Insert(kept, 1, first)
}
