package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema"
)

// A scoring is one run of `swarmbench score`.
type scoring struct {
	packs, tasks, sites, by []string
	manner
	folds, fold  int
	misses, json bool
}

func scoreCommand(ctx context.Context, args []string) error {
	var s scoring
	flags := pflag.NewFlagSet("swarmbench score", pflag.ExitOnError)
	flags.StringArrayVar(&s.packs, "pack", nil, "the `folder` of a pack; may be repeated, or given as arguments")
	flags.StringSliceVar(&s.tasks, "task", nil, "score only these `tasks`")
	flags.StringSliceVar(&s.sites, "site", nil, "score only these `sites`")
	flags.StringSliceVar(&s.by, "by", nil, "break each task down by these `parts`, in this order: site, field, fold")
	flags.IntVar(&s.taught, "taught", 0, "give each site's first `N` pages as examples, and score the rest")
	flags.BoolVar(&s.together, "together", false, "read each site's pages in the light of each other, as a job does")
	flags.IntVar(&s.folds, "folds", 5, "the `number` of folds into which sites fall")
	flags.IntVar(&s.fold, "fold", 0, "score only fold `N`, from 1")
	flags.BoolVar(&s.misses, "misses", false, "list the page, field, label and answer of each miss")
	flags.BoolVar(&s.json, "json", false, "print JSON")
	if err := flags.Parse(args); err != nil {
		return err
	}
	s.packs = append(s.packs, flags.Args()...)
	return s.run(ctx, os.Stdout)
}

func (s scoring) run(ctx context.Context, out io.Writer) error {
	if err := s.check(); err != nil {
		return err
	}
	cases, err := pack.ReadAll(s.packs, s.tasks)
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(c pack.Case) bool {
		return len(s.sites) > 0 && !slices.Contains(s.sites, c.Site) || s.fold > 0 && pack.Fold(c.Site, s.folds) != s.fold-1
	})
	marks, err := markCases(ctx, cases, s.manner)
	if err != nil {
		return err
	}
	if len(marks) == 0 {
		return errors.New("no page is left to score; check --site, --fold and --taught")
	}
	results := s.results(marks, append([]string{"task"}, s.by...))
	if s.json {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(results)
	}
	fmt.Fprintf(out, "%-40s pages precision  recall  figure   wrong    sure   wrong\n", "task")
	printResults(out, results, "")
	return nil
}

func (s scoring) check() error {
	switch {
	case len(s.packs) == 0:
		return errors.New("--pack is needed: the folder of a pack")
	case s.taught < 0 || s.taught > schema.MaxExamples:
		return fmt.Errorf("--taught must be from 0 to %d", schema.MaxExamples)
	case s.folds < 1 || s.fold < 0 || s.fold > s.folds:
		return errors.New("--folds must be at least 1, and --fold from 1 to that number")
	case slices.ContainsFunc(s.by, func(part string) bool { return s.keyFor(part) == nil }):
		return errors.New("--by takes site, field and fold")
	}
	return nil
}

func (s scoring) keyFor(part string) func(grade.Mark) string {
	return map[string]func(grade.Mark) string{
		"task":  func(m grade.Mark) string { return m.Case.Task },
		"site":  func(m grade.Mark) string { return m.Case.Site },
		"field": func(m grade.Mark) string { return m.Field },
		"fold":  func(m grade.Mark) string { return "fold " + strconv.Itoa(1+pack.Fold(m.Case.Site, s.folds)) },
	}[part]
}

// A result is the total of a task or of a part of it.
type result struct {
	Name string `json:"name"`
	grade.Total
	Parts  []result `json:"parts,omitempty"`
	Misses []miss   `json:"misses,omitempty"`
}

type miss struct {
	Page     string `json:"page"`
	Field    string `json:"field"`
	Expected []any  `json:"expected"`
	Got      any    `json:"got"`
}

// results totals marks by the first of the parts, and each total by the rest.
func (s scoring) results(marks []grade.Mark, parts []string) (results []result) {
	key := s.keyFor(parts[0])
	for _, group := range pack.Group(marks, key) {
		r := result{Name: key(group[0]), Total: grade.For(group[0].Case.Task).Headline(group)}
		if len(parts) > 1 {
			r.Parts = s.results(group, parts[1:])
		}
		for _, m := range group {
			if s.misses && len(parts) == 1 && m.Missed() {
				r.Misses = append(r.Misses, miss{m.Case.ID, m.Field, m.Case.Expected[m.Field], m.Got})
			}
		}
		results = append(results, r)
	}
	slices.SortFunc(results, func(a, b result) int { return strings.Compare(a.Name, b.Name) })
	return results
}

func printResults(out io.Writer, results []result, indent string) {
	for _, r := range results {
		fmt.Fprintf(out, "%-40s%6d%10.3f%8.3f%8.3f%7.1f%%%7.1f%%%7.1f%%\n", indent+r.Name, r.Pages, r.Precision, r.Recall, r.F1, 100*r.Wrong, 100*r.Sure, 100*r.SureWrong)
		printResults(out, r.Parts, indent+"  ")
		for _, m := range r.Misses {
			fmt.Fprintf(out, "%s  miss\t%s\t%s\texpected %s\tgot %s\n", indent, m.Page, m.Field, brief(m.Expected), brief(m.Got))
		}
	}
}

// brief gives the start of a value's JSON.
func brief(v any) string {
	const shown = 200
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err.Error()
	}
	runes := []rune(strings.TrimSpace(text.String()))
	if len(runes) <= shown {
		return string(runes)
	}
	return fmt.Sprintf("%s... (%d characters)", string(runes[:shown]), len(runes))
}
