package markdown

import "slices"

const (
	strong   = "**"
	emphasis = "*"
	struck   = "~~"
	linkOpen = "["
)

// maxLinkRepeats bounds how often a link around several blocks, such as a card, repeats its address.
const maxLinkRepeats = 3

// span is emphasis or a link that is currently open. Markdown's spans cannot cross blocks, so one is closed at the end
// of each block and opened again in the next.
type span struct {
	open, close string
	written     bool // open is in the output and close is not
	uses        int
	spent       bool // the link has already been written around some text
}

// closedSpan records the last closing mark, so that an adjacent span of the same kind can be merged with it.
type closedSpan struct {
	mark string
	end  int
}

// within runs write inside a span, unless one of its kind is in force already. Plain text marks only what is struck out,
// which would otherwise read as current.
func (p *page) within(open, close string, write func()) {
	if p.plain && open != struck || slices.ContainsFunc(p.spans, func(s span) bool { return s.open == open }) {
		write()
		return
	}
	p.spans = append(p.spans, span{open: open, close: close})
	write()
	p.closeSpans(len(p.spans) - 1)
	p.spans = p.spans[:len(p.spans)-1]
}

func (p *page) openSpans() {
	for i := range p.spans {
		s := &p.spans[i]
		if s.written || s.open == linkOpen && (s.spent || s.uses == maxLinkRepeats) {
			continue
		}
		s.written = true
		s.uses++
		if last := len(p.out) - 1; s.open == linkOpen && last >= 0 && p.out[last] == '!' {
			p.out = append(p.out[:last], `\!`...) // or the link would become an image
		}
		p.openMark(s.open)
	}
}

func (p *page) openMark(mark string) {
	if p.closed == (closedSpan{mark, len(p.out)}) {
		p.out, p.closed = p.out[:len(p.out)-len(mark)], closedSpan{}
		return
	}
	p.out = append(p.out, mark...)
}

func (p *page) closeMark(mark string) {
	p.out = append(p.out, mark...)
	p.closed = closedSpan{mark, len(p.out)}
}

// closeSpans ends the written spans from the given depth inwards.
func (p *page) closeSpans(depth int) {
	for i := len(p.spans) - 1; i >= depth; i-- {
		if s := &p.spans[i]; s.written {
			s.written = false
			p.closeMark(s.close)
		}
	}
}

// beginText is begin for text, as opposed to an image. Once a link has been written around text, later blocks omit it.
func (p *page) beginText() {
	p.begin()
	for i := range p.spans {
		p.spans[i].spent = true
	}
}

// renewLink makes the enclosing link be written again in the next block, even if an earlier block had it.
func (p *page) renewLink() {
	for i := range p.spans {
		p.spans[i].spent = false
	}
}
