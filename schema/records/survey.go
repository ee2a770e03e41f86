package records

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	page "github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A survey builds the boxes of one page.
type survey struct {
	unfold  bool // read hidden tabs and panels too
	section *Section
	bytes   int              // of all the text
	styles  map[string]style // by class attribute
}

type style struct {
	classes    []string
	prominence float64
}

func measure(root *html.Node, unfold bool) *box {
	s := survey{unfold: unfold, styles: map[string]style{}}
	top := s.measure(root)
	s.bytes = top.bytes
	s.rank(top, 1, false)
	return top
}

func (s *survey) measure(n *html.Node) *box {
	b := &box{node: n, section: s.section, classes: s.style(dom.Attr(n, "class")).classes}
	if level := dom.HeadingLevel(n); level > 0 {
		s.open(n, level)
		b.section = s.section.Outer
	}
	b.outline.mark(n.Data)
	if len(b.classes) > 0 {
		b.outline.mark(b.classes[0])
	}
	b.subject = n.DataAtom == atom.Main || n.DataAtom == atom.H1
	if linkOf(n) != "" {
		b.links++
	}
	if n.DataAtom == atom.Img {
		b.images++
	}
	for c := range n.ChildNodes() {
		if line := b.closingBold(); line != nil && opensList(c) {
			s.open(line.node, belowHeadings)
		} else if line := b.closingCaption(); line != nil && leadsToTable(c) {
			s.open(line.node, belowHeadings)
		}
		if kid := s.kid(c); kid != nil {
			kid.parent, kid.index = b, len(b.kids)
			b.kids = append(b.kids, kid)
			b.add(kid.contents)
		}
	}
	return b
}

// belowHeadings is the level of a section whose heading is just a bold line. It ranks below h6.
const belowHeadings = 7

func (s *survey) open(heading *html.Node, level int) {
	outer := s.section
	for outer != nil && outer.level >= level {
		outer = outer.Outer
	}
	s.section = &Section{Node: heading, Outer: outer, level: level}
}

func (s *survey) kid(n *html.Node) *box {
	if n.Type == html.TextNode {
		text := strings.TrimSpace(n.Data)
		if text == "" {
			return nil
		}
		return &box{node: n, section: s.section, contents: contents{bytes: len(text), texts: 1}}
	}
	if n.DataAtom == atom.Svg || n.DataAtom == atom.Select {
		return nil
	}
	if !dom.Hidden(n) {
		return s.measure(n)
	}
	if !s.unfold || !dom.IsBlock(n) {
		return nil
	}
	section := s.section
	if b := s.measure(n); b.links > 2 || b.texts > minFoldedTexts || b.is(atom.Tr) && b.texts > 1 {
		b.folded = true
		return b
	}
	s.section = section
	return nil
}

// minFoldedTexts is the fewest texts in a hidden tab or panel, as opposed to a hidden badge.
const minFoldedTexts = 8

// closingBold returns the short text in bold that ends what b holds so far, or nil.
// Before a list, it serves as a heading.
func (b *box) closingBold() *box {
	for len(b.kids) > 0 {
		if b = b.kids[len(b.kids)-1]; b.links == 0 && b.texts > 0 && b.bytes <= 2*maxLabelBytes && (b.is(atom.B) || b.is(atom.Strong)) {
			return b
		}
		if dom.IsBlock(b.node) && !b.is(atom.P) {
			break
		}
	}
	return nil
}

// closingCaption returns b's last child so far if it is a short line that is named as a header or may be a date.
// Otherwise it returns nil.
func (b *box) closingCaption() *box {
	if len(b.kids) == 0 {
		return nil
	}
	last := b.kids[len(b.kids)-1]
	if last.links > 0 || last.texts != 1 || last.bytes > 2*maxLabelBytes || dom.HeadingLevel(last.node) > 0 || !dom.IsBlock(last.node) {
		return nil
	}
	if namedHeader(last) || last.is(atom.P) && hasDigit(dom.Text(last.node)) {
		return last
	}
	return nil
}

// leadsToTable reports whether n is a table or a list, or opens with one.
func leadsToTable(n *html.Node) bool {
	for n != nil && n.DataAtom == atom.Div {
		n = dom.FindFunc(n, func(*html.Node) bool { return true })
	}
	return opensList(n)
}

func opensList(n *html.Node) bool {
	for n != nil && n.Type == html.ElementNode && !dom.IsBlock(n) {
		n = dom.FindFunc(n, func(*html.Node) bool { return true })
	}
	return n != nil && (n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Table)
}

// Prominence of the parts of a page that are not its content.
const (
	inLandmark = 0.03 // its tag or role marks it as navigation or a footer
	inChrome   = 0.12 // a class name suggests so
	inAside    = 0.4
)

func (s *survey) rank(b *box, prominence float64, inContent bool) {
	if b.parent != nil && !b.isText() && !b.is(atom.Body) && !b.is(atom.Html) {
		prominence = min(prominence, landmark(b, inContent))
		if !b.subject && 2*b.bytes <= s.bytes { // a box with most of the page's text is not a menu, whatever its name
			if b.hasSideHeading() {
				prominence = min(prominence, inAside)
			}
			prominence = min(prominence, s.style(dom.Attr(b.node, "class")).prominence, s.style(dom.Attr(b.node, "id")).prominence)
		}
	}
	if b.is(atom.Main) {
		prominence = 1
	}
	b.prominence = prominence
	inContent = inContent || b.is(atom.Main) || b.is(atom.Article) || b.is(atom.Section) || b.is(atom.Li)
	for _, kid := range b.kids {
		kid.folded = kid.folded || b.folded
		s.rank(kid, prominence, inContent)
	}
}

// hasSideHeading reports whether b opens with the heading of a box beside the content, such as "Quick links".
func (b *box) hasSideHeading() bool {
	if len(b.kids) < 2 || b.kids[0].bytes > maxLabelBytes || b.links < 2 {
		return false
	}
	first := b.kids[0]
	for len(first.kids) == 1 && dom.HeadingLevel(first.node) == 0 {
		first = first.kids[0]
	}
	return dom.HeadingLevel(first.node) > 1 && vocab.Words("side-heading")[vocab.Key(dom.Text(first.node))]
}

func landmark(b *box, inContent bool) float64 {
	switch role := dom.Attr(b.node, "role"); {
	case b.is(atom.Nav), role == "navigation", role == "menu", role == "menubar", role == "contentinfo", role == "banner",
		!inContent && (b.is(atom.Footer) || b.is(atom.Header)):
		return inLandmark
	case b.is(atom.Aside), b.is(atom.Marquee), role == "complementary":
		return inAside
	}
	return 1
}

func (s *survey) style(names string) style {
	if names == "" {
		return style{prominence: 1}
	}
	st, ok := s.styles[names]
	if ok {
		return st
	}
	st = style{classes: page.StableClasses(names), prominence: 1}
	switch key := vocab.Key(names); {
	case vocab.Words("chrome").In(key), vocab.Words("paging").In(key):
		st.prominence = inChrome
	case vocab.Words("aside").In(key), strings.Contains(key, "sidebar"), strings.Contains(key, "marquee"), vocab.Words("ticker").In(key):
		st.prominence = inAside
	}
	s.styles[names] = st
	return st
}
