package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// longestBanner bounds a banner with its tag line, in bytes. More fixed text than that is content that the pages share,
// such as the opening post of a thread.
const longestBanner = 400

// dropFrame drops the template's fixed text where it stands around the page's own: before that begins, and outside the
// part that holds it. What is fixed in the midst of the page's own text stays, but for controls such as "[source]".
func (c *chooser) dropFrame() {
	if len(c.frame.Texts) == 0 {
		return
	}
	first, last := c.ownRun(0, len(c.Runs), 1, true), c.ownRun(len(c.Runs)-1, -1, -1, true)
	if first < 0 {
		return
	}
	holder := c.Around(first, last+1)
	for holder.Parent != nil && c.LineEnd(holder.From) >= holder.To {
		holder = holder.Parent
	}
	start, endsWithOwn := c.startOfText(first), c.Size(first, last+1) > c.Size(holder.To, len(c.Runs))
	for b := range c.within(c.root) {
		switch {
		case b.Empty() || b.up.literal:
		case b.Tag() == atom.A:
			b.dropped = c.isBracketedControl(b)
		case b.block != b:
		case b.To <= start:
			b.dropped = c.frame.Fixes(c.Runs[b.From:b.To]...)
		case b.From >= holder.To && endsWithOwn:
			b.dropped = c.frame.Fixes(c.Runs[b.From:b.To]...) && !c.continuesText(b, last)
		}
	}
}

// ownRun returns the nearest run that is shown and varies, or -1. Without links, it passes over lines that are all links.
func (c *chooser) ownRun(from, end, step int, links bool) int {
	for i := from; i != end; i += step {
		b := &c.parts[c.Runs[i].Box.Index]
		if line := b.block.line; !c.frame.Fixes(c.Runs[i]) && !b.isGone() && (links || line.linked < line.text || b.block.isHeading()) {
			return i
		}
	}
	return -1
}

// startOfText returns the run before which fixed text is the site's. That is the page's own title, a fixed title that
// the page has in place of one, or else whatever its first own text needs to be understood.
func (c *chooser) startOfText(first int) int {
	title := c.doc.Title()
	hasTitle := c.title != nil && c.title.From < first && strings.HasPrefix(title, c.Title(c.title.Box))
	isTitleInMain := hasTitle && c.title.around&landmark != 0
	if text := c.ownRun(first, len(c.Runs), 1, false); text >= 0 {
		heading := c.parts[c.Runs[text].Box.Index].block
		isTitle := heading.isHeading() && site.IsInTitle(c.Outline, heading.Box, title) || heading.holds(c.title) && c.titleNamed
		if isTitle && c.shownBefore(heading.From) <= shortestPost ||
			heading.isHeading() && !isTitleInMain && site.NamesPage(c.Outline, heading.Box, title) && c.shownBefore(heading.From) <= longestBanner {
			return heading.From
		}
	}
	start := c.startOfBlock(first)
	if c.title != nil && c.title.around&landmark != 0 {
		start = min(start, c.title.From) // a banner stands outside the main landmark
	}
	if hasTitle {
		start = min(start, c.title.From)
	}
	if c.shownBefore(start) > longestBanner {
		return 0
	}
	return start
}

// startOfBlock returns where the table, list or labelled text begins that holds a run, with any subheading over that.
func (c *chooser) startOfBlock(i int) int {
	if section := c.SectionAt(i); section != nil && !c.isOnlyTopHeading(section) {
		i = section.Head.From
	}
	start := c.LineStart(i)
	for b := c.Runs[i].Box; b != nil; b = b.Parent {
		if tag := b.Tag(); tag == atom.Table || tag == atom.Dl || tag == atom.Ul || tag == atom.Ol || tag == atom.Details || tag == atom.Article {
			start = b.From
		}
	}
	for start > 0 {
		before := c.parts[c.Runs[start-1].Box.Index].block
		isLabel := strings.HasSuffix(c.Runs[start-1].Text, ":") || before.line.text < shortestTitle && before.linked == 0 && !before.isHeading()
		if !isLabel && (before.hint|before.around)&note == 0 {
			break
		}
		start = c.LineStart(start - 1)
	}
	return start
}

func (c *chooser) isOnlyTopHeading(section *outline.Section) bool {
	isTop := func(s *outline.Section) bool { return s.Head.Tag() == atom.H1 }
	return isTop(section) && !slices.ContainsFunc(c.Sections(), func(other *outline.Section) bool { return other != section && isTop(other) })
}

// shownBefore counts the bytes before a run that are shown, and are not in links.
func (c *chooser) shownBefore(end int) (size int) {
	for _, r := range c.Runs[:end] {
		if b := &c.parts[r.Box.Index]; !b.inLink && !b.isGone() {
			size += len(r.Text)
		}
	}
	return size
}

// continuesText reports whether a fixed block after the page's own text is built as that text's blocks are, as a section
// on returns is that follows a product's description.
func (c *chooser) continuesText(b *part, last int) bool {
	before := c.Runs[last].Box
	for before.Parent != nil && before.Parent != b.Parent {
		before = before.Parent
	}
	switch b.Tag() {
	case atom.Div, atom.Address, atom.Center, atom.Footer, atom.Table:
		return before.Parent == nil || b.around&landmark != 0 || b.hint&note != 0 || b.headings+b.exhibits > 0 || b.text > longestBanner ||
			before.Tag() == b.Tag() && before.Attr("class") == b.Attr("class") && b.Attr("id") == ""
	}
	return true
}

// isBracketedControl recognises a link such as "[source]" or "[edit]".
func (c *chooser) isBracketedControl(b *part) bool {
	if c.Runs[b.From].Text[0] != '[' || b.text > shortestTitle {
		return false
	}
	words, closed := strings.CutSuffix(c.Text(b.From, b.To)[1:], "]")
	return closed && vocab.Words("bracketed-control")[vocab.Key(words)]
}
