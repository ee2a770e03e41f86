package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/fit"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// keptTask gathers the pages whose labelled values main content should keep.
const keptTask = "values-kept"

func isOfArticles(c pack.Case) bool {
	return strings.HasPrefix(c.Task, "article") || strings.HasPrefix(c.Task, "news")
}

// mainModel learns main content from the pages that have it labelled. The values of other pages are what those are for,
// so it also learns to keep them. An article's byline may go.
func mainModel(ctx context.Context, cases []pack.Case, hand weigh.Table) (fit.Model, error) {
	sieves, err := inParallel(ctx, cases, func(c pack.Case) ([]fit.Sieve, error) {
		switch {
		case c.Schema == "":
			return textSieve(c, schema.FormatMarkdown, hand)
		case isOfArticles(c):
			return nil, nil
		}
		return valueSieve(c, hand)
	})
	return fit.NewParts(hand, sieves), err
}

// bodyModel learns what to leave out of an article's body.
func bodyModel(ctx context.Context, cases []pack.Case, hand weigh.Table) (fit.Model, error) {
	sieves, err := inParallel(ctx, cases, func(c pack.Case) ([]fit.Sieve, error) {
		if !isOfArticles(c) {
			return nil, nil
		}
		return textSieve(c, "body", hand)
	})
	return fit.NewParts(hand, sieves), err
}

func newSieve(c pack.Case, article bool, hand weigh.Table) (*dom.Document, content.Trial, fit.Sieve, error) {
	var trial content.Trial
	doc, err := c.Document()
	if err != nil {
		return nil, trial, fit.Sieve{}, fmt.Errorf("page %s: %w", c.ID, err)
	}
	content.Choose(doc, hand, article, &trial)
	return doc, trial, fit.Sieve{Site: c.Site, Parts: trial.Parts, Words: make([]float64, len(trial.Runs)), Right: make([]float64, len(trial.Runs))}, nil
}

// textSieve finds a labelled text on its page. A word is wanted as far as the label has a series of words around it
// as often as the page does.
func textSieve(c pack.Case, field string, hand weigh.Table) ([]fit.Sieve, error) {
	if len(c.Expected[field]) == 0 {
		return nil, nil
	}
	article := field != schema.FormatMarkdown
	doc, trial, s, err := newSieve(c, article, hand)
	if err != nil {
		return nil, err
	}
	var words []string
	var runs []int // by word
	for i, r := range trial.Runs {
		for _, word := range grade.Tokens(strings.ToLower(r.Text)) {
			if trial.Shown[i] {
				words, runs = append(words, word), append(runs, i)
			}
		}
	}
	label := grade.Tokens(strings.ToLower(fmt.Sprint(c.Expected[field][0])))
	shown, wanted := countSeries(words), countSeries(label)
	for i, run := range runs {
		var right float64
		for from := max(0, i-len(series{})+1); from <= min(i, len(words)-len(series{})); from++ {
			right = max(right, min(1, wanted[series(words[from:])]/shown[series(words[from:])]))
		}
		s.Words[run], s.Right[run] = s.Words[run]+1, s.Right[run]+right
	}
	s.Wanted = float64(max(1, len(label)))
	s.Mark = func(t weigh.Table) grade.Mark {
		source := content.Choose(doc, t, article, nil)
		if article {
			return grade.For(c.Task).Mark(c, field, source.Text())
		}
		return grade.For(c.Task).Mark(c, field, source.Markdown())
	}
	return []fit.Sieve{s}, nil
}

type series [3]string

func countSeries(words []string) map[series]float64 {
	counts := map[series]float64{}
	for i := range len(words) - len(series{}) + 1 {
		counts[series(words[i:])]++
	}
	return counts
}

// valueSieve wants the texts that a page shows once, and that are in its labels. No other text counts.
func valueSieve(c pack.Case, hand weigh.Table) ([]fit.Sieve, error) {
	const leastBytes = 5
	doc, trial, s, err := newSieve(c, false, hand)
	if err != nil {
		return nil, err
	}
	labels, texts, counts := grade.Plain(fmt.Sprint(c.Expected)), make([]string, len(trial.Runs)), map[string]int{}
	for i, r := range trial.Runs {
		texts[i] = grade.Plain(r.Text)
		counts[texts[i]]++
	}
	var values []string
	for i, text := range texts {
		if trial.Shown[i] && counts[text] == 1 && len(text) >= leastBytes && strings.Contains(labels, text) {
			s.Words[i], s.Right[i], s.Wanted, values = 1, 1, s.Wanted+1, append(values, text)
		}
	}
	if values == nil {
		return nil, nil
	}
	s.Mark = func(t weigh.Table) grade.Mark {
		text, kept := grade.Plain(content.Choose(doc, t, false, nil).Text()), 0.0
		for _, value := range values {
			if strings.Contains(text, value) {
				kept++
			}
		}
		kept /= s.Wanted
		page := pack.Case{ID: c.Task + "/" + c.ID, Site: c.Site, Task: keptTask, Expected: map[string][]any{keptTask: {len(values)}}}
		return grade.Mark{Case: page, Field: keptTask, Got: len(values), Score: grade.Score{Precision: kept, Recall: kept, F1: kept}}
	}
	return []fit.Sieve{s}, nil
}
