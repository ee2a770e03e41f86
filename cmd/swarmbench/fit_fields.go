package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/fit"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// sharedGroups also score lists and examples, which the block of fields does not see, so it leaves them as they are.
var sharedGroups = []string{"fit"}

// fieldsModel gathers the options of each labelled field that is a plain value or a list of those.
func fieldsModel(ctx context.Context, cases []pack.Case, hand weigh.Table) (fit.Model, error) {
	decisions, err := inParallel(ctx, cases, func(c pack.Case) ([]fit.Decision, error) {
		decisions, err := pageDecisions(ctx, c, hand)
		if err != nil {
			return nil, fmt.Errorf("page %s: %w", c.ID, err)
		}
		return decisions, nil
	})
	return fit.NewChoices(hand, decisions, sharedGroups), err
}

// pageDecisions returns the decisions of a page's own labels, and those of its free ones.
func pageDecisions(ctx context.Context, c pack.Case, hand weigh.Table) ([]fit.Decision, error) {
	doc, err := c.Document()
	if err != nil {
		return nil, err
	}
	reader, err := readerFor(ctx, c, nil, false)
	if err != nil {
		return nil, err
	}
	own := question{c, reader, reader.Choices(doc)}
	questions := []question{own}
	if c.Schema == "" {
		questions = commonQuestions(c, doc)
	}
	free, err := freeDecisions(doc, questions, hand)
	return append(decisionsOf(c, own.choices), free...), err
}

func decisionsOf(c pack.Case, choices map[string]evidence.Choice) (decisions []fit.Decision) {
	metric := grade.For(c.Task)
	for _, field := range slices.Sorted(maps.Keys(c.Expected)) {
		choice, ok := choices[field]
		if !ok {
			continue
		}
		d := fit.Decision{Options: choice.Options, None: metric.Mark(c, field, nil)}
		for _, v := range choice.Values {
			d.Marks = append(d.Marks, metric.Mark(c, field, v))
		}
		decisions = append(decisions, d)
	}
	return decisions
}
