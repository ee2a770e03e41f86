package weigh

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// Sure is the confidence, in hundredths, from which a value needs no checking.
const Sure = 90

// Logit is the score at which a value is e times as likely to be right as wrong.
const Logit = 1000

//go:embed confidence.txt
var confidenceFile string

// Odds returns the table whose score is the logarithm of the odds that a value is right. It must not be changed.
var Odds = sync.OnceValue(func() Table {
	odds := Table{}
	for line := range strings.Lines(confidenceFile) {
		var feature Feature
		var weight Score
		if line[0] == '#' {
			continue
		}
		if _, err := fmt.Sscan(line, &feature, &weight); err != nil {
			panic(err)
		}
		odds[feature] = weight
	}
	return odds
})

// Confidence returns the chance, from 1 to 99 hundredths, that a value with these signs is right. It rounds down.
func (t Table) Confidence(signs Features) int {
	// The logistic function at every half Logit from zero, in thousandths. Between those it is taken as straight.
	curve := [...]int{500, 622, 731, 818, 881, 924, 953, 971, 982, 989, 993}
	const step = Logit / 2
	score := int(t.Score(signs))
	size := min(max(score, -score), (len(curve)-1)*step-1)
	chance := curve[size/step] + (curve[size/step+1]-curve[size/step])*(size%step)/step
	if score < 0 {
		chance = 1000 - chance
	}
	return max(1, chance/10)
}
