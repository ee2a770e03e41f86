package records

import (
	"math/bits"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A box is an element or text that shows something, with a summary of what is in it.
type box struct {
	contents
	node       *html.Node
	parent     *box
	kids       []*box
	index      int // among the parent's kids
	classes    []string
	prominence float64
	section    *Section
}

type contents struct {
	bytes, texts, links, images int
	subject                     bool // holds the page's main element or first-level heading
	outline                     outline
}

func (c *contents) add(other contents) {
	c.bytes += other.bytes
	c.texts += other.texts
	c.links += other.links
	c.images += other.images
	c.subject = c.subject || other.subject
	for i := range c.outline {
		c.outline[i] |= other.outline[i]
	}
}

func (c *contents) empty() bool { return c.texts+c.links+c.images == 0 }

func (b *box) is(tag atom.Atom) bool { return b.node.DataAtom == tag }

func (b *box) isText() bool { return b.node.Type == html.TextNode }

// An outline is a hashed set of the tags and classes in a box.
type outline [4]uint64

func (o *outline) mark(name string) {
	var h uint32
	for i := range len(name) {
		h = (h ^ uint32(name[i])) * 16777619
	}
	bit := uint8(h ^ h>>8 ^ h>>16)
	o[bit/64] |= 1 << (bit % 64)
}

// overlap is the share of their marks that two outlines have in common.
func (o outline) overlap(other outline) float64 {
	both, either := 0, 0
	for i := range o {
		both += bits.OnesCount64(o[i] & other[i])
		either += bits.OnesCount64(o[i] | other[i])
	}
	if either == 0 {
		return 1
	}
	return float64(both) / float64(either)
}

// usualOutline has the marks that at least half of the outlines have.
func usualOutline(outlines []outline) (usual outline) {
	var counts [256]int
	for _, o := range outlines {
		for i, word := range o {
			for ; word != 0; word &= word - 1 {
				counts[i*64+bits.TrailingZeros64(word)]++
			}
		}
	}
	for bit, n := range counts {
		if 2*n > len(outlines) {
			usual[bit/64] |= 1 << (bit % 64)
		}
	}
	return usual
}

// A survey builds the boxes of one page.
type survey struct {
	section *Section
	styles  map[string]style // by class attribute
}

type style struct {
	classes    []string
	prominence float64
}

func measure(root *html.Node) *box {
	s := survey{styles: map[string]style{}}
	top := s.measure(root)
	s.rank(top, 1, false)
	return top
}

func (s *survey) measure(n *html.Node) *box {
	b := &box{node: n, section: s.section, classes: s.style(dom.Attr(n, "class")).classes}
	if level := dom.HeadingLevel(n); level > 0 {
		for b.section != nil && b.section.level >= level {
			b.section = b.section.Outer
		}
		s.section = &Section{Node: n, Outer: b.section, level: level}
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
		if kid := s.kid(c); kid != nil {
			kid.parent, kid.index = b, len(b.kids)
			b.kids = append(b.kids, kid)
			b.add(kid.contents)
		}
	}
	return b
}

func (s *survey) kid(n *html.Node) *box {
	if n.Type == html.TextNode {
		text := strings.TrimSpace(n.Data)
		if text == "" {
			return nil
		}
		return &box{node: n, section: s.section, contents: contents{bytes: len(text), texts: 1}}
	}
	if dom.Hidden(n) || n.DataAtom == atom.Svg || n.DataAtom == atom.Select {
		return nil
	}
	return s.measure(n)
}

// Prominence of the parts of a page that are not its content.
const (
	inLandmark = 0.03 // the page itself says that this is navigation or a footer
	inChrome   = 0.12 // a class name suggests so
	inAside    = 0.4
)

func (s *survey) rank(b *box, prominence float64, inContent bool) {
	if b.parent != nil && !b.isText() && !b.is(atom.Body) && !b.is(atom.Html) {
		prominence = min(prominence, landmark(b, inContent))
		if !b.subject {
			prominence = min(prominence, s.style(dom.Attr(b.node, "class")).prominence, s.style(dom.Attr(b.node, "id")).prominence)
		}
	}
	if b.is(atom.Main) {
		prominence = 1
	}
	b.prominence = prominence
	inContent = inContent || b.is(atom.Main) || b.is(atom.Article) || b.is(atom.Section) || b.is(atom.Li)
	for _, kid := range b.kids {
		s.rank(kid, prominence, inContent)
	}
}

func landmark(b *box, inContent bool) float64 {
	switch role := dom.Attr(b.node, "role"); {
	case b.is(atom.Nav), role == "navigation", role == "menu", role == "menubar", role == "contentinfo", role == "banner",
		!inContent && (b.is(atom.Footer) || b.is(atom.Header)):
		return inLandmark
	case b.is(atom.Aside), role == "complementary":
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
	st = style{classes: StableClasses(names), prominence: 1}
	switch key := vocab.Key(names); {
	case vocab.Words("chrome").In(key), vocab.Words("paging").In(key):
		st.prominence = inChrome
	case vocab.Words("aside").In(key), strings.Contains(key, "sidebar"):
		st.prominence = inAside
	}
	s.styles[names] = st
	return st
}

// StableClasses returns the names in a class attribute that like elements share:
// without serial numbers, and without those that only tell a state or a stripe.
func StableClasses(attribute string) []string {
	var classes []string
	for class := range strings.FieldsSeq(attribute) {
		class = strings.TrimRight(class, "0123456789")
		if class != "" && !vocab.Words("state").In(vocab.Key(class)) {
			classes = append(classes, class)
		}
	}
	return classes
}

// linkOf returns the address that n leads to or plays, as written, or "".
func linkOf(n *html.Node) string {
	var ref string
	switch n.DataAtom {
	case atom.A:
		ref = dom.Attr(n, "href")
	case atom.Audio, atom.Video, atom.Source, atom.Embed:
		ref = dom.Attr(n, "src")
	}
	if ref = strings.TrimSpace(ref); ref == "" || ref[0] == '#' || !dom.IsAddress(ref) {
		return strings.TrimSpace(dom.Attr(n, "data-href"))
	}
	return ref
}
