// Package fit learns weights from labelled pages, and tests them on sites that they were not learnt from.
package fit

import (
	"maps"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Model is labelled pages as one block of the table sees them.
type Model interface {
	// Train returns the block's weights as learnt from some sites. The same sites give the same weights.
	Train(sites func(site string) bool) weigh.Table
	// Mark grades the answers that a whole table gives on some sites.
	Mark(t weigh.Table, sites func(site string) bool) []grade.Mark
}

// All accepts every site.
func All(string) bool { return true }

// A Comparison is how one task fares with the hand weights, and with weights fitted to other sites.
type Comparison struct {
	Task         string
	Hand, Fitted grade.Total
}

// CrossValidate answers the sites of each fold with weights that were learnt from the other folds.
func CrossValidate(m Model, hand weigh.Table, folds int) []Comparison {
	var heldOut []grade.Mark
	for fold := range folds {
		table := maps.Clone(hand)
		maps.Copy(table, m.Train(func(site string) bool { return pack.Fold(site, folds) != fold }))
		heldOut = append(heldOut, m.Mark(table, func(site string) bool { return pack.Fold(site, folds) == fold })...)
	}
	var comparisons []Comparison
	fitted := totals(heldOut)
	for task, total := range totals(m.Mark(hand, All)) {
		comparisons = append(comparisons, Comparison{task, total, fitted[task]})
	}
	slices.SortFunc(comparisons, func(a, b Comparison) int { return strings.Compare(a.Task, b.Task) })
	return comparisons
}

func totals(marks []grade.Mark) map[string]grade.Total {
	byTask := map[string]grade.Total{}
	for _, task := range pack.Group(marks, func(m grade.Mark) string { return m.Case.Task }) {
		byTask[task[0].Case.Task] = grade.For(task[0].Case.Task).Headline(task)
	}
	return byTask
}
