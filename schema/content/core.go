package content

import (
	"math"
	"math/bits"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/weigh"
)

// findCore chooses the title, and the core: the part that holds the page's running text.
func (c *chooser) findCore(suspects hint) {
	if c.title, c.titleNamed = c.findTitle(); c.title != nil && (c.title.around&furniture == 0 || c.title.linked == 0) {
		c.markSpine(c.title)
	}
	for b := range c.within(c.root) {
		if b.hint&landmark != 0 && b.around&(furniture|concealed) == 0 && b.worth()*5 > c.root.worth() {
			c.markSpine(b)
		}
	}
	c.setAside(suspects)
	best := weigh.Score(math.MinInt)
	c.core = c.root
	for i, credit := range c.creditContainers() {
		if b := &c.parts[i]; credit > 0 && b.text > b.linked {
			c.describeCore(b, credit)
			if score := c.score(); score >= best { // of equals, take the innermost
				c.core, best = b, score
			}
		}
	}
	c.markSpine(c.core)
	c.setAside(suspects)
	c.core = c.widen(c.core)
}

func (p *page) markSpine(b *part) {
	for ; b != nil; b = b.up {
		b.onSpine = true
	}
}

// setAside marks the parts with some hints as suspects, and takes them out of the tallies above them. A class that is
// also found on the spine is no ground for suspicion, except in a part that is mostly links.
func (p *page) setAside(suspects hint) {
	cleared := map[string]bool{}
	for b := range p.within(p.root) {
		if b.onSpine && b.hint&suspects != 0 && b.hint&furniture == 0 && b.Attr("class") != "" {
			cleared[b.Attr("class")] = true
		}
	}
	read := p.root.line.prose
	for i := 1; i < len(p.parts); i++ {
		b := &p.parts[i]
		if !b.isSuspect {
			b.up.add(&b.tally, -1)
		}
		b.isSuspect = b.hint&suspects != 0 && !b.onSpine && (b.linked*2 > b.text || !cleared[b.Attr("class")])
		if b.branch = b.up.branch; b.up.onSpine {
			b.branch = b
		}
		if b.doubt, b.proseBefore = b.up.doubt, read; b.isSuspect {
			b.doubt |= b.hint & suspects
		} else if b.doubt == 0 {
			read += b.line.prose
		}
	}
	for i := len(p.parts) - 1; i > 0; i-- {
		if b := &p.parts[i]; !b.isSuspect {
			b.up.add(&b.tally, 1)
		}
	}
}

func (c *chooser) describeCore(b *part, credit int32) {
	const creditUnit = 200 // bytes
	c.grade("core.credit", true, doublings(credit, creditUnit))
	c.grade("core.links", true, doublings(b.linked, b.text-b.linked))
	if c.title != nil {
		c.grade("core.far", true, doublings(b.proseBefore-c.title.proseBefore, longText))
		c.mark("core.before-title", b.End <= c.title.Index)
	}
	c.mark("core.named", b.hint&story != 0)
	c.mark("core.in-main", (b.hint|b.around)&landmark != 0)
	c.grade("core.in-suspects", true, bits.OnesCount(uint(b.doubt))*weigh.Whole)
	c.mark("core.in-comments", b.doubt&comments != 0)
	c.mark("core.in-furniture", b.doubt&furniture != 0 || b.doubt != 0 && b.Within(3, atom.Aside) != nil)
}

// creditContainers credits each paragraph to the parts around it, halving the credit at every level that adds other text.
// Bare wrappers cost nothing, and no credit leaves a suspect.
func (c *chooser) creditContainers() []int32 {
	const (
		longestParagraph = 700 // bytes; a div or cell with more text of its own is itself a container
		mostHalvings     = 3
	)
	credits := make([]int32, len(c.parts))
	credits[0] = 1 + c.root.line.prose
	for b := range c.within(c.root) {
		if b.line.prose == 0 {
			continue
		}
		at := b.up
		if b.isSuspect || b.line.prose >= longestParagraph && (b.Tag() == atom.Div || b.Tag() == atom.Td) {
			at = b
		}
		for halvings := 0; at != nil && halvings <= mostHalvings; at = at.up {
			if credits[at.Index] += b.line.prose >> halvings; at.isSuspect {
				break
			}
			if at.up != nil && at.up.text > at.text && at.text > b.text {
				halvings++
			}
		}
	}
	return credits
}

// widen climbs from a piece of an article to the part that holds its other pieces, which have the same class.
func (c *chooser) widen(piece *part) *part {
	const farthest = 3 // levels
	core, class := piece, piece.Attr("class")
	for b := range c.within(c.root) {
		if b.prose == 0 || b.doubt != 0 || core.holds(b) || b.holds(core) || b.Tag() != piece.Tag() || b.Attr("class") != class ||
			class == "" && (b.Tag() != atom.Section || b.up != piece.up) {
			continue
		}
		common := core
		for steps := 0; steps < farthest && !common.holds(b); steps++ {
			common = common.up
		}
		if common.holds(b) && common.linked*3 < common.text {
			core = common
		}
	}
	return core
}

// countRepeats tallies the text that comes a second time outside the suspects.
func (c *chooser) countRepeats() {
	seen := make(map[string]struct{}, c.root.lines)
	for _, r := range c.Runs {
		if b := &c.parts[r.Box.Index]; len(r.Text) >= shortestTitle && b.text > 0 && b.doubt == 0 && !b.literal {
			before := len(seen)
			if seen[r.Text] = struct{}{}; len(seen) == before {
				b.repeated += int32(len(r.Text))
			}
		}
	}
	for i := len(c.parts) - 1; i > 0; i-- {
		c.parts[i].up.repeated += c.parts[i].repeated
	}
}
