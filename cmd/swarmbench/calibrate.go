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
	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const oddsHeader = `# Written by swarmbench calibrate. The sum of a value's signs is the logarithm of the odds that it is right, in thousandths.
# A sign is a feature of weights.txt, the source's kind, the field's kind, or one of the group sure, which the code explains.
`

// minPagesTogether leaves out the sites of which a pack has a few unrelated pages.
const minPagesTogether = 8

// A calibration is one run of `swarmbench calibrate`.
type calibration struct {
	unseen, studied []string
	table           string
	folds           int
	write           bool
}

func calibrateCommand(ctx context.Context, args []string) error {
	var c calibration
	flags := pflag.NewFlagSet("swarmbench calibrate PACK...", pflag.ExitOnError)
	flags.StringSliceVar(&c.studied, "studied", nil, "further `packs`, whose misses have been read")
	flags.StringVar(&c.table, "table", "schema/weigh/confidence.txt", "the `file` to write")
	flags.IntVar(&c.folds, "folds", 5, "the `number` of folds into which sites fall")
	flags.BoolVar(&c.write, "write", false, "write the table")
	if err := flags.Parse(args); err != nil {
		return err
	}
	c.unseen = flags.Args()
	return c.run(ctx, os.Stdout)
}

func (c calibration) run(ctx context.Context, out io.Writer) error {
	if len(c.unseen) == 0 || c.folds < 2 {
		return errors.New("name at least one pack whose misses nobody has read, and at least 2 --folds")
	}
	cases, err := pack.ReadAll(slices.Concat(c.unseen, c.studied), nil)
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(c pack.Case) bool { return c.Schema == "" })
	manners := []manner{{}, {together: true}, {together: true, taught: 2}}
	byManner := make([][]grade.Mark, len(manners))
	for i, m := range manners {
		if byManner[i], err = c.answers(ctx, cases, m); err != nil {
			return err
		}
	}
	all := slices.Concat(byManner...)
	heldOut := make([]weigh.Table, c.folds)
	for fold := range heldOut {
		heldOut[fold] = fit.Odds(slices.DeleteFunc(slices.Clone(all), func(m grade.Mark) bool { return pack.Fold(m.Case.Site, c.folds) == fold }))
	}
	for i, name := range []string{"alone", "together", "taught"} {
		marks := slices.DeleteFunc(byManner[i], func(m grade.Mark) bool { return m.Signs.Has(fit.Studied) })
		for j, m := range marks {
			marks[j].Confidence = float64(heldOut[pack.Fold(m.Case.Site, c.folds)].Confidence(m.Signs)) / 100
		}
		printCalibration(out, name, marks)
	}
	if !c.write {
		fmt.Fprintln(out, "Nothing was written; --write does that.")
		return nil
	}
	var file strings.Builder
	table := fit.Odds(all)
	for _, feature := range slices.Sorted(maps.Keys(table)) {
		fmt.Fprintf(&file, "%-28s%6d\n", feature, table[feature])
	}
	return os.WriteFile(c.table, []byte(oddsHeader+file.String()), 0o644)
}

// answers returns the marks of the fields that got a value. Only sites with several pages are read together.
func (c calibration) answers(ctx context.Context, cases []pack.Case, m manner) ([]grade.Mark, error) {
	if m.together {
		cases = slices.Concat(slices.DeleteFunc(bySite(cases), func(site []pack.Case) bool {
			return len(site) < minPagesTogether
		})...)
	}
	marks, err := markCases(ctx, cases, m)
	marks = slices.DeleteFunc(marks, func(m grade.Mark) bool { return !m.Answered() || m.Signs == nil })
	for i, mark := range marks {
		marks[i].Signs = mark.Signs.If(slices.Contains(c.studied, mark.Case.Dir), fit.Studied)
	}
	return marks, err
}

// printCalibration shows, for bands of confidence, how many answers are right.
func printCalibration(out io.Writer, name string, marks []grade.Mark) {
	total := grade.For("").Total(marks)
	fmt.Fprintf(out, "%s: %.1f%% of the right values are sure, and %.1f%% of the sure ones are wrong\n  confidence  values  claimed   right\n", name, 100*total.Sure, 100*total.SureWrong)
	bands := []float64{0, 0.5, 0.7, 0.8, 0.9, 0.95, 1}
	for i, from := range bands[:len(bands)-1] {
		var count, claimed, right float64
		for _, m := range marks {
			if from <= m.Confidence && m.Confidence < bands[i+1] {
				if count, claimed = count+1, claimed+m.Confidence; !m.Wrong() {
					right++
				}
			}
		}
		fmt.Fprintf(out, "  from %.2f%9.0f%9.2f%8.2f\n", from, count, claimed/max(1, count), right/max(1, count))
	}
}
