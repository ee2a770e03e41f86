package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/review"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// A siteReview is how a site's review fared against its labels.
type siteReview struct {
	fields []reviewedField
	// corrected are the marks of the pages that were not to be checked, once those that were have been given as examples.
	corrected []grade.Mark
}

type reviewedField struct {
	// wrong says that it is wrong or missing on most pages, and right that it is so on at most a tenth.
	wrong, right bool
	codes        []string
}

func reviewCommand(ctx context.Context, packs []string) error {
	return reviewPacks(ctx, packs, os.Stdout)
}

func reviewPacks(ctx context.Context, packs []string, out io.Writer) error {
	if len(packs) == 0 {
		return errors.New("name at least one pack")
	}
	cases, err := pack.ReadAll(packs, nil)
	if err != nil {
		return err
	}
	sites := slices.DeleteFunc(bySite(cases), func(pages []pack.Case) bool { return len(pages) < minPagesTogether || pages[0].Schema == "" })
	reviews, err := inParallel(ctx, sites, func(pages []pack.Case) ([]siteReview, error) {
		r, err := reviewSite(ctx, pages)
		return []siteReview{r}, err
	})
	if err != nil {
		return err
	}
	var all siteReview
	for _, r := range reviews {
		all.fields, all.corrected = append(all.fields, r.fields...), append(all.corrected, r.corrected...)
	}
	printWarned(out, "wrong on most pages", slices.DeleteFunc(slices.Clone(all.fields), func(f reviewedField) bool { return !f.wrong }))
	printWarned(out, "right", slices.DeleteFunc(all.fields, func(f reviewedField) bool { return !f.right }))
	for _, task := range pack.Group(all.corrected, func(m grade.Mark) string { return m.Case.Task }) {
		fmt.Fprintf(out, "%s, once the pages to check are corrected: %.3f\n", task[0].Case.Task, grade.For(task[0].Case.Task).Headline(task).F1)
	}
	return nil
}

func reviewSite(ctx context.Context, pages []pack.Case) (r siteReview, err error) {
	reader, err := readerFor(ctx, pages[0], nil, false)
	if err != nil {
		return r, err
	}
	read, err := readSite(ctx, reader, pages, true)
	if err != nil {
		return r, err
	}
	var tally review.Tally
	for i, page := range read {
		tally.Add(review.PageOf(reader.Shape(), pages[i].ID, page.template, page.Output))
	}
	report := tally.Report(tally.Warnings(true), review.NewRecount(reader.Shape()))
	marks, err := marksOf(pages, read)
	if err != nil {
		return r, err
	}
	for _, field := range pack.Group(marks, func(m grade.Mark) string { return m.Field }) {
		r.fields = append(r.fields, reviewField(field, report.Warnings))
	}
	isChecked := func(c pack.Case) bool {
		return slices.ContainsFunc(report.Check, func(page review.Check) bool { return page.URL == c.ID })
	}
	checked := slices.DeleteFunc(slices.Clone(pages), func(c pack.Case) bool { return !isChecked(c) })
	r.corrected, err = markCases(ctx, append(checked, slices.DeleteFunc(slices.Clone(pages), isChecked)...), manner{taught: len(checked), together: true, nulls: true})
	return r, err
}

func reviewField(marks []grade.Mark, warnings []review.Warning) (f reviewedField) {
	bad, pointer := 0, shape.Pointer("", marks[0].Field)
	for _, m := range marks {
		if m.Wrong() || m.Labelled() && !m.Answered() {
			bad++
		}
	}
	for _, w := range warnings {
		if (w.Field == pointer || strings.HasPrefix(w.Field, pointer+"/")) && !slices.Contains(f.codes, w.Code) {
			f.codes = append(f.codes, w.Code)
		}
	}
	f.wrong, f.right = 2*bad > len(marks), 10*bad <= len(marks)
	return f
}

func printWarned(out io.Writer, name string, fields []reviewedField) {
	warned, byCode := 0, map[string]int{}
	for _, f := range fields {
		warned += min(1, len(f.codes))
		for _, code := range f.codes {
			byCode[code]++
		}
	}
	fmt.Fprintf(out, "%d of %d fields that are %s have a warning: %v\n", warned, len(fields), name, byCode)
}
