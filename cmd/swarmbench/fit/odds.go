package fit

import (
	"math"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// oddsPull holds a weight to zero unless the fields of several sites speak for it.
	oddsPull = 1.0
	// oddsRounds is how often each weight is corrected. More change no weight by a hundredth.
	oddsRounds = 60
	// minOdds is the least weight that is kept.
	minOdds = weigh.Logit / 20
)

// Studied is the sign of an answer from a site that the extractor was made to read. Such answers are right more often.
// The sign takes that up, and is then left out of the table, which so holds for unseen sites.
const Studied weigh.Feature = "studied"

// Odds fits the table that gives confidences, by logistic regression on answers that have signs.
func Odds(marks []grade.Mark) weigh.Table {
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
			slope, curve := -oddsPull*weights[f], oddsPull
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
	table := weigh.Table{}
	for f, weight := range weights {
		if score := weigh.Score(math.Round(weight * weigh.Logit)); x.features[f] != Studied && max(score, -score) >= minOdds {
			table[x.features[f]] = score
		}
	}
	return table
}
