package learn

import (
	"iter"
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// A spot is one match of a place: an element, or texts, or both.
type spot struct {
	node   *html.Node
	texts  stretch
	anchor *html.Node // what the place matched
}

// everyText is the limit that lets find return all texts.
const everyText = math.MaxInt

// find returns the first texts at a place, up to limit: one for each match, or for each item of a match.
func (s scope) find(p *Place, limit int) []string {
	if p.JSON != "" {
		texts := s.findJSON(p)
		return texts[:min(len(texts), limit)]
	}
	var texts []string
	count := 0
	for at := range s.placed(p) {
		if count++; count < p.Nth {
			continue
		}
		if p.Nth < 0 {
			texts = nil
		}
		for item := range s.items(at, p.Each) {
			if text := s.textAt(item, p); text != "" {
				if texts = append(texts, text); len(texts) == limit && !p.Join && p.Nth >= 0 {
					return texts
				}
			}
		}
		if count == p.Nth || s.stopped() {
			break
		}
	}
	if p.Join && len(texts) > 1 {
		return []string{strings.Join(texts, map[bool]string{false: " ", true: "\n"}[p.Lines])}
	}
	return texts
}

// placed yields the matches of a place in its home.
func (s scope) placed(p *Place) iter.Seq[spot] {
	if p.Under == "" {
		return s.own(p.Home, s.spots(p))
	}
	return func(yield func(spot) bool) {
		for part, head := range s.parts(p.Home) {
			if p.matcher == nil && p.Label+p.Phrase+p.Column == "" {
				if !yield(part.opening(head.Parent, part.extent.texts, p)) {
					return
				}
				continue
			}
			inner := *p
			inner.Aside = p.Aside || s.aside(head)
			for at := range part.spots(&inner) {
				if !yield(at) {
					return
				}
			}
		}
	}
}

func (s scope) findJSON(p *Place) []string {
	var texts []string
	for _, b := range s.embedded() {
		if b.name == p.Script {
			for _, v := range b.json.Get(p.JSON).Array() {
				texts = append(texts, jsonText(v))
			}
		}
	}
	return texts
}

func (s scope) spots(p *Place) iter.Seq[spot] {
	return func(yield func(spot) bool) {
		offer := func(at spot) bool { return !p.Aside && s.root == nil && s.aside(at.node) || yield(at) }
		if p.matcher != nil || p.Column != "" {
			done := 0
			for _, n := range s.page.elements[s.extent.elements.from:s.extent.elements.to] {
				if n = s.elementFor(n, p); n == nil {
					continue
				}
				at := s.within(n, p)
				if p.Join && at.texts.from < done {
					continue
				}
				if done = at.texts.to; !offer(at) {
					return
				}
			}
			return
		}
		for i := s.extent.texts.from; i < s.extent.texts.to; i++ {
			if at, ok := s.spotFor(i, p); ok {
				if at.anchor = s.page.texts[i].node.Parent; !offer(at) {
					return
				}
			}
		}
	}
}

// elementFor returns the element that a place with a selector or a column picks at n, or nil.
func (s scope) elementFor(n *html.Node, p *Place) *html.Node {
	if p.matcher == nil {
		return s.cellUnder(n, p.Column)
	}
	if s.matches(p.matcher, n) {
		return n
	}
	return nil
}

// spotFor returns what a place with a phrase or a label picks at text i.
func (s scope) spotFor(i int, p *Place) (spot, bool) {
	switch t := s.page.texts[i]; {
	case p.Phrase != "" && strings.Contains(t.value+" ", p.Phrase):
		return spot{node: t.node.Parent, texts: s.extend(i, s.extent.texts.to, p.Extent)}, true
	case p.Label != "" && isSameLabel(bareLabel(t.value), p.Label):
		return s.beside(i, p)
	}
	return spot{}, false
}

// isSameLabel takes "Authors" for "Author", and the other way round.
func isSameLabel(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	return strings.EqualFold(a, b) || len(a) == len(b)+1 && len(b) > 2 && !strings.EqualFold(b, "new") && a[len(b)] == 's' && strings.EqualFold(a[:len(b)], b)
}

// within returns the texts that a place asks for, given the element that it selects.
func (s scope) within(n *html.Node, p *Place) spot {
	texts := s.extents[n].texts
	if p.Onward == afterElement {
		for texts.from = texts.to; texts.from < s.extent.texts.to && isFiller(s.page.texts[texts.from].value); {
			texts.from++
		}
		if texts.from < s.extent.texts.to && s.page.texts[texts.from].heading {
			return spot{node: n, anchor: n}
		}
	}
	if p.Onward != "" {
		texts.to = s.extents[n.Parent].texts.to
	}
	texts.to = min(texts.to, s.extent.texts.to)
	return s.opening(n, texts, p)
}

// opening narrows n's texts to the place's extent.
func (s scope) opening(n *html.Node, texts stretch, p *Place) spot {
	switch first := texts.from + p.Skip; {
	case first < texts.from || first >= texts.to:
		texts = stretch{}
	case p.Extent != "":
		texts = s.extend(first, texts.to, p.Extent)
	}
	return spot{n, texts, n}
}

// beside returns the value that belongs to the label at text index label. It fails if the next text is too far away or
// is itself a label, which is the case when the value is blank.
func (s scope) beside(label int, p *Place) (spot, bool) {
	first := label - 1
	if p.Skip >= 0 {
		first = s.nextText(label)
		for range min(p.Skip, maxSkip) {
			first = s.nextText(first)
		}
	}
	if first < s.extent.texts.from || first >= s.extent.texts.to || strings.HasSuffix(s.page.texts[first].value, ":") {
		return spot{}, false
	}
	holder, steps := s.around(stretch{min(label, first), max(label, first) + 1}, label)
	if steps > p.Reach || p.Skip == 0 && s.isTerm(first, label) {
		return spot{}, false
	}
	n := s.page.texts[first].node
	if p.Extent != "" || n.Parent == holder {
		return spot{node: n.Parent, texts: s.extend(first, min(s.extents[holder].texts.to, s.extent.texts.to), p.Extent)}, true
	}
	for n.Parent != holder {
		n = n.Parent
	}
	return spot{node: n, texts: s.extents[n].texts}, true
}

// nextText returns the index of the first text after i that is more than a separator.
func (s scope) nextText(i int) int {
	for i++; i < s.extent.texts.to && isFiller(s.page.texts[i].value); {
		i++
	}
	return i
}

// isTerm reports whether text i is another label, because it has the same markup as the label at index like.
func (s scope) isTerm(i, like int) bool {
	a, b := s.page.texts[i].node.Parent, s.page.texts[like].node.Parent
	return a != b && a.DataAtom == b.DataAtom && (a.DataAtom == atom.Dt || a.DataAtom == atom.Th || isHeading(a))
}

// items divides a spot among the elements of a tag.
func (s scope) items(at spot, tag string) iter.Seq[spot] {
	return func(yield func(spot) bool) {
		if tag == "" {
			yield(at)
			return
		}
		for i := at.texts.from; i < at.texts.to; i++ {
			n := s.page.texts[i].node.Parent
			for n != nil && n.Data != tag {
				n = n.Parent
			}
			if n != nil && s.extents[n].texts.from >= at.texts.from {
				if !yield(spot{node: n, texts: s.extents[n].texts}) {
					return
				}
				i = s.extents[n].texts.to - 1
			}
		}
	}
}

func (s scope) textAt(at spot, p *Place) string {
	if p.Attribute == "" {
		return s.join(at.texts, p.Lines)
	}
	n := at.node
	if !dom.HasAttr(n, p.Attribute) && p.matcher == nil {
		n = dom.FindFunc(n, func(n *html.Node) bool { return dom.HasAttr(n, p.Attribute) })
	}
	return dom.Collapse(dom.Attr(n, p.Attribute))
}
