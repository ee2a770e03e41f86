package markdown

import "strings"

// maxNesting bounds how many lists and quotes indent a line. Deeper ones are written at this depth,
// since every line repeats its indentation.
const maxNesting = 16

const quoteMarker = "> "

// separation is what must come between the text so far and the next.
type separation int

const (
	none separation = iota
	hardBreak
	newLine
	blankLine
)

// flow says what kind of place is being written. Only blocks may span lines.
type flow int

const (
	blocks flow = iota
	headingLine
	tableCell
)

// container is an open list item or quote.
type container struct {
	marker string
	begun  bool // its first line has been written
}

// page lays text out. Separators, markers and emphasis are written only once there is text to show, so that empty
// elements produce no output.
type page struct {
	out   []byte
	plain bool
	flow  flow

	due         separation
	space       bool   // a space is due
	lead        string // the marks of a heading that has no text yet
	indentation string // the page's own, for the next line
	containers  []container
	lineStart   int // where the current line's own text starts in out
	labelEnd    int // where the last label ends in out

	spans  []span
	closed closedSpan
}

// gap asks for at least this much separation before the next text.
func (p *page) gap(s separation) {
	p.indentation = ""
	switch {
	case p.flow == headingLine:
		p.space = true
	case p.due == none || !p.atFreshItem():
		p.due = max(p.due, s)
	}
}

func (p *page) lineBreak() {
	if p.due == hardBreak {
		p.gap(blankLine)
	}
	p.gap(hardBreak)
}

func (p *page) inItem() bool {
	return len(p.containers) > 0 && p.containers[len(p.containers)-1].marker != quoteMarker
}

func (p *page) atFreshItem() bool { return p.inItem() && !p.containers[len(p.containers)-1].begun }

// nest runs write inside a list item or quote.
func (p *page) nest(marker string, write func()) {
	if marker == "" || p.flow != blocks || len(p.containers) == maxNesting {
		write()
		return
	}
	p.containers = append(p.containers, container{marker: marker})
	write()
	p.containers = p.containers[:len(p.containers)-1]
}

// label writes a marker that Markdown has no syntax for, or a checkbox. The paragraph after it stays on its line.
func (p *page) label(text string) {
	if text != "" {
		p.begin()
		p.out = append(p.out, text...)
		p.space, p.labelEnd = true, len(p.out)
	}
}

func (p *page) atLabel() bool { return p.labelEnd > 0 && p.labelEnd == len(p.out) }

// indentLine begins a line with the page's own indentation. Markdown would read that of a paragraph's first line as code.
func (p *page) indentLine(indentation string) {
	if p.flow == blocks && len(p.out) > 0 && (p.due == hardBreak || p.plain && p.due != none) {
		p.indentation = indentation
	}
}

// begin writes all that is due before the next piece of inline content.
func (p *page) begin() {
	switch {
	case p.due != none || len(p.out) == 0:
		p.startLine()
	case p.space:
		p.out = append(p.out, ' ')
	}
	p.space = false
	p.openSpans()
}

func (p *page) startLine() {
	if p.due > hardBreak {
		p.closeSpans(0)
	}
	switch {
	case len(p.out) == 0:
	case p.flow == tableCell && p.plain:
		p.out = append(p.out, ' ')
	case p.flow == tableCell:
		p.out = append(p.out, "<br>"...)
	case p.due == blankLine:
		p.out = append(p.out, '\n')
		p.emptyLine()
	case p.due == hardBreak && !p.plain:
		p.out = append(p.out, "  \n"...)
	default:
		p.out = append(p.out, '\n')
	}
	for i := range p.containers {
		p.indent(&p.containers[i])
	}
	p.out = append(append(p.out, p.indentation...), p.lead...)
	p.indentation = ""
	p.due, p.space, p.lead, p.lineStart = none, false, "", len(p.out)
}

func (p *page) indent(c *container) {
	if !c.begun || c.marker == quoteMarker {
		p.out, c.begun = append(p.out, c.marker...), true
		return
	}
	for range len(c.marker) {
		p.out = append(p.out, ' ')
	}
}

// emptyLine writes a line that holds only the marks of the quotes that it continues.
func (p *page) emptyLine() {
	end := len(p.out)
	for i := range p.containers {
		if c := &p.containers[i]; c.begun {
			p.indent(c)
			if c.marker == quoteMarker {
				end = len(p.out) - 1
			}
		}
	}
	p.out = append(p.out[:end], '\n')
}

// verbatim writes finished lines of Markdown, indented to fit their containers.
func (p *page) verbatim(lines string) {
	for line := range strings.SplitSeq(lines, "\n") {
		p.due = max(p.due, newLine)
		p.startLine()
		p.out = append(p.out, line...)
	}
	p.due = newLine
}
