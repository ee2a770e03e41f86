package content

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
)

// dropFrame drops the template's fixed text where it stands around the page's own: before that begins, and outside the
// part that holds it. What is fixed in the midst of the page's own text stays, but for controls such as "[source]".
func (c *chooser) dropFrame() {
	if len(c.frame.Texts) == 0 {
		return
	}
	first, last := c.ownRun(0, len(c.Runs), 1), c.ownRun(len(c.Runs)-1, -1, -1)
	if first < 0 {
		return
	}
	holder := c.Around(first, last+1)
	for holder.Parent != nil && c.LineEnd(holder.From) >= holder.To {
		holder = holder.Parent
	}
	endsWithOwn := c.Size(first, last+1) > c.Size(holder.To, len(c.Runs))
	for b := range c.within(c.root) {
		switch {
		case b.Empty() || b.up.literal:
		case b.Tag() == atom.A:
			b.dropped = c.isBracketedControl(b)
		case b.block != b:
		case b.To <= first:
			b.dropped = c.isFixedBlock(b, first) && !c.introduces(b, first)
		case b.From >= holder.To && endsWithOwn:
			b.dropped = c.isFixedBlock(b, last) && b.hint&note == 0 && !c.continuesText(b, last)
		}
	}
}

// ownRun returns the nearest run that is shown, varies and is no mere link, or -1.
func (c *chooser) ownRun(from, end, step int) int {
	for i := from; i != end; i += step {
		b := &c.parts[c.Runs[i].Box.Index]
		if line := b.block.line; !c.frame.Fixes(c.Runs[i]) && !b.isGone() && (line.linked < line.text || b.block.isHeading() || step < 0) {
			return i
		}
	}
	return -1
}

// isFixedBlock reports whether all of b is fixed, and it is no cell or item of what holds the own run.
func (c *chooser) isFixedBlock(b *part, own int) bool {
	switch b.Tag() {
	case atom.Td, atom.Th, atom.Tr, atom.Thead, atom.Tbody, atom.Caption, atom.Li, atom.Dt, atom.Dd, atom.Summary:
		if table := b.Within(3, atom.Table); table == nil || !table.Holds(own) || b.up.From <= own && own < b.up.To && b.Tag() != atom.Tr || hasHeaderCell(table.Node) {
			return false
		}
	}
	return c.frame.Fixes(c.Runs[b.From:b.To]...)
}

// introduces reports whether a fixed block is needed to understand the page's first own text: as its label, as the first
// of several like headings, or as the only title that the page has.
func (c *chooser) introduces(b *part, first int) bool {
	own := &c.parts[c.Runs[first].Box.Index]
	if own.block.isHeading() || own.holds(c.title) && c.titleNamed {
		return false
	}
	if b.holds(c.title) {
		return c.titleNamed && strings.HasPrefix(c.doc.Title(), outline.WithoutAnchor(c.Text(c.title.From, c.title.To)))
	}
	if b.To < c.LineStart(first) && !b.Holds(c.lastHeadingBefore(first)) {
		return false
	}
	last := c.parts[c.Runs[b.To-1].Box.Index].block
	return last.isHeading() && dom.HeadingLevel(last.Node) > 1 || b.lines == 1 && b.text < shortestTitle && b.linked == 0 && c.title == nil || strings.HasSuffix(c.Runs[b.To-1].Text, ":")
}

// lastHeadingBefore returns the first run of the heading over run i, or -1.
func (c *chooser) lastHeadingBefore(i int) int {
	if section := c.SectionAt(i); section != nil {
		return section.Head.From
	}
	return -1
}

// continuesText reports whether a fixed block after the page's own text is built as that text's blocks are, as a section
// on returns is that follows a product's description.
func (c *chooser) continuesText(b *part, last int) bool {
	before := c.Runs[last].Box
	for before.Parent != nil && before.Parent != b.Parent {
		before = before.Parent
	}
	return before.Parent == nil && b.up.From > last || b.around&landmark != 0 || b.headings > 0 && b.prose > 0 ||
		before.Tag() == b.Tag() && before.Attr("class") == b.Attr("class") && b.Attr("id") == "" || b.Tag() == atom.P || b.exhibits > 0
}

// isBracketedControl recognises a fixed link such as "[source]" or "[edit]". A footnote's "[1]" is none.
func (c *chooser) isBracketedControl(b *part) bool {
	if c.Runs[b.From].Text[0] != '[' || b.text > shortestTitle || !c.frame.Fixes(c.Runs[b.From:b.To]...) {
		return false
	}
	words, closed := strings.CutSuffix(c.Text(b.From, b.To)[1:], "]")
	return closed && len(words) > 2 && !strings.ContainsFunc(words, unicode.IsDigit)
}
