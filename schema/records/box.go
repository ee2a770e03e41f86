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
	folded     bool // hidden until a script or a click shows it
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
