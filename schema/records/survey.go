package records

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A Page finds the lists in an outline. It serves one goroutine.
type Page struct {
	*outline.Outline
	ContentBytes int // of the text that is not in side bars, menus and footers

	facts     []facts             // by box
	standings map[string]Standing // by class or id attribute
	leadIns   map[*outline.Box]*outline.Section
}

// Standing says how far a box is from the page's content.
type Standing uint8

// The standings.
const (
	Content  Standing = iota
	Aside             // a side bar
	Chrome            // a class name suggests a menu or a footer
	Landmark          // its tag or role marks it as one
)

// facts sum up what a box shows.
type facts struct {
	bytes, texts, links, images int
	subject                     bool // holds the page's main element or first-level heading
	gone                        bool // hidden, and not a tab or panel that is read all the same
	standing                    Standing
}

func (f *facts) add(other facts) {
	f.bytes += other.bytes
	f.texts += other.texts
	f.links += other.links
	f.images += other.images
	f.subject = f.subject || other.subject
}

func (f facts) blank() bool { return f.texts+f.links+f.images == 0 }

// minFoldedTexts is the fewest texts in a hidden tab or panel, as opposed to a hidden badge.
const minFoldedTexts = 8

// NewPage surveys an outline. Tabs and panels that are hidden at first count too, for less.
func NewPage(o *outline.Outline) *Page { return survey(o, true) }

func survey(o *outline.Outline, unfold bool) *Page {
	p := &Page{o, 0, make([]facts, len(o.Boxes)), map[string]Standing{}, map[*outline.Box]*outline.Section{}}
	for _, r := range o.Runs {
		p.facts[r.Box.Index].add(facts{bytes: len(r.Text), texts: 1})
	}
	for _, b := range slices.Backward(o.Boxes) {
		f := &p.facts[b.Index]
		f.subject = f.subject || b.Tag() == atom.Main || b.Tag() == atom.H1
		if linkOf(b.Node) != "" {
			f.links++
		}
		if b.Tag() == atom.Img {
			f.images++
		}
		isPanel := unfold && dom.IsBlock(b.Node) && (f.links > 2 || f.texts > minFoldedTexts || b.Tag() == atom.Tr && f.texts > 1)
		if f.gone = b.Hidden && !isPanel && (!b.Parent.Hidden || dom.Hidden(b.Node)); !f.gone && b.Parent != nil {
			p.facts[b.Parent.Index].add(*f)
		}
	}
	for _, b := range o.Boxes[min(1, len(o.Boxes)):] {
		f, outer := &p.facts[b.Index], p.facts[b.Parent.Index]
		if f.gone = f.gone || outer.gone; b.Tag() != atom.Main {
			f.standing = max(outer.standing, p.standing(p.part(b)))
		}
	}
	for i := range o.Runs {
		if r := p.run(i); r.standing == Content && !r.gone {
			p.ContentBytes += r.bytes
		}
	}
	return p
}

func (p *Page) standing(b part) (s Standing) {
	const anyDepth = 64
	switch role := b.Attr("role"); {
	case b.is(atom.Nav), role == "navigation", role == "menu", role == "menubar", role == "contentinfo", role == "banner",
		b.is(atom.Footer, atom.Header) && b.Within(anyDepth, atom.Main, atom.Article, atom.Section, atom.Li) == nil:
		return Landmark
	case b.is(atom.Aside, atom.Marquee), role == "complementary":
		s = Aside
	}
	if b.subject || 2*b.bytes > p.facts[0].bytes { // a box with most of the page's text is not a menu, whatever its name
		return s
	}
	if p.hasSideHeading(b) {
		s = Aside
	}
	return max(s, p.standingOf(b.Attr("class")), p.standingOf(b.Attr("id")))
}

// hasSideHeading reports whether b opens with the heading of a box beside the content, such as "Quick links".
func (p *Page) hasSideHeading(b part) bool {
	if b.links < 2 || b.Empty() {
		return false
	}
	head := p.Runs[b.From].Box.Within(2, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	return head != nil && head.To < b.To && p.Holder(head.From, head.To).Parent == b.Box && vocab.Words("side-heading")[vocab.Key(p.Text(head.From, head.To))]
}

func (p *Page) standingOf(names string) Standing {
	s, known := p.standings[names]
	if !known {
		switch key := vocab.Key(names); {
		case vocab.Words("chrome").In(key), vocab.Words("paging").In(key):
			s = Chrome
		case vocab.Words("aside").In(key), strings.Contains(key, "sidebar"), strings.Contains(key, "marquee"), vocab.Words("ticker").In(key):
			s = Aside
		}
		p.standings[names] = s
	}
	return s
}

// A part is a box of the outline with its facts, or else one run of text with the box that it is in.
type part struct {
	*outline.Box
	outline.Span
	facts
	isText bool
}

func (p *Page) part(b *outline.Box) part { return part{Box: b, Span: b.Span, facts: p.facts[b.Index]} }

func (p *Page) run(i int) part {
	r := &p.Runs[i]
	f := &p.facts[r.Box.Index]
	return part{r.Box, outline.Span{From: i, To: i + 1}, facts{bytes: len(r.Text), texts: 1, gone: f.gone, standing: f.standing}, true}
}

func (b part) is(tags ...atom.Atom) bool { return !b.isText && slices.Contains(tags, b.Tag()) }

func (b part) headingLevel() int {
	if b.isText {
		return 0
	}
	return dom.HeadingLevel(b.Node)
}

func (p *Page) text(b part) string { return p.Text(b.From, b.To) }

// parts yields the largest parts that are shown in a span, whose boxes are among Boxes[box:end].
func (p *Page) parts(span outline.Span, box, end int) iter.Seq[part] {
	return func(yield func(part) bool) {
		for run := span.From; run < span.To || box < end; {
			var next part
			switch {
			case box >= end || p.Boxes[box].From > run:
				next, run = p.run(run), run+1
			case p.Boxes[box].From < span.From || p.Boxes[box].To > span.To:
				box++
				continue
			default:
				next = p.part(p.Boxes[box])
				run, box = next.To, next.End
			}
			if !next.gone && !yield(next) {
				return
			}
		}
	}
}

// kids returns the parts directly in b.
func (p *Page) kids(b part) []part {
	if b.isText {
		return nil
	}
	return slices.Collect(p.parts(b.Span, b.Index+1, b.End))
}

// isNamedHeader reports whether a class of b calls it a header.
func (p *Page) isNamedHeader(b part) bool {
	return !b.isText && slices.ContainsFunc(p.Classes(b.Box), func(class string) bool {
		class = strings.ToLower(class)
		return strings.Contains(class, "head") && !strings.Contains(class, "headline") || class == "th"
	})
}
