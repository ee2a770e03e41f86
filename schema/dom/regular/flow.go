package regular

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// inFlow handles a token of ordinary content: the standard's "in body" and "in cell" modes.
func (p *parser) inFlow() bool {
	switch {
	case p.kind == html.TextToken:
		p.text(p.data)
		return true
	case traitsOf(p.tag)&tablePart != 0, p.tag == atom.Table && p.kind == html.EndTagToken:
		return p.leaveCell()
	case p.kind == html.EndTagToken:
		return p.endTag()
	}
	return p.makeRoom() && p.startTag()
}

func (p *parser) text(text string) {
	if top := p.top(); top.FirstChild == nil && (top.DataAtom == atom.Pre || top.DataAtom == atom.Textarea) {
		text = strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
	}
	p.addText(text)
}

// makeRoom closes the elements that the start tag implicitly ends.
func (p *parser) makeRoom() bool {
	switch p.tag {
	case atom.Li, atom.Dd, atom.Dt:
		return p.close(p.openItem()) && p.closeParagraph()
	case atom.A:
		return p.find(atom.A, 0) == 0
	case atom.Button:
		return p.find(atom.Button, scope) == 0
	case atom.Select, atom.Input:
		return p.find(atom.Select, scope) == 0
	case atom.Hr:
		return p.find(atom.Select, scope) == 0 && p.closeParagraph()
	case atom.Form:
		return p.form == nil && p.templates == 0 && p.closeParagraph()
	case atom.Table:
		return p.quirks || p.closeParagraph()
	case atom.Option, atom.Optgroup:
		if p.top().DataAtom == atom.Option {
			p.pop()
		}
		top := p.top().DataAtom
		return traitsOf(top)&omissible == 0 || top == atom.Optgroup && p.tag == atom.Option
	}
	t := traitsOf(p.tag)
	if t&irregular != 0 || t&block != 0 && !p.closeParagraph() {
		return false
	}
	return t&traitsOf(p.top().DataAtom)&heading == 0
}

// openItem returns the position of the list item or definition that the start tag ends, or 0.
func (p *parser) openItem() int {
	for i := len(p.open) - 1; i > 0; i-- {
		switch tag := p.open[i].DataAtom; {
		case tag == p.tag, p.tag != atom.Li && (tag == atom.Dd || tag == atom.Dt):
			return i
		case traitsOf(tag)&special != 0 && tag != atom.Address && tag != atom.Div && tag != atom.P:
			return 0
		}
	}
	return 0
}

func (p *parser) startTag() bool {
	if p.tag == atom.Svg {
		return p.startSVG()
	}
	n := p.push(p.tag, p.data, p.attrs)
	switch t := traitsOf(p.tag); {
	case t&formatting != 0: // the library sorts these elements' attributes, to compare them
		slices.SortFunc(n.Attr, func(a, b html.Attribute) int { return cmp.Compare(a.Key, b.Key) })
	case t&void != 0:
		p.pop()
	case t&raw != 0:
		text, ok := p.scanRawText()
		p.text(text)
		p.pop()
		return ok
	case p.tag == atom.Form:
		p.form = n
	case p.tag == atom.Template:
		p.templates++
	}
	return true
}

func (p *parser) endTag() bool {
	t := traitsOf(p.tag)
	switch {
	case p.tag == atom.Body, p.tag == atom.Html:
		p.phase = afterBody
		if p.tag == atom.Html {
			p.phase = afterHTML
		}
		return p.find(atom.Body, scope) != 0
	case p.tag == atom.Form:
		closesTop := p.form == p.top() && p.templates == 0
		p.form = nil
		return closesTop && p.close(len(p.open)-1)
	case p.tag == atom.Template:
		p.templates--
		i := p.find(atom.Template, scope)
		return i != 0 && p.close(i)
	case p.tag == atom.Br, t&irregular != 0:
		return false
	case p.tag == atom.P:
		return p.endParagraph()
	case p.tag == atom.Li:
		return p.close(p.find(atom.Li, scope|list))
	case t&heading != 0:
		i := p.nearest(heading | scope)
		return traitsOf(p.open[i].DataAtom)&heading == 0 || p.close(i)
	case t&formatting != 0:
		return p.endFormatting()
	case t&void == 0 && t&(block|button|scope) != 0:
		return p.close(p.find(p.tag, scope))
	}
	for i := len(p.open) - 1; traitsOf(p.open[i].DataAtom)&special == 0; i-- {
		if p.open[i].Data == p.data {
			return p.close(i)
		}
	}
	return true
}

// endParagraph closes the open paragraph; with none open, the end tag makes an empty one.
func (p *parser) endParagraph() bool {
	i := p.find(atom.P, scope|button)
	if i == 0 {
		p.push(atom.P, "p", nil)
		p.pop()
		return p.templates == 0
	}
	return p.close(i)
}

func (p *parser) endFormatting() bool {
	i := p.find(p.tag, 0)
	if i == 0 || i == len(p.open)-1 || p.tag == atom.A && p.nearest(special) < i {
		return p.close(i)
	}
	return false
}
