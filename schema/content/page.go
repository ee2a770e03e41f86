package content

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
	"github.com/swarmtab/swarmtab/schema/outline"
)

// Lengths in bytes.
const (
	shortestTitle = 23   // more than a command such as "Add to basket"
	shortestProse = 58   // a sentence
	longestTeaser = 600  // a card that leads to another page
	shortestPost  = 950  // a text that stands by itself; a shorter one is a question or a link, and its comments are content
	longText      = 3000 // an article of ordinary length
)

// A tally counts what a box holds. Text is counted in bytes.
type tally struct {
	text     int32
	linked   int32 // the part of text that is in links
	prose    int32 // the part of text that is in sentences
	repeated int32 // the part of text that the page has already shown
	lines    int32 // blocks with text of their own
	links    int32
	jumps    int32 // links within the page
	images   int32
	headings int32
	exhibits int32 // code blocks and tables with headers
	fields   int32 // those of a sign-in, search or contact form
}

// add adds u to t, the given number of times.
func (t *tally) add(u *tally, n int32) {
	*t = tally{t.text + n*u.text, t.linked + n*u.linked, t.prose + n*u.prose, t.repeated + n*u.repeated, t.lines + n*u.lines, t.links + n*u.links,
		t.jumps + n*u.jumps, t.images + n*u.images, t.headings + n*u.headings, t.exhibits + n*u.exhibits, t.fields + n*u.fields}
}

// worth is how much there is to read. Short links, as in a menu, count for a quarter.
func (t *tally) worth() int32 { return t.text - min(t.linked, t.links*shortestTitle)*3/4 }

// A part is a box of the outline, with what the choice of content knows of it.
type part struct {
	*outline.Box
	tally                                           // of the box and all below it, less the suspects among those
	up          *part                               // nil for the root
	block       *part                               // the nearest block that is it or holds it
	branch      *part                               // the outermost part that is it or holds it and is not on the spine
	line        struct{ text, linked, prose int32 } // if it is a block, the text that is in no block below it
	proseBefore int32                               // on the page, outside suspects
	hint        hint
	around      hint // the hints of the parts that hold it
	doubt       hint // the hints of the suspects that are it or hold it
	isSuspect   bool
	inLink      bool
	inPanel     bool // it is, or is in, the panel of a tab, which may well say what the others do
	literal     bool // in code, a note or a data table, where class names describe the text and not the page
	onSpine     bool // it holds the title or the core, so it is never a suspect
	dropped     bool
}

// A page is an outline in which content is being chosen. That takes a few linear passes, which leave the outline as it is.
type page struct {
	*outline.Outline
	doc *dom.Document
	sight
	parts       []part // by the index of the box
	root        *part
	title, core *part // the title may be nil
	titleNamed  bool  // the title element bears the title out
	kind
}

// A page with less than blankPage visible and more than veiledPage hidden is assumed to be revealed by a script. Both
// are bytes outside links.
const (
	blankPage  = 400
	veiledPage = 1200
)

// survey measures a page as a reader would see it, including hidden content that a script would reveal.
func survey(doc *dom.Document, o *outline.Outline, excluded func(*html.Node) bool) *page {
	s := newSight(doc, excluded)
	p := measure(doc, o, s)
	if most := int32(veiledPage); p.root.text-p.root.linked < blankPage {
		for n, body := doc.Body(), doc.Body(); n != nil; {
			if n.Type != html.ElementNode || n == body || !s.unwanted(n) {
				n = dom.Next(n, body)
				continue
			}
			if root := veiledRoot(n); root != nil && !excluded(n) {
				if veiled := measure(doc, outline.Of(root), s); veiled.root.text-veiled.root.linked > most {
					p, most = veiled, veiled.root.text-veiled.root.linked
				}
			}
			n = dom.After(n, body)
		}
	}
	p.kind = p.findKind()
	return p
}

func veiledRoot(n *html.Node) *html.Node {
	if dom.IsBlock(n) {
		return n
	}
	if n.DataAtom == atom.Noscript {
		if markup := dom.RawText(n); len(markup) > veiledPage && strings.Contains(markup, "<") {
			if fallback, err := dom.ParseString(markup, ""); err == nil {
				return fallback.Body()
			}
		}
	}
	return nil
}

// measure gives each visible box its hints and its tally. The others are dropped.
func measure(doc *dom.Document, o *outline.Outline, s sight) *page {
	p := &page{Outline: o, doc: doc, sight: s, parts: make([]part, len(o.Boxes))}
	p.root = &p.parts[0]
	*p.root = part{Box: o.Boxes[0], block: p.root, onSpine: true}
	hinter := newHinter(o, s.tabs)
	for i, box := range o.Boxes[1:] {
		b, up := &p.parts[i+1], &p.parts[box.Parent.Index]
		b.Box, b.up, b.block = box, up, up.block
		if b.dropped = up.dropped || box.Hidden && s.unseen(box.Node) || isOpaque(up.Node) || s.excluded(box.Node); !b.dropped {
			b.examine(hinter)
		}
	}
	for _, r := range o.Runs {
		if b := &p.parts[r.Box.Index]; !b.dropped && !isOpaque(b.Node) {
			size := int32(len(r.Text))
			b.text, b.block.line.text = b.text+size, b.block.line.text+size
			if b.inLink {
				b.linked, b.block.line.linked = b.linked+size, b.block.line.linked+size
			}
		}
	}
	for i := len(p.parts) - 1; i >= 0; i-- {
		b := &p.parts[i]
		if line := &b.line; line.text > 0 {
			if line.text-line.linked >= shortestProse && line.linked*3 < line.text*2 {
				line.prose = line.text
			}
			b.lines, b.prose = b.lines+1, b.prose+line.prose
		}
		if i > 0 {
			b.up.add(&b.tally, 1)
		}
	}
	return p
}

// examine reads the element's own markup, and inherits from the part above.
func (b *part) examine(h hinter) {
	n, up := b.Node, b.up
	b.block, b.around, b.inLink, b.literal = up.block, up.around|up.hint, up.inLink, up.literal
	if dom.IsBlock(n) {
		b.block = b
	}
	b.inPanel = up.inPanel || h.tabs.TabOf[n] != nil
	if !b.literal {
		b.hint = h.hintOf(n, b.around&(landmark|section) != 0)
	}
	switch n.DataAtom {
	case atom.A:
		if href, ok := dom.LookupAttr(n, "href"); ok {
			b.links, b.inLink = 1, true
			if strings.HasPrefix(href, "#") && !strings.HasPrefix(href, "#/") { // not an application's route
				b.jumps = 1
			}
		}
	case atom.Img:
		b.images = 1
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		b.headings = 1
	case atom.Input:
		if kind := b.Attr("type"); kind == "email" || kind == "password" || kind == "search" || kind == "tel" {
			b.fields = 1
		}
	case atom.Pre, atom.Table, atom.Div:
		if n.DataAtom == atom.Pre || hasHeaderCell(n) || markdown.IsStyledTable(n) {
			b.exhibits = 1
		}
	}
	b.literal = b.literal || b.exhibits > 0 || n.DataAtom == atom.Code || b.hint&note != 0
}

func hasHeaderCell(n *html.Node) bool {
	return n.DataAtom == atom.Table && (dom.Child(n, atom.Thead) != nil || dom.Child(dom.Child(dom.Child(n, atom.Tbody), atom.Tr), atom.Th) != nil)
}

// isOpaque reports whether n's content is never written.
func isOpaque(n *html.Node) bool {
	return n.DataAtom == atom.Canvas || n.DataAtom == atom.Video || n.DataAtom == atom.Audio
}

// within yields the parts below top that are not dropped, in order. The loop's body may drop the part that it is
// given, and those below that one are then skipped.
func (p *page) within(top *part) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for i := top.Index + 1; i < top.End; i++ {
			b := &p.parts[i]
			if !b.dropped && !yield(b) {
				return
			}
			if b.dropped {
				i = b.End - 1
			}
		}
	}
}

// isGone reports whether b or a part around it is dropped.
func (b *part) isGone() bool {
	for ; !b.dropped && !b.onSpine; b = b.up {
	}
	return b.dropped
}

func (b *part) isHeading() bool { return dom.HeadingLevel(b.Node) > 0 }

// holds reports whether inner, which may be nil, is b or lies below it.
func (b *part) holds(inner *part) bool { return inner != nil && b.Contains(inner.Box) }

// source returns what is left of some parts as a markdown.Source.
func (p *page) source(tops []*part) markdown.Source {
	dropped := map[*html.Node]bool{}
	source := p.sight.source(p.doc)
	source.Omit = func(n *html.Node) bool { return dropped[n] || p.unwanted(n) }
	for _, top := range tops {
		source.Roots = append(source.Roots, top.Node)
		for i := top.Index + 1; i < top.End; i++ {
			if b := &p.parts[i]; b.dropped {
				dropped[b.Node], i = true, b.End-1
			}
		}
	}
	return source
}
