package fit

import "github.com/swarmtab/swarmtab/schema/weigh"

// An index numbers the features that a model has met.
type index struct {
	features []weigh.Feature
	places   map[weigh.Feature]int
}

// A term is a feature, by its place in the index, and its degree.
type term struct {
	place  int
	degree float64
}

func (x *index) terms(features weigh.Features) (all []term) {
	if x.places == nil {
		x.places = map[weigh.Feature]int{}
	}
	for _, m := range features {
		if _, seen := x.places[m.Feature]; !seen {
			x.places[m.Feature], x.features = len(x.features), append(x.features, m.Feature)
		}
		all = append(all, term{x.places[m.Feature], float64(m.Degree) / weigh.Whole})
	}
	return all
}

func sum(terms []term, w []float64) (score float64) {
	for _, t := range terms {
		score += w[t.place] * t.degree
	}
	return score
}

func add(slope []float64, terms []term, change float64) {
	for _, t := range terms {
		slope[t.place] += change * t.degree
	}
}
