package weigh

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// A Score says how good a candidate is. One below zero is worse than no answer.
type Score int

// A Table gives features their weights.
type Table map[Feature]Score

// Score sums the weights of the features, each to its degree.
func (t Table) Score(features Features) Score {
	var sum int64
	for _, m := range features {
		sum += int64(t[m.Feature]) * int64(m.Degree)
	}
	return Score(sum / Whole)
}

//go:embed weights.txt
var weightsFile string

// Weights returns the table that the product uses. It must not be changed.
var Weights = sync.OnceValue(func() Table {
	_, fitted, err := Parse(weightsFile)
	if err != nil {
		panic(err)
	}
	return fitted
})

// Parse reads the two columns of a file in the format of weights.txt.
func Parse(file string) (hand, fitted Table, err error) {
	hand, fitted = Table{}, Table{}
	for i, line := range strings.Split(strings.TrimPrefix(file, "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		var feature Feature
		var byHand, byFit Score
		if _, err := fmt.Sscan(line, &feature, &byHand, &byFit); err != nil {
			return nil, nil, fmt.Errorf("line %d of the weights is not a feature and two integers: %w", i+1, err)
		}
		if _, seen := hand[feature]; seen {
			return nil, nil, fmt.Errorf("line %d of the weights repeats %s", i+1, feature)
		}
		hand[feature], fitted[feature] = byHand, byFit
	}
	return hand, fitted, nil
}
