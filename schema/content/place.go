package content

import (
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A setting is what lies around the core, by which the place of other parts is told.
type setting struct {
	*page
	frame, main *part // the innermost around the core that holds the title, or is the landmark
	single      int   // the degree to which the page is one long text
	end         int   // the index from which parts follow the text's share bar, author or comments; 0 until then
}

func (p *page) setting() *setting {
	s := &setting{page: p}
	for b := p.core; b != nil; b = b.up {
		if s.frame == nil && (p.title == nil || b.holds(p.title)) {
			s.frame = b
		}
		if s.main == nil && b.hint&landmark != 0 {
			s.main = b
		}
	}
	if !p.thread {
		s.single = share(p.core.prose, p.root.prose) * share(p.core.prose, longText) / weigh.Whole
	}
	return s
}

// pass notes whether b ends the page's text.
func (s *setting) pass(b *part) {
	if s.end == 0 && !s.thread && b.hint&(sequel|comments|byline) != 0 && b.block == b &&
		b.proseBefore >= s.core.proseBefore+s.core.prose-s.core.prose/20 && b.proseBefore*2 > s.root.prose {
		s.end = b.End
	}
}

// isBeforeTitle is false for a title that may be only the heading of a later section.
func (p *page) isBeforeTitle(b *part) bool {
	return p.title != nil && b.Index < p.title.Index && (p.titleNamed || p.title.proseBefore <= p.root.prose/10)
}

func (c *chooser) describePlace(b *part, s *setting) {
	outside := s.main != nil && (b.around|b.hint)&landmark == 0
	if c.mark("main.outside-main", outside); b.text == 0 || !outside && s.belongs(b) {
		return
	}
	after, late := b.Index >= c.core.End, b.proseBefore*2 > c.root.prose
	c.grade("main.before-title", c.isBeforeTitle(b), weigh.Whole-share(b.prose, b.text))
	c.grade("main.links-before-title", c.isBeforeTitle(b), share(b.linked, b.text))
	c.grade("main.top-links", b.proseBefore+b.prose == 0 && b.links > 2, share(c.root.prose, c.root.text))
	c.grade("main.after-text", after, s.single)
	c.mark("main.past-end", s.end > 0 && b.Index >= s.end)
	c.grade("main.last", late && b.lines > 1 && b.proseBefore+b.prose >= c.root.prose-c.root.prose/20, share(c.root.prose, 2*longText))
	if late && (c.story || c.product) && b.images > 1 && c.root.prose > shortestPost/2 {
		var teasers int32
		for child := range b.Children() {
			if card := &c.parts[child.Index]; card.images > 0 && card.linked > 0 && card.text < longestTeaser && c.Cards(child) != nil {
				teasers += card.text
			}
		}
		c.grade("main.cards-after-item", true, share(teasers, b.text))
	}
}

// belongs reports whether b is content wherever it stands: most of the page, a line beside the title or the text, or a
// further section of the text, as on a manual's page.
func (s *setting) belongs(b *part) bool {
	framed := s.frame.holds(b)
	if b.worth()*2 > s.root.worth() || framed && b.lines < 2 && b.links < 2 && b.Index < s.core.End {
		return true
	}
	if s.isBeforeTitle(b) || b.images > 0 {
		return false
	}
	if s.kind == (kind{}) && s.title != nil && (framed && s.frame != s.root || b.prose*2 > b.text && b.links < 2) {
		return true
	}
	if b = b.branch; b.images > 0 || !b.up.holds(s.core) || s.core.holds(b) {
		return false
	}
	switch b.Tag() {
	case atom.P, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Pre, atom.Blockquote:
		return framed
	}
	twin := s.core
	for twin.up != b.up {
		twin = twin.up
	}
	return b.headings > 0 && b.Tag() == twin.Tag() && b.Attr("class") == twin.Attr("class") && (b.Tag() == atom.Section || b.Attr("class") != "")
}

// hasTwin reports whether b is one of three or more cards, and accept takes another of the same shape.
func (p *page) hasTwin(b *part, accept func(*part) bool) bool {
	const sameShape = 750 // thousandths
	if row := p.Cards(b.Box); len(row) > 2 {
		for _, other := range [...]*outline.Box{row[0], row[len(row)/2], row[len(row)-1]} {
			if other != b.Box && p.Shape(other).Overlap(p.Shape(b.Box)) >= sameShape && accept(&p.parts[other.Index]) {
				return true
			}
		}
	}
	return false
}

// isMisnamed reports whether a suspect's name says only what it is about. That is so for words in a sentence, and for one
// entry of a list whose others are not suspects.
func (p *page) isMisnamed(b *part) bool {
	if b.hint&(furniture|concealed) != 0 || b.lines < 2 {
		return b.hint&(furniture|concealed) == 0 && b.block.line.prose > 0 && p.inRunningText(b)
	}
	for b != b.branch && b.up.Span == b.Span {
		b = b.up
	}
	return p.hasTwin(b, func(other *part) bool { return other.doubt == 0 && other.text > 0 })
}

// isInEntry reports whether b is, or is in, one of a list's like entries. Those are kept or dropped together, and whole.
func (p *page) isInEntry(b *part) bool {
	const farthest = 6 // levels
	for steps := 0; steps < farthest && !b.onSpine; b, steps = b.up, steps+1 {
		if b.lines > 1 && p.hasTwin(b, func(*part) bool { return true }) {
			return true
		}
	}
	return false
}
