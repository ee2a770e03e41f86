package evidence

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Pairs fills an object that names no properties, such as a map of
// specifications, with the labels and values under the heading that names it.
// Without such a heading, a map of specifications takes all of the subject's.
func (p *Page) Pairs(f *shape.Field) (Answer, bool) {
	item := f.Item
	if item == nil {
		item = &shape.Field{}
	}
	s := &search{Page: p, field: f, term: f.PageTerm}
	for _, l := range p.labels() {
		if !s.isSpent() && l.rest == "" && s.term.Match(l.key) >= vocab.Near && !s.standsAside(l.from) {
			s.effort += len(p.labels())
			if answer, ok := p.pairsIn(l.to, s.sectionEnd(l), item); ok {
				return answer, true
			}
		}
	}
	if s.term.Concept.ID != "specifications" {
		return Answer{}, false
	}
	return p.pairsIn(0, len(p.Outline().Runs), item)
}

func (p *Page) pairsIn(from, to int, item *shape.Field) (Answer, bool) {
	o := p.Outline()
	pairs := map[string]any{}
	var source Source
	term := vocab.NewTerm("")
	for _, l := range p.labels() {
		b := o.Runs[l.from].Box
		if l.from < from || l.from >= to || l.closed || !isPairLabel(o, l) {
			continue
		}
		name, _, _ := strings.Cut(o.Runs[l.from].Text, ":")
		s := &search{Page: p, field: item, term: term}
		s.offerLabelled(l, candidate{})
		if len(s.options) > 0 && !isAside(s.options[0].features) && pairs[name] == nil && vocab.Key(name) == l.key {
			if pairs[name] = s.options[0].value; source.At == "" {
				source = Source{Kind: "label", At: dom.Path(b.Node)}
			}
		}
	}
	return Answer{Value: pairs, Source: source, Signs: weigh.Of("sure.pairs")}, len(pairs) > 0
}

// isPairLabel reports whether l is a label by its markup alone.
func isPairLabel(o *outline.Outline, l label) bool {
	if l.form != bare {
		return l.form == colon && o.Runs[l.from].NewLine
	}
	cell := o.Runs[l.from].Box.Within(2, atom.Th, atom.Td, atom.Dt)
	return cell != nil && (cell.Tag() == atom.Dt || cell.From == cell.Parent.From && cell.Next != nil && cell.Next.Next == nil)
}
