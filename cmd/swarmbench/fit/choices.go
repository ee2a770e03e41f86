package fit

import (
	"math"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// softness is the lead in score at which training takes one option to be e times as likely as another.
	softness = 60.0
	// choicePull holds a weight to its hand value unless several sites gain by a change.
	choicePull = 1e-4
)

// A Decision is one field of one page: its options, and the mark that each would get.
type Decision struct {
	Options []weigh.Option
	Marks   []grade.Mark
	// None is the mark of no answer.
	None grade.Mark
}

// Choices is the Model of decisions that weigh.Table.Choose makes.
type Choices struct {
	hand      weigh.Table
	decisions []Decision
	held      []int // places in features
	trials    []trial
	index
}

// A trial is a decision in the form in which it is trained on.
type trial struct {
	site    string
	share   float64
	options []bet
}

// A bet is an option with what choosing it earns: 1 if it is right and -1 if it is wrong. No answer earns 0.
type bet struct {
	own, support []term
	turn         int
	reserve      bool
	gain         float64
}

// NewChoices prepares decisions for training. The features of the held groups keep their hand weights.
func NewChoices(hand weigh.Table, decisions []Decision, held []string) *Choices {
	c := &Choices{hand: hand, decisions: decisions}
	// A site's pages mostly repeat one another, so many of them count for less than as many sites.
	for _, alike := range pack.Group(decisions, func(d Decision) string { return d.None.Case.Site + "\x00" + d.None.Field }) {
		for _, d := range alike {
			t := trial{site: d.None.Case.Site, share: 1 / math.Sqrt(float64(len(alike)))}
			for i, o := range d.Options {
				t.options = append(t.options, bet{c.terms(o.Features), c.terms(o.Support), o.Turn, o.Reserve, 2*d.Marks[i].F1 - 1})
			}
			c.trials = append(c.trials, t)
		}
	}
	for i, f := range c.features {
		if group, _, _ := strings.Cut(string(f), "."); slices.Contains(held, group) {
			c.held = append(c.held, i)
		}
	}
	return c
}

// Mark implements Model.
func (c *Choices) Mark(t weigh.Table, sites func(string) bool) (marks []grade.Mark) {
	for _, d := range c.decisions {
		if !sites(d.None.Case.Site) {
			continue
		}
		if i := t.Choose(d.Options); i >= 0 {
			marks = append(marks, d.Marks[i])
		} else {
			marks = append(marks, d.None)
		}
	}
	return marks
}

// Train implements Model.
func (c *Choices) Train(sites func(string) bool) weigh.Table {
	trials := slices.DeleteFunc(slices.Clone(c.trials), func(t trial) bool { return !sites(t.site) })
	certain, fair := float64(c.hand["bar.certain"]), float64(c.hand["bar.fair"])
	return Ascend(c.hand, c.features, choicePull, func(w, slope []float64) {
		for _, t := range trials {
			t.addSlope(w, slope, certain, fair)
		}
		for _, i := range c.held {
			slope[i] = 0
		}
	})
}

// addSlope adds the derivative of the trial's expected gain under a softened weigh.Table.Choose, which it returns. Each
// turn ends the choice with a chance that grows as its options pass the bar. After the last, all options and no answer
// compete.
func (t trial) addSlope(w, slope []float64, certain, fair float64) float64 {
	early, late := make([]float64, len(t.options)), make([]float64, len(t.options)) // odds against going on, and no answer
	anyFair := false
	for i, o := range t.options {
		score := sum(o.own, w)
		late[i] = odds(score + sum(o.support, w))
		if !o.reserve {
			early[i], anyFair = odds(score-certain), anyFair || score >= fair
		}
	}
	for i, o := range t.options {
		if o.reserve && anyFair {
			late[i] = 0
		}
	}
	var from func(first int, reached float64) float64
	from = func(first int, reached float64) float64 {
		if first == len(t.options) {
			return draw(t.options, late, 0, reached, slope, true)
		}
		end, all := first, 1.0
		for ; end < len(t.options) && t.options[end].turn == t.options[first].turn; end++ {
			all += early[end]
		}
		return draw(t.options[first:end], early[first:end], from(end, reached/all), reached, slope, false)
	}
	return from(0, t.share)
}

// draw returns the expected gain of a draw between options with their odds and, at odds of 1, a way out that gains
// otherwise. It adds the derivative, as far as the draw is reached.
func draw(options []bet, odds []float64, otherwise, reached float64, slope []float64, supported bool) float64 {
	all, gain := 1.0, otherwise
	for i, o := range options {
		all, gain = all+odds[i], gain+odds[i]*o.gain
	}
	gain /= all
	for i, o := range options {
		change := reached * odds[i] / all * (o.gain - gain) / softness
		add(slope, o.own, change)
		if supported {
			add(slope, o.support, change)
		}
	}
	return gain
}

// odds is bounded so that sums of odds stay finite.
func odds(lead float64) float64 { return math.Exp(min(lead/softness, 200)) }
