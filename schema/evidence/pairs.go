package evidence

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// Pairs fills an object that names no properties, such as a map of
// specifications, with the labels and values under the heading that names it.
// Without such a heading, a map of specifications takes all of the subject's.
func (p *Page) Pairs(f *shape.Field) (Answer, bool) {
	item := f.Item
	if item == nil {
		item = &shape.Field{}
	}
	s := &search{Page: p, field: f, term: f.PageTerm, room: maxOptions}
	for _, l := range p.labels() {
		if !s.isSpent() && l.rest == "" && s.term.Match(l.key).Share() >= vocab.Near.Share() && s.weight(l.from) >= convincing {
			s.effort += len(p.labels())
			if answer, ok := p.pairsIn(l.to, s.sectionEnd(l), item); ok {
				return answer, true
			}
		}
	}
	if s.term.Concept.ID != "specifications" {
		return Answer{}, false
	}
	return p.pairsIn(0, len(p.outline().runs), item)
}

func (p *Page) pairsIn(from, to int, item *shape.Field) (Answer, bool) {
	o := p.outline()
	pairs := map[string]any{}
	var source Source
	term := vocab.NewTerm("")
	for _, l := range p.labels() {
		b := o.runs[l.from].box
		if l.from < from || l.from >= to || l.closed || !isPairLabel(o, l) {
			continue
		}
		name, _, _ := strings.Cut(o.runs[l.from].text, ":")
		s := &search{Page: p, field: item, term: term, room: 1}
		s.offerLabelled(l, 1)
		if len(s.options) > 0 && s.options[0].score >= convincing && pairs[name] == nil && vocab.Key(name) == l.key {
			if pairs[name] = s.options[0].value; source.At == "" {
				source = Source{"label", dom.Path(b.node)}
			}
		}
	}
	return Answer{pairs, source}, len(pairs) > 0
}

// isPairLabel reports whether l is a label by its markup alone.
func isPairLabel(o *outline, l label) bool {
	if l.form != bare {
		return l.form == colon && o.runs[l.from].newLine
	}
	cell := o.runs[l.from].box.within(2, atom.Th, atom.Td, atom.Dt)
	return cell != nil && (cell.tag() == atom.Dt || cell.from == cell.parent.from && cell.next != nil && cell.next.next == nil)
}
