package fit

import (
	"math"
	"slices"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// partSoftness is the score at which training takes a part to be e times as likely kept as dropped.
	partSoftness = 60.0
	partPull     = 4e-6
)

// A Sieve is a page whose parts are kept or dropped, with what each run of its text is worth.
type Sieve struct {
	Site  string
	Parts []content.Candidate
	// Words and Right count, for each run, the words that it adds and those of them that are wanted.
	Words, Right []float64
	// Wanted counts the words of the label.
	Wanted float64
	// Mark grades what a table leaves of the page.
	Mark func(weigh.Table) grade.Mark
}

// Parts is the Model of the choice of content. It is trained on each page's expected F1 of words.
type Parts struct {
	hand   weigh.Table
	sieves []Sieve
	trees  [][]branch // by sieve; the first branch is the text that is always kept
	index
}

// A branch is a part with the text that it holds outside the parts below it.
type branch struct {
	terms        []term
	up           int
	words, right float64
}

// NewParts prepares pages for training.
func NewParts(hand weigh.Table, sieves []Sieve) *Parts {
	p := &Parts{hand: hand, sieves: sieves}
	for _, s := range sieves {
		tree, owners := make([]branch, 1, 1+len(s.Parts)), make([]int, len(s.Words))
		for _, part := range s.Parts {
			if part.Empty() {
				continue
			}
			tree = append(tree, branch{terms: p.terms(part.Features), up: owners[part.From]})
			for run := part.From; run < part.To; run++ {
				owners[run] = len(tree) - 1
			}
		}
		for run, owner := range owners {
			tree[owner].words += s.Words[run]
			tree[owner].right += s.Right[run]
		}
		p.trees = append(p.trees, tree)
	}
	return p
}

// Mark implements Model.
func (p *Parts) Mark(t weigh.Table, sites func(string) bool) (marks []grade.Mark) {
	for _, s := range p.sieves {
		if sites(s.Site) {
			marks = append(marks, s.Mark(t))
		}
	}
	return marks
}

// Train implements Model.
func (p *Parts) Train(sites func(string) bool) weigh.Table {
	return Ascend(p.hand, p.features, partPull, func(w, slope []float64) {
		for i, s := range p.sieves {
			if sites(s.Site) {
				addF1Slope(p.trees[i], s.Wanted, w, slope)
			}
		}
	})
}

// addF1Slope adds the derivative of a page's F1, if each part is kept with a chance that grows with its score.
func addF1Slope(tree []branch, wanted float64, w, slope []float64) {
	kept, reached, gains := make([]float64, len(tree)), make([]float64, len(tree)), make([]float64, len(tree))
	reached[0] = 1
	all, right := wanted+tree[0].words, tree[0].right
	for i := 1; i < len(tree); i++ {
		kept[i] = 1 / (1 + math.Exp(-sum(tree[i].terms, w)/partSoftness))
		reached[i] = reached[tree[i].up] * kept[i]
		all, right = all+reached[i]*tree[i].words, right+reached[i]*tree[i].right
	}
	for i, b := range slices.Backward(tree[1:]) {
		gains[i+1] += 2 * reached[i+1] * (b.right - b.words*right/all) / all
		gains[b.up] += gains[i+1]
		add(slope, b.terms, gains[i+1]*(1-kept[i+1])/partSoftness)
	}
}
