package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A fixity is what the template makes of a run.
type fixity uint8

const (
	varying fixity = iota
	fixed
	idle // fixed, and among site.Frame.Idle
)

func (p *Page) findFixities() []fixity {
	runs, frame := p.Outline().Runs, p.known.Frame
	fixities := make([]fixity, len(runs))
	for i := 0; i < len(runs) && len(frame.Texts) > 0; i++ {
		if text := site.TextOf(runs[i]); frame.Idle.Has(text) {
			fixities[i] = idle
		} else if frame.Texts.Has(text) {
			fixities[i] = fixed
		}
	}
	return fixities
}

// isFixed reports whether there are runs from one index up to another, and the template fixes them all.
func (p *Page) isFixed(from, to int) bool {
	return from < to && !slices.Contains(p.fixities()[from:to], varying)
}

// isIdle reports whether a run need not be read as a label, since it names nothing that is wanted and nothing varies after it.
func (p *Page) isIdle(i int) bool {
	fixities := p.fixities()
	return fixities[i] == idle && (i+1 == len(fixities) || fixities[i+1] != varying)
}

// IdleTexts returns the fixed texts of some pages that have no label with a known or a wanted name. There are none if a
// field takes all labels, or lies in an object that a label heads.
func IdleTexts(pages []*Page, root *shape.Field) site.Set {
	if slices.ContainsFunc(root.Fields, func(f *shape.Field) bool { return f.Type == shape.Object }) || len(root.Fields) == 0 {
		return nil
	}
	naming := map[site.Hash]bool{}
	for _, p := range pages {
		for _, l := range p.labels() {
			names := func(f *shape.Field) bool {
				return slices.ContainsFunc([]*vocab.Term{f.PageTerm, f.Fallback}, func(term *vocab.Term) bool {
					return term != nil && (&search{Page: p, field: f, term: term}).labelFit(l) != vocab.NoFit
				})
			}
			if p.isFixed(l.from, l.from+1) && (l.to > l.from+1 || vocab.Known(l.key) || slices.ContainsFunc(p.wanted, names)) {
				naming[site.TextOf(p.Outline().Runs[l.from])] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(pages[0].known.Frame.Texts), func(text site.Hash) bool { return naming[text] })
}

// appendFixedOpenings adds the words with which the template opens a short text that varies: "Finish matte".
func (p *Page) appendFixedOpenings(labels []label, i int) []label {
	r := p.Outline().Runs[i]
	if !r.NewLine || p.isFixed(i, i+1) {
		return labels
	}
	for _, end := range p.known.Frame.OpeningEnds(r) {
		if rest := r.Text[end+1:]; !isSentence(r.Text) {
			labels = append(labels, label{from: i, to: i + 1, rest: rest, form: colon, inText: strings.Count(rest, " ") >= maxNameWords}.named(r.Text[:end]))
		}
	}
	return labels
}

// pastControl returns the varying run that follows a label and a fixed control such as "(more)", or 0.
func (p *Page) pastControl(l label) int {
	runs, text, next := p.Outline().Runs, l.rest, l.to
	if text == "" && next < len(runs) {
		text, next = runs[next].Text, next+1
	}
	if text == "" || text[0] != '(' && text[0] != '[' || next == len(runs) || !p.isFixed(next-1, next) || p.isFixed(next, next+1) || !vocab.Words("action")[vocab.Key(text)] ||
		runs[next].NewLine && runs[next].Box.Within(2, atom.Td, atom.Dd) == nil || p.isLabel(next) {
		return 0
	}
	return next
}
