package records

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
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

// usualOutline returns the marks that more than half of the outlines have.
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
		return scriptedLink(n)
	}
	return ref
}

// scriptedLink returns the address that a click on n would have a script open, or "".
func scriptedLink(n *html.Node) string {
	for _, a := range n.Attr {
		switch {
		case a.Key == "data-href", n.DataAtom == atom.A && strings.HasPrefix(a.Key, "data-") && strings.Contains(a.Key, "download") && strings.Contains(a.Val, "/"):
			return strings.TrimSpace(a.Val)
		case a.Key == "onclick" || a.Key == "href" && strings.HasPrefix(a.Val, "javascript:"):
			if m := scriptedAddress().FindStringSubmatch(a.Val); m != nil && (m[1] != "" || n.DataAtom == atom.A && a.Key == "href" && IsFile(m[2])) {
				return m[2]
			}
		}
	}
	return ""
}

var scriptedAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:javascript:)?\s*(?:(window\.open\(|(?:\w+\.)?location(?:\.href)?\s*=)|\w+\()\s*["']([^"'\\]*[./][^"'\\]*)["']\s*(?:[,);]|$)`)
})

// firstLink returns the first address at or below b, or "".
func (b *box) firstLink() string {
	for b.links > 0 {
		if ref := linkOf(b.node); ref != "" {
			return ref
		}
		b = b.kids[slices.IndexFunc(b.kids, func(kid *box) bool { return kid.links > 0 })]
	}
	return ""
}

// maxLineBoxes bounds how far a line is followed to either side.
const maxLineBoxes = 8

// line returns b with the siblings that share its line, if line breaks divide its parent and no other link is on that line.
func (b *box) line() []*box {
	kids := b.parent.kids
	from, to := b.index, b.index+1
	breaks := func(other *box) bool { return other.is(atom.Br) || dom.IsBlock(other.node) }
	for from > 0 && !breaks(kids[from-1]) && b.index-from < maxLineBoxes {
		from--
	}
	for to < len(kids) && !breaks(kids[to]) && to-b.index < maxLineBoxes {
		to++
	}
	broken := from > 0 && kids[from-1].is(atom.Br) || to < len(kids) && kids[to].is(atom.Br)
	if !broken || dom.IsBlock(b.node) || b.parent.is(atom.Pre) || slices.ContainsFunc(kids[from:to], func(other *box) bool { return other != b && other.links > 0 }) {
		return kids[b.index : b.index+1]
	}
	return kids[from:to]
}
