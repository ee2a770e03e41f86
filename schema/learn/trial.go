package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/shape"
)

const (
	// maxRules is how many rules are kept for one field.
	maxRules = 6
	// maxExtraCost is how much more than the best rule a fallback rule may cost.
	maxExtraCost = 4.5
	// distinctiveBytes is the length from which a value is unlikely to be on a page twice by chance.
	distinctiveBytes = 6
	// costInexact is the cost of an inexact fit, set so that leaving punctuation around a value costs more than
	// cutting it off both ends.
	costInexact = (2*costAtPunctuation + costStep) / (exactly - nearly)
)

// A sample is a scope with the value that it holds. A nil value says that it holds none.
type sample struct {
	scope
	want    any
	example int
}

// A verdict is a proposal with its results on every sample.
type verdict struct {
	proposal
	right []bool
	hits  int
	wrong int
}

// learnValue returns the rules for a plain value or a list of them, and which samples show their value at all.
func learnValue(f *shape.Field, samples []sample) (kept []verdict, seen []bool) {
	seen = make([]bool, len(samples))
	t := trial{field: f, samples: samples, found: map[finding][]string{}}
	var proposals []proposal
	for i, s := range samples {
		if s.want != nil {
			mine := t.propose(i)
			seen[i] = slices.ContainsFunc(mine, func(p proposal) bool { return fit(t.run(&p.Rule, i), s.want) > 0 })
			proposals = append(proposals, mine...)
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(a.cost, b.cost) })
	var verdicts []verdict
	tried := map[Rule]bool{}
	for _, p := range proposals {
		if key := p.key(); !tried[key] {
			tried[key] = true
			if v := t.judge(p, seen); v.hits > v.wrong {
				verdicts = append(verdicts, v)
			}
		}
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(b.hits-2*b.wrong, a.hits-2*a.wrong), cmp.Compare(a.cost, b.cost))
	})
	return t.keep(verdicts), seen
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
			p.cost += costLater * float64(min(rank, 4))
			if tried[p.Rule] && p.Phrase == "" {
				continue
			}
			tried[p.Rule] = true
			var err error
			if p.matcher, err = parseCSS(p.CSS); err != nil {
				continue
			}
			p.Lines = strings.Contains(written, "\n")
			var texts []string
			if p.Phrase != "" {
				texts = []string{s.join(s.extend(at.texts.from, s.extent.texts.to, p.Extent), false)}
			} else {
				texts = t.find(p.Place, sample, maxSightings)
			}
			proposals = append(proposals, s.rulesAt(f, p, texts, s.want)...)
		}
	}
	return proposals
}

type trial struct {
	field   *shape.Field
	samples []sample
	found   map[finding][]string // many rules share a place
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
	v := verdict{proposal: p, right: make([]bool, len(t.samples))}
	least := exactly
	for i, s := range t.samples {
		got := t.run(&p.Rule, i)
		if quality := fit(got, s.want); quality > 0 {
			v.right[i], least = true, min(least, quality)
			v.hits++
		} else if got != nil && (seen[i] || s.want == nil) {
			v.wrong++
		}
	}
	v.cost += costInexact * (exactly - least)
	return v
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
		if other.Label == v.Label && other.Column == v.Column && other.Cut == v.Cut && other.node == v.node && other.positional == v.positional {
			alike++
		}
	}
	switch {
	case v.hits < best.hits || v.wrong > best.wrong || v.cost > best.cost+maxExtraCost || alike > 1 || alike > 0 && v.Label != "":
		return false
	case best.Named && !v.Named:
		return !v.positional && v.cost <= costName && v.Cut == Cut{}
	case v.positional && !best.positional && best.CSS != "" && v.hits == 1:
		return false
	case v.node == best.node && v.JSON == best.JSON:
		return true
	}
	want := t.samples[slices.Index(v.right, true)].want
	return v.hits > 1 || len(fmt.Sprint(want)) >= distinctiveBytes && (v.Cut == Cut{} || best.Cut != Cut{})
}
