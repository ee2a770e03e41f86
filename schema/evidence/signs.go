package evidence

import (
	"cmp"
	"slices"

	"github.com/swarmtab/swarmtab/schema/weigh"
)

// maxRivals bounds the other values that an answer names.
const maxRivals = 3

// answerOf returns an option of the search as its answer.
func (s *search) answerOf(o *option) Answer {
	const fullScore, fullLead = 700, 300
	score, rivals := o.features.Score()+o.support.Score(), s.rivalsOf(o)
	signs := o.features.And(o.support).With(weigh.Feature("kind."+o.kind), weigh.Feature("field."+string(s.term.Kind))).
		By("sure.score", min(int(score), fullScore), fullScore).If(o.spelled, "sure.spelled").If(s.term.Concept.ID == "", "sure.unknown-field").
		If(s.term.Assumed, "sure.assumed-field")
	if len(rivals) > 0 && rivals[0].features.Score() >= 0 {
		signs = signs.By("sure.rival", min(fullLead, max(0, fullLead-int(score-rivals[0].features.Score()))), fullLead)
	}
	answer := Answer{Value: o.value, Source: o.source(), Signs: signs, Rivals: valuesOf(rivals)}
	if o.untrimmed != "" {
		answer.Rivals = append([]any{o.untrimmed}, answer.Rivals...)
	}
	return answer
}

// rivalsOf returns the best options with other values than o's, best first. o may be nil.
func (s *search) rivalsOf(o *option) (rivals []*option) {
	if o != nil && len(s.options) == 1 {
		return nil
	}
	ranked, scores, seen := make([]int, len(s.options)), make([]weigh.Score, len(s.options)), map[string]bool{}
	for i := range ranked {
		ranked[i], scores[i] = i, s.options[i].features.Score()
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	if o != nil {
		seen[sameness(o.value)] = true
	}
	for _, i := range ranked {
		if key := sameness(s.options[i].value); !seen[key] {
			if seen[key], rivals = true, append(rivals, &s.options[i]); len(rivals) == maxRivals {
				break
			}
		}
	}
	return rivals
}

func valuesOf(options []*option) (values []any) {
	for _, o := range options {
		values = append(values, o.value)
	}
	return values
}
