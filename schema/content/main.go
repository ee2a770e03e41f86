package content

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// mainContent finds a page's main content: an article, a manual's page, a thread, a listing or a product. Only a part
// against which something speaks is weighed. The rest is kept.
func (c *chooser) mainContent() []*part {
	if c.thread {
		c.findCore(suspect &^ comments)
	} else if c.findCore(suspect); !c.product && c.root.prose < shortestPost {
		c.setAside(suspect &^ comments)
	}
	c.countRepeats()
	setting := c.setting()
	for b := range c.within(c.root) {
		switch setting.pass(b); {
		case b.onSpine || b.up.literal || b.hint&note != 0 || b.Empty() && b.images == 0:
		case c.isControl(b):
			c.mark("main.control", true)
			c.judge(b, nil)
		case b.isSuspect:
			c.describeSuspect(b)
			c.judge(b, c.isMisnamed)
		default:
			spared := c.isInEntry
			if c.describeNames(b); len(c.features) > 0 {
				spared = nil
			}
			if isSelfContained(b) {
				c.describePlace(b, setting)
				c.describeWording(b)
			}
			if len(c.features) > 0 {
				c.describeWorth(b)
				c.judge(b, spared)
			}
		}
	}
	c.dropFrame()
	c.dropBareHeadings(c.root)
	if c.trial != nil {
		return []*part{c.narrow()}
	}
	return c.withNotes(c.narrow())
}

func (c *chooser) describeSuspect(b *part) {
	c.mark("suspect.any", true)
	c.mark("suspect.furniture", b.hint&furniture != 0)
	c.mark("suspect.exhibit", b.exhibits > 0 && b.hint&(furniture|comments) == 0)
	c.grade("suspect.links", true, share(b.linked, b.text))
	c.grade("suspect.bulk", b.around&landmark != 0 && b.hint&(furniture|concealed|comments) == 0, share(b.text, b.text+4*c.root.text))
	c.mark("suspect.answer", b.hint&suspect == concealed && b.prose > 0 && b.From > 0 && strings.HasSuffix(c.Runs[b.From-1].Text, "?"))
}

// describeNames marks the hints that mean little alone, as far as what b holds bears them out.
func (c *chooser) describeNames(b *part) {
	if b.hint&^neutral == 0 {
		return
	}
	links := share(b.linked, b.text)
	c.grade("main.menu", b.hint&navigation != 0 && (b.links > 1 || b.block == b), links)
	c.grade("main.masthead", b.hint&masthead != 0 && (b.headings == 0 || c.isBeforeTitle(b)), links)
	c.grade("main.contents", b.hint&contents != 0 && b.linked*2 > b.text, share(b.jumps, b.links))
	c.grade("main.filters", b.hint&filters != 0 && b.images == 0, weigh.Whole-share(b.prose, b.text))
	c.grade("main.reviews", b.hint&reviews != 0 && !strings.Contains(c.doc.URL, "review"), share(b.prose, shortestPost))
	c.mark("main.signature", b.hint&signature != 0 && c.thread)
	c.mark("main.biography", b.hint&byline != 0 && b.prose > 0 && b.Index > c.core.Index && !c.thread)
	c.mark("main.promotion", b.hint&promotion != 0 && b.links > 0)
	c.mark("main.action", b.hint&action != 0 && b.links == 1 && b.text < shortestProse && (c.story || c.product) && c.standsAlone(b))
	c.grade("main.caption", b.hint&caption != 0 && c.story, share(c.root.prose, longText))
}

// isSelfContained reports whether b can go without leaving a gap in what is around it, unlike a cell, an item, a heading
// or a line among others.
func isSelfContained(b *part) bool {
	switch tag := b.Tag(); {
	case b.headings == 1 && b.lines == 1:
		return false
	case b.up.onSpine:
		return b.block == b || b.up.line.text == b.up.line.linked || b.lines > 0
	case tag == atom.Td || tag == atom.Tr || tag == atom.Tbody || tag == atom.Li || tag == atom.Dd || tag == atom.Dt:
		return false
	}
	return b.block == b && b.text < b.up.text && (b.lines > 1 || b.links > 2)
}

func (c *chooser) describeWording(b *part) {
	c.mark("main.copy", b.repeated*10 >= b.text*7 && b.text > longestTeaser/3 && (b.text > longestTeaser || b.images > 0 || c.kind != kind{}) &&
		b.Tag() != atom.Blockquote && b.Tag() != atom.P && b.exhibits == 0 && !b.inPanel)
	c.mark("main.jumps", b.links > 3 && b.jumps == b.links && b.linked*10 > b.text*9 && b.exhibits+b.images == 0)
	c.mark("main.form", b.fields > 0 && b.text < longText/2)
	c.mark("main.announced", c.isAnnounced(b))
}

// describeWorth marks what a part has to offer.
func (c *chooser) describeWorth(b *part) {
	c.mark("main.part", true)
	c.grade("main.links", true, share(b.linked, b.text))
	c.grade("main.long-links", b.linked*2 > b.text, share(b.linked, b.links*shortestProse))
	c.grade("main.share", true, share(b.text, c.root.text))
	c.mark("main.exhibit", b.exhibits > 0)
}

// dropBareHeadings drops the headings in top under which all has been dropped.
func (p *page) dropBareHeadings(top *part) {
	next, lost := 1, false // the level of the heading that follows, or Minor after content; whether a part was dropped before it
	for i := top.To - 1; i >= top.From; i-- {
		b := &p.parts[p.Runs[i].Box.Index]
		switch level := dom.HeadingLevel(b.block.Node); {
		case b.isGone():
			lost = lost || b.text > 0 && level == 0
		case level == 0:
			next, lost = 7, false
		case lost && next <= level && !b.block.onSpine && b.block.linked == 0:
			b.block.dropped = true
		default:
			next, lost = level, false
		}
	}
}

// narrow returns the landmark, or else the innermost plain container, that holds all the text that is left.
func (p *page) narrow() *part {
	var first, last *part
	for b := range p.within(p.root) {
		if b.line.text > 0 {
			first, last = cmp.Or(first, b), b
		}
	}
	top := p.root
	for b := first; b != nil && p.root.line.text == 0; b = b.up {
		switch b.Tag() {
		case atom.Div, atom.Section, atom.Article, atom.Main, atom.Form, atom.Center:
			if b.holds(last) && (top == p.root || b.hint&^top.hint&landmark != 0) {
				top = b
			}
		case atom.Ul, atom.Ol, atom.Dl, atom.Blockquote, atom.A, atom.Table:
			top = p.root
		}
	}
	return top
}
