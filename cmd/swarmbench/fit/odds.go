package fit

import (
	"maps"
	"math"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// oddsPull holds a weight to its prior unless the fields of several sites speak for it.
	oddsPull = 3.0
	// oddsRounds is how often each weight is corrected.
	oddsRounds = 30
	// minOdds is the least weight that is kept.
	minOdds = weigh.Logit / 20
)

// Studied is the sign of an answer from a site that the extractor was made to read. Such answers are right more often.
// The sign takes that up, and is then left out of the table, which so holds for unseen sites.
const Studied weigh.Feature = "studied"

// priorOdds are what is expected of some signs before any answer is seen. The packs have too few sites with a constant
// name to teach what that means.
var priorOdds = weigh.Table{
	"sure.score": 3000, "sure.taught": 3000, "sure.rival": -1500, "sure.gaps": -2000, "sure.odd-size": -1000, "sure.repeats": -1000, "sure.other-kind": -1000,
	"site.constant-name": -2500, "site.constant": -500, "site.unusual": -1000, "source.structured": 500, Studied: 1000,
}

// Odds fits the table that gives confidences. All answers teach what each sign is worth against the others, and then
// those of unseen sites alone set the table's scale and its base.
func Odds(marks []grade.Mark) weigh.Table {
	const base, scale weigh.Feature = "sure.any", "scale"
	table := regress(marks, priorOdds)
	delete(table, Studied)
	var unseen []grade.Mark
	for _, m := range marks {
		if !m.Signs.Has(Studied) {
			m.Signs = weigh.Of(base).By(scale, int(table.Score(m.Signs)), weigh.Logit)
			unseen = append(unseen, m)
		}
	}
	correction := regress(unseen, weigh.Table{scale: weigh.Logit})
	for feature, weight := range table {
		if table[feature] = weight * correction[scale] / weigh.Logit; max(table[feature], -table[feature]) < minOdds {
			delete(table, feature)
		}
	}
	table[base] += correction[base]
	return table
}

// regress is logistic regression, by Newton's method on one weight at a time. Weights are pulled towards prior.
func regress(marks []grade.Mark, prior weigh.Table) weigh.Table {
	type sighting struct {
		answer int
		degree float64
	}
	var x index
	var byFeature [][]sighting
	var shares, rights []float64
	for _, alike := range pack.Group(marks, func(m grade.Mark) string { return m.Case.Site + "\x00" + m.Field }) {
		for _, m := range alike {
			for _, t := range x.terms(m.Signs) {
				for len(byFeature) <= t.place {
					byFeature = append(byFeature, nil)
				}
				if all := byFeature[t.place]; len(all) > 0 && all[len(all)-1].answer == len(shares) {
					all[len(all)-1].degree += t.degree
				} else {
					byFeature[t.place] = append(all, sighting{len(shares), t.degree})
				}
			}
			// A site's pages mostly repeat one another, so many of them count for less than as many sites.
			shares, rights = append(shares, math.Pow(float64(len(alike)), -0.75)), append(rights, 1)
			if m.Wrong() {
				rights[len(rights)-1] = 0
			}
		}
	}
	weights, logits := make([]float64, len(byFeature)), make([]float64, len(shares))
	for range oddsRounds {
		for f, answers := range byFeature {
			slope, curve := oddsPull*(float64(prior[x.features[f]])/weigh.Logit-weights[f]), oddsPull
			for _, a := range answers {
				chance := 1 / (1 + math.Exp(-logits[a.answer]))
				slope += shares[a.answer] * a.degree * (rights[a.answer] - chance)
				curve += shares[a.answer] * a.degree * a.degree * chance * (1 - chance)
			}
			step := max(-1, min(1, slope/curve))
			weights[f] += step
			for _, a := range answers {
				logits[a.answer] += step * a.degree
			}
		}
	}
	table := maps.Clone(prior)
	for f, weight := range weights {
		table[x.features[f]] = weigh.Score(math.Round(weight * weigh.Logit))
	}
	return table
}
