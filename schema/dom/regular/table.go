package regular

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// inTable handles a token between a table's cells.
func (p *parser) inTable() bool {
	switch {
	case p.kind == html.TextToken:
		p.addText(p.data)
		return isBlank(p.data)
	case p.kind == html.EndTagToken:
		i := p.find(p.tag, scope)
		return traitsOf(p.tag)&tableFrame != 0 && i != 0 && p.close(i)
	case traitsOf(p.tag)&tablePart == 0:
		return (p.tag == atom.Script || p.tag == atom.Style) && p.top().DataAtom != atom.Colgroup && p.startTag()
	}
	p.enterParentOf(p.tag)
	p.push(p.tag, p.data, p.attrs)
	if p.tag == atom.Col {
		p.pop()
	}
	return true
}

// enterParentOf closes and opens parts of the table until the top one is the kind that holds tag.
func (p *parser) enterParentOf(tag atom.Atom) {
	parent := atom.Table
	switch tag {
	case atom.Td, atom.Th:
		parent = atom.Tr
	case atom.Tr:
		parent = atom.Tbody
	case atom.Col:
		parent = atom.Colgroup
	}
	for i := len(p.open) - 1; ; i-- {
		open := p.open[i].DataAtom
		if open == parent || parent == atom.Tbody && (open == atom.Thead || open == atom.Tfoot) {
			p.open = p.open[:i+1]
			return
		}
		if open == atom.Table {
			break
		}
	}
	p.enterParentOf(parent)
	p.push(parent, parent.String(), nil)
}

// leaveCell handles a table tag found in a cell or caption. The tag closes the cell and everything open in it.
func (p *parser) leaveCell() bool {
	i := p.nearest(scope)
	cell := p.open[i].DataAtom
	if traitsOf(cell)&tablePart == 0 {
		return false
	}
	p.open = p.open[:i]
	if p.kind == html.EndTagToken && p.tag == cell {
		return true
	}
	return cell != atom.Caption && p.inTable()
}
