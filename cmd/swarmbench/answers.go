package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
)

// inParallel joins the results of work on each input, in the inputs' order.
func inParallel[In, Out any](ctx context.Context, inputs []In, work func(In) ([]Out, error)) ([]Out, error) {
	results := make([][]Out, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, input := range inputs {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				results[i], err = work(input)
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(results...), err
}

// A manner is how a site's pages are read.
type manner struct {
	// taught is how many of the first pages are examples, and get no marks.
	taught int
	// together reads each page in the light of the others.
	together bool
	// nulls has the examples say so where a page has no value, as a corrected page does.
	nulls bool
}

func bySite(cases []pack.Case) [][]pack.Case {
	return pack.Group(cases, func(c pack.Case) string { return fmt.Sprint([]string{c.Dir, c.Task, c.Site, c.Schema}) })
}

// markCases reads and grades pages.
func markCases(ctx context.Context, cases []pack.Case, m manner) ([]grade.Mark, error) {
	return inParallel(ctx, bySite(cases), func(pages []pack.Case) (marks []grade.Mark, err error) {
		if len(pages) <= m.taught {
			return nil, nil
		}
		reader, err := readerFor(ctx, pages[0], pages[:m.taught], m.nulls)
		if err != nil {
			return nil, fmt.Errorf("site %s: %w", pages[0].Site, err)
		}
		outputs, err := readSite(ctx, reader, pages, m.together)
		if err != nil {
			return nil, fmt.Errorf("site %s: %w", pages[0].Site, err)
		}
		return marksOf(pages[m.taught:], outputs[m.taught:])
	})
}

// A reading is a page's output, and the number of its template, or zero.
type reading struct {
	schema.Output
	template int
}

// readSite reads pages alone, or in the light of the others as a job does.
func readSite(ctx context.Context, reader *schema.Reader, cases []pack.Case, together bool) (outputs []reading, err error) {
	docs := make([]*dom.Document, len(cases))
	for i, c := range cases {
		if docs[i], err = c.Document(); err != nil {
			return nil, fmt.Errorf("page %s: %w", c.ID, err)
		}
	}
	readers := slices.Repeat([]*schema.Reader{reader}, len(docs))
	outputs = make([]reading, len(docs))
	if together {
		if err := findTemplates(ctx, docs, readers, outputs); err != nil {
			return nil, err
		}
	}
	for i, doc := range docs {
		if outputs[i].Output, err = readers[i].Read(doc, 0); err != nil {
			return nil, fmt.Errorf("page %s: %w", cases[i].ID, err)
		}
	}
	return outputs, nil
}

// findTemplates groups a few pages as a job does that can look ahead to all of them, and gives each its reader and template.
func findTemplates(ctx context.Context, docs []*dom.Document, readers []*schema.Reader, readings []reading) error {
	plain := readers[0]
	for i, first := range docs {
		if readers[i] != plain {
			continue
		}
		layout, number, mates, samples := site.LayoutOf(first), i+1, []int{}, []*dom.Document{}
		for j, doc := range docs {
			if readers[j] == plain && layout.Resembles(site.LayoutOf(doc)) {
				mates, samples = append(mates, j), append(samples, doc)
			}
		}
		if len(mates) < site.MinSamples {
			layout, number, mates, samples = nil, 0, []int{i}, docs
		}
		template, err := plain.Study(ctx, samples[:min(len(samples), site.MaxSamples)], layout)
		if err != nil {
			return err
		}
		for _, j := range mates {
			readers[j], readings[j].template = plain.Knowing(template), number
		}
	}
	return nil
}

// marksOf grades each page's values. Markdown is the field "markdown".
func marksOf(cases []pack.Case, outputs []reading) (marks []grade.Mark, err error) {
	for i, c := range cases {
		out := outputs[i]
		data, isObject := out.Data.(map[string]any)
		if out.Envelope == nil {
			data, out.Envelope = map[string]any{schema.FormatMarkdown: out.Text}, new(schema.Envelope)
		} else if !isObject {
			return nil, fmt.Errorf("schema %s must describe an object", c.Schema)
		}
		for _, field := range slices.Sorted(maps.Keys(c.Expected)) {
			mark, pointer := grade.For(c.Task).Mark(c, field, data[field]), shape.Pointer("", field)
			mark.Confidence, mark.Signs = out.Envelope.Sources[pointer].Confidence, out.Notes[pointer].Signs
			marks = append(marks, mark)
		}
	}
	return marks, nil
}

func readerFor(ctx context.Context, c pack.Case, taught []pack.Case, nulls bool) (*schema.Reader, error) {
	options, err := c.Options()
	if err != nil {
		return nil, err
	}
	reader, err := schema.Compile(options)
	if err != nil || len(taught) == 0 {
		return reader, err
	}
	examples := make([]schema.Example, len(taught))
	for i, c := range taught {
		data := map[string]any{}
		for field, values := range c.Expected {
			if len(values) > 0 {
				data[field] = values[0]
			} else if nulls {
				data[field] = nil
			}
		}
		if examples[i].Data, err = json.Marshal(data); err != nil {
			return nil, err
		}
		examples[i].Data = reader.FitExample(examples[i].Data) // a public set may give a number as text
		if examples[i].Doc, err = c.Document(); err != nil {
			return nil, err
		}
	}
	lesson, err := reader.LearnContext(ctx, examples)
	if err != nil {
		return nil, err
	}
	return reader.Taught(lesson.Rules)
}
