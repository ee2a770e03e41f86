package content

import (
	"math/bits"
	"slices"

	"github.com/andybalholm/cascadia"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A chooser describes one candidate at a time, and has the table score it.
type chooser struct {
	*page
	table    weigh.Table
	frame    site.Frame
	features weigh.Features // of the candidate at hand; reused, since a page has thousands
	trial    *Trial         // if set, candidates are recorded and none is dropped
}

func newChooser(doc *dom.Document, o *outline.Outline, excluded cascadia.SelectorGroup, table weigh.Table) *chooser {
	return &chooser{page: survey(doc, o, excluded.Match), table: table}
}

func (c *chooser) mark(feature weigh.Feature, holds bool) { c.grade(feature, holds, weigh.Whole) }

func (c *chooser) grade(feature weigh.Feature, holds bool, degree int) {
	if holds && degree != 0 {
		c.features = append(c.features, weigh.Mark{Feature: feature, Degree: degree})
	}
}

// score scores the features at hand, and makes way for the next candidate's.
func (c *chooser) score() weigh.Score {
	score := c.table.Score(c.features)
	c.features = c.features[:0]
	return score
}

// judge drops b if its features score below zero, unless spared, which may be nil, accepts it.
func (c *chooser) judge(b *part, spared func(*part) bool) {
	if c.trial != nil && (spared == nil || !spared(b)) {
		c.trial.Parts = append(c.trial.Parts, Candidate{b.Box, slices.Clone(c.features)})
	}
	b.dropped = c.score() < 0 && c.trial == nil && (spared == nil || !spared(b))
}

// share returns the degree part/whole, which is at most weigh.Whole.
func share(part, whole int32) int {
	return int(int64(min(part, whole)) * weigh.Whole / int64(max(whole, 1)))
}

// doublings returns the degree log2(1 + n/unit), taken as linear between powers of two.
func doublings(n, unit int32) int {
	ratio := (uint64(max(n, 0)) + uint64(unit)) << 10 / uint64(unit)
	power := bits.Len64(ratio) - 1
	return (power-11)*weigh.Whole + int(ratio*weigh.Whole>>power)
}

// A Trial shows what is weighed in choosing a page's content, so that the weights can be fitted.
type Trial struct {
	*outline.Outline
	Shown []bool      // by run: it is written if no part is dropped
	Parts []Candidate // in page order; one that scores below zero is dropped, with all that it holds
}

// A Candidate is a box that may be dropped.
type Candidate struct {
	*outline.Box
	Features weigh.Features
}

// Choose returns a page's main content, or its article's body, by any table. If trial is not nil, it is filled in place of
// any part being dropped.
func Choose(doc *dom.Document, table weigh.Table, article bool, trial *Trial) markdown.Source {
	c := newChooser(doc, outline.Of(doc.Body()), nil, table)
	choose := c.mainContent
	if c.trial = trial; article {
		choose = c.articleBody
	}
	tops := choose()
	if trial != nil {
		trial.Outline = c.Outline
		for _, r := range c.Runs {
			b := &c.parts[r.Box.Index]
			trial.Shown = append(trial.Shown, !b.dropped && (!article || slices.ContainsFunc(tops, func(top *part) bool { return top.holds(b) })))
		}
	}
	return c.source(tops)
}
