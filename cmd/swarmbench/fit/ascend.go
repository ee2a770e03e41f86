package fit

import (
	"math"

	"github.com/swarmtab/swarmtab/schema/weigh"
)

// The settings of Adam (Kingma and Ba, 2015). A step is in units of weight, and shrinks to nothing.
const (
	steps       = 120
	firstStep   = 10
	slopeMemory = 0.8
	sizeMemory  = 0.99
)

// Ascend returns the weights of the features that give the highest gain less pull/2 times the squared distance from the
// hand weights. No weight changes its sign, so each feature keeps its meaning. Gradient adds the gain's derivative at w
// to slope; both are in the order of features.
func Ascend(hand weigh.Table, features []weigh.Feature, pull float64, gradient func(w, slope []float64)) weigh.Table {
	n := len(features)
	w, slope, meanSlope, meanSize := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i, f := range features {
		w[i] = float64(hand[f])
	}
	for step := 1.0; step <= steps; step++ {
		clear(slope)
		gradient(w, slope)
		for i, f := range features {
			start := float64(hand[f])
			g := slope[i] - pull*(w[i]-start)
			meanSlope[i] += (1 - slopeMemory) * (g - meanSlope[i])
			meanSize[i] += (1 - sizeMemory) * (g*g - meanSize[i])
			size := math.Sqrt(meanSize[i]/(1-math.Pow(sizeMemory, step))) + 1e-9
			w[i] += firstStep * (1 - step/steps) * meanSlope[i] / (1 - math.Pow(slopeMemory, step)) / size
			if w[i]*start < 0 {
				w[i] = 0
			}
		}
	}
	fitted := weigh.Table{}
	for i, f := range features {
		fitted[f] = weigh.Score(math.Round(w[i]))
	}
	return fitted
}
