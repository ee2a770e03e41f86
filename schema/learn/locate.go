package learn

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// A spot is one match of a place: an element, or texts, or both.
type spot struct {
	node  *html.Node
	texts stretch
}

// find returns the texts at a place: one for each match, or for each item of a match.
func (s scope) find(p *Place) []string {
	if p.JSON != "" {
		return s.findJSON(p)
	}
	spots := s.spots(p)
	if !p.Aside && s.root == nil {
		spots = slices.DeleteFunc(spots, func(at spot) bool { return s.aside(at.node) })
	}
	if p.Nth > 0 {
		spots = spots[min(p.Nth-1, len(spots)):min(p.Nth, len(spots))]
	}
	var texts []string
	for _, at := range spots {
		for _, item := range s.items(at, p.Each) {
			if text := s.textAt(item, p); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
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

func (s scope) spots(p *Place) []spot {
	var spots []spot
	switch {
	case p.matcher != nil:
		for _, n := range s.page.elements[s.extent.elements.from:s.extent.elements.to] {
			if p.matcher.Match(n) {
				spots = append(spots, s.within(n, p))
			}
		}
	case p.Column != "":
		for _, n := range s.page.elements[s.extent.elements.from:s.extent.elements.to] {
			if cell := s.cellUnder(n, p.Column); cell != nil {
				spots = append(spots, s.within(cell, p))
			}
		}
	default:
		for i := s.extent.texts.from; i < s.extent.texts.to; i++ {
			t := s.page.texts[i]
			if p.Phrase != "" && strings.Contains(t.value+" ", p.Phrase) {
				spots = append(spots, spot{t.node.Parent, s.extend(i, s.extent.texts.to, p.Extent)})
			} else if p.Label != "" && strings.EqualFold(bareLabel(t.value), p.Label) {
				if at, ok := s.beside(i, p); ok {
					spots = append(spots, at)
				}
			}
		}
	}
	return spots
}

// within narrows an element to the part of its text that the place asks for.
func (s scope) within(n *html.Node, p *Place) spot {
	texts := s.extents[n].texts
	if p.Extent == "" {
		return spot{n, texts}
	}
	if first := texts.from + p.Skip; first >= texts.from && first < texts.to {
		return spot{n, s.extend(first, texts.to, p.Extent)}
	}
	return spot{node: n}
}

// cellUnder returns the cell of a row that stands under the given header.
func (s scope) cellUnder(row *html.Node, name string) *html.Node {
	if row.DataAtom != atom.Tr || row.Namespace != "" {
		return nil
	}
	h := s.headerOf(row)
	column := slices.IndexFunc(h.names, func(have string) bool { return strings.EqualFold(have, name) })
	if column < 0 || h.row == row {
		return nil
	}
	if cells := slices.Collect(dom.Children(row)); len(cells) == len(h.names) {
		return cells[column]
	}
	return nil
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
		return spot{n.Parent, s.extend(first, s.extents[holder].texts.to, p.Extent)}, true
	}
	for n.Parent != holder {
		n = n.Parent
	}
	return spot{n, s.extents[n].texts}, true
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
	return a != b && a.DataAtom == b.DataAtom && (a.DataAtom == atom.Dt || a.DataAtom == atom.Th || dom.HeadingLevel(a) > 0)
}

// extend returns the texts from first on that make up an extent, short of limit.
func (s scope) extend(first, limit int, extent string) stretch {
	texts, end := s.page.texts, first+1
	for ; end < limit && (extent == oneLine || extent == oneRun); end++ {
		if extent == oneLine && texts[end].line != texts[first].line || s.opensNext(end, extent) {
			break
		}
	}
	return stretch{first, end}
}

func (s scope) opensNext(i int, extent string) bool {
	t := s.page.texts[i]
	n := t.node.Parent
	return strings.HasSuffix(t.value, ":") && len(t.value) <= maxLabelBytes ||
		extent == oneRun && (n.DataAtom == atom.Dt || n.DataAtom == atom.Th || dom.HeadingLevel(n) > 0)
}

// items divides a spot among the elements of a tag.
func (s scope) items(at spot, tag string) []spot {
	if tag == "" {
		return []spot{at}
	}
	var items []spot
	for i := at.texts.from; i < at.texts.to; i++ {
		n := s.page.texts[i].node.Parent
		for n != nil && n.Data != tag {
			n = n.Parent
		}
		if n != nil && s.extents[n].texts.from >= at.texts.from {
			items = append(items, spot{n, s.extents[n].texts})
			i = s.extents[n].texts.to - 1
		}
	}
	return items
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

// records returns a scope for each record of a list.
func (s scope) records(items *Items) []scope {
	var records []scope
	if items.matcher == nil {
		for _, b := range s.embedded() {
			if list := b.json.Get(items.JSON); b.name == items.Script && list.IsArray() {
				for _, member := range list.Array() {
					records = append(records, scope{page: s.page, data: []blob{{json: member}}})
				}
			}
		}
		return records
	}
	for i := s.extent.elements.from; i < s.extent.elements.to; i++ {
		if n := s.page.elements[i]; n != s.root && items.matcher.Match(n) {
			record := s.recordAt(n, items)
			records = append(records, record)
			i = record.extent.elements.to - 1
		}
	}
	return records
}

func (s scope) recordAt(n *html.Node, items *Items) scope {
	record := scope{page: s.page, extent: s.extents[n], root: n}
	room := items.Span
	for next := n.NextSibling; next != nil && room > 0; next = next.NextSibling {
		if next.Type != html.ElementNode {
			continue
		}
		if !items.Fixed && items.matcher.Match(next) {
			record.extent.texts.to = s.extents[next].texts.from
			break
		}
		record.extent.texts.to, record.extent.elements.to = s.extents[next].texts.to, s.extents[next].elements.to
		room--
	}
	return record
}
