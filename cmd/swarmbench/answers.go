package main

import (
	"bytes"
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

// markCases reads and grades pages. The first `taught` pages of each site are its examples, and get no marks.
func markCases(ctx context.Context, cases []pack.Case, taught int) ([]grade.Mark, error) {
	sites := pack.Group(cases, func(c pack.Case) string { return fmt.Sprint([]string{c.Dir, c.Task, c.Site, c.Schema}) })
	return inParallel(ctx, sites, func(site []pack.Case) (marks []grade.Mark, err error) {
		if len(site) <= taught {
			return nil, nil
		}
		reader, err := readerFor(ctx, site[0], site[:taught])
		if err != nil {
			return nil, fmt.Errorf("site %s: %w", site[0].Site, err)
		}
		for _, c := range site[taught:] {
			data, err := answer(reader, c)
			if err != nil {
				return nil, fmt.Errorf("page %s: %w", c.ID, err)
			}
			for _, field := range slices.Sorted(maps.Keys(c.Expected)) {
				marks = append(marks, grade.For(c.Task).Mark(c, field, data[field]))
			}
		}
		return marks, nil
	})
}

func readerFor(ctx context.Context, c pack.Case, taught []pack.Case) (*schema.Reader, error) {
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
			}
		}
		if examples[i].Data, err = json.Marshal(data); err != nil {
			return nil, err
		}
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

// answer returns a page's values by field. Markdown is the field "markdown".
func answer(reader *schema.Reader, c pack.Case) (data map[string]any, err error) {
	doc, err := c.Document()
	if err != nil {
		return nil, err
	}
	out, err := reader.Read(doc, 0)
	if err != nil || out.Envelope == nil {
		return map[string]any{schema.FormatMarkdown: out.Text}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(out.Envelope.Data))
	decoder.UseNumber()
	if err := decoder.Decode(&data); err != nil {
		return nil, fmt.Errorf("schema %s must describe an object: %w", c.Schema, err)
	}
	return data, nil
}
