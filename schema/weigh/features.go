// Package weigh is the one place where a page's candidates get their scores. Code that proposes a candidate states its
// features by name and knows no weights. A score is the sum of the features' weights in weights.txt, in integers, so
// that every processor makes the same choice.
package weigh

import (
	"slices"
	"strings"
)

// A Feature names something that is true of a candidate, as "group.name". Write it as a whole literal, so that a test
// can hold the code and the table together.
type Feature string

// Whole is the degree of a feature that holds in full.
const Whole = 1000

// A Mark is a feature with the degree to which it holds.
type Mark struct {
	Feature Feature
	Degree  int
}

// Features describe one candidate. The methods return a new list and leave the old one as it is.
type Features []Mark

// Of returns features that hold in full.
func Of(features ...Feature) Features { return Features(nil).With(features...) }

// With adds features that hold in full. An empty name adds nothing.
func (f Features) With(features ...Feature) Features {
	all := append(make(Features, 0, len(f)+len(features)), f...)
	for _, feature := range features {
		if feature != "" {
			all = append(all, Mark{feature, Whole})
		}
	}
	return all
}

// If adds a feature if it holds.
func (f Features) If(holds bool, feature Feature) Features {
	if !holds {
		return f
	}
	return f.With(feature)
}

// By adds a feature to the degree part/whole. A count has a whole of 1, and a whole of 0 adds nothing.
func (f Features) By(feature Feature, part, whole int) Features {
	if part == 0 || whole == 0 {
		return f
	}
	return append(slices.Clip(f), Mark{feature, int(int64(part) * Whole / int64(whole))})
}

// And adds other features.
func (f Features) And(others Features) Features { return append(slices.Clip(f), others...) }

// Has reports whether any of the features is among f.
func (f Features) Has(features ...Feature) bool {
	return slices.ContainsFunc(f, func(m Mark) bool { return slices.Contains(features, m.Feature) })
}

// HasGroup reports whether a feature of the group is among f.
func (f Features) HasGroup(group string) bool {
	return slices.ContainsFunc(f, func(m Mark) bool {
		name, _, _ := strings.Cut(string(m.Feature), ".")
		return name == group
	})
}

// Score is the sum of the features' weights in the product's table.
func (f Features) Score() Score { return Weights().Score(f) }
