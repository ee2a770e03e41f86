package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/fit"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A block is a part of the table that is fitted, and kept or not, as a whole.
type block struct {
	name  string
	model func(ctx context.Context, cases []pack.Case, hand weigh.Table) (fit.Model, error)
}

var blocks = []block{
	{"main", mainModel},
	{"body", bodyModel},
	{"fields", fieldsModel},
}

// A fitting is one run of `swarmbench fit`.
type fitting struct {
	packs, tasks, blocks []string
	table                string
	folds                int
	write                bool
}

func fitCommand(ctx context.Context, args []string) error {
	var f fitting
	flags := pflag.NewFlagSet("swarmbench fit PACK...", pflag.ExitOnError)
	flags.StringSliceVar(&f.tasks, "task", nil, "learn only from these `tasks`")
	flags.StringSliceVar(&f.blocks, "block", nil, "fit only these `blocks` of the table")
	flags.StringVar(&f.table, "table", "schema/weigh/weights.txt", "the `file` of weights")
	flags.IntVar(&f.folds, "folds", 5, "the `number` of folds into which sites fall")
	flags.BoolVar(&f.write, "write", false, "write the weights to the table")
	if err := flags.Parse(args); err != nil {
		return err
	}
	f.packs = flags.Args()
	return f.run(ctx, os.Stdout)
}

func (f fitting) run(ctx context.Context, out io.Writer) error {
	if len(f.packs) == 0 || f.folds < 2 {
		return errors.New("name at least one pack, and at least 2 --folds")
	}
	for _, name := range f.blocks {
		if !slices.ContainsFunc(blocks, func(b block) bool { return b.name == name }) {
			return fmt.Errorf("--block: there is no block %q", name)
		}
	}
	file, err := os.ReadFile(f.table)
	if err != nil {
		return fmt.Errorf("--table: %w", err)
	}
	hand, _, err := weigh.Parse(string(file))
	if err != nil {
		return err
	}
	cases, err := pack.ReadAll(f.packs, f.tasks)
	if err != nil {
		return err
	}
	weights := weigh.Table{}
	for _, b := range blocks {
		if len(f.blocks) > 0 && !slices.Contains(f.blocks, b.name) {
			continue
		}
		model, err := b.model(ctx, cases, hand)
		if err != nil {
			return err
		}
		maps.Copy(weights, f.best(out, b.name, model, hand))
	}
	if !f.write {
		fmt.Fprintln(out, "Nothing was written; --write does that.")
		return nil
	}
	return os.WriteFile(f.table, []byte(fit.Rewrite(string(file), weights)), 0o644)
}

// best returns a block's weights as fitted to all sites if fitting wins on held-out sites, and otherwise its hand weights.
func (f fitting) best(out io.Writer, name string, model fit.Model, hand weigh.Table) weigh.Table {
	comparisons := fit.CrossValidate(model, hand, f.folds)
	if len(comparisons) == 0 {
		fmt.Fprintf(out, "%s: no page has labels for it, so it stays as it is.\n\n", name)
		return nil
	}
	fmt.Fprintf(out, "%-32s pages    hand   wrong  held out   wrong\n", name)
	var byHand, byFit, tasks float64
	for _, c := range comparisons {
		fmt.Fprintf(out, "  %-30s%6d%8.3f%7.1f%%%10.3f%7.1f%%\n", c.Task, c.Hand.Pages, c.Hand.F1, 100*c.Hand.Wrong, c.Fitted.F1, 100*c.Fitted.Wrong)
		if !strings.HasSuffix(c.Task, freeSuffix) {
			byHand, byFit, tasks = byHand+c.Hand.F1, byFit+c.Fitted.F1, tasks+1
		}
	}
	weights, kept := model.Train(fit.All), "fitted"
	if byFit <= byHand {
		kept = "hand"
		for feature := range weights {
			weights[feature] = hand[feature]
		}
	}
	fmt.Fprintf(out, "The labelled tasks' mean is %.4f by hand and %.4f held out, so the %s weights are kept.\n\n", byHand/max(1, tasks), byFit/max(1, tasks), kept)
	return weights
}
