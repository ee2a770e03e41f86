package outline

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
)

// Size returns the bytes of text in Runs[from:to].
func (o *Outline) Size(from, to int) int {
	if from >= to {
		return 0
	}
	return o.Runs[to-1].Offset + len(o.Runs[to-1].Text) - o.Runs[from].Offset
}

// Lines returns the text of Runs[from:to], without what is hidden beside visible text.
func (o *Outline) Lines(from, to int) []string {
	if to == from+1 {
		return []string{o.Runs[from].Text}
	}
	visible := false
	for i := from; i < to && !visible; i++ {
		visible = !o.Runs[i].Box.Hidden
	}
	var lines []string
	var line strings.Builder
	for _, r := range o.Runs[from:to] {
		if raised, ok := r.Raised(line.String()); ok && (!r.Box.Hidden || !visible) {
			line.WriteString(raised)
			continue
		}
		if r.NewLine && line.Len() > 0 {
			lines = append(lines, line.String())
			line.Reset()
		}
		if r.Box.Hidden && visible {
			continue
		}
		if r.Spaced && line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(r.Text)
	}
	if line.Len() > 0 {
		lines = append(lines, line.String())
	}
	return lines
}

// Raised returns the run as it follows the number at the end of before, if it is that number's cents, exponent or footnote.
func (r Run) Raised(before string) (string, bool) {
	return dom.Raised(before, r.Node, r.Spaced || r.NewLine)
}

// Text returns Runs[from:to] on one line.
func (o *Outline) Text(from, to int) string { return strings.Join(o.Lines(from, to), " ") }

// maxLineRuns bounds how far a line is followed in either direction.
const maxLineRuns = 200

// LineEnd returns the index after the last run of i's line.
func (o *Outline) LineEnd(i int) int {
	end := i + 1
	for end < len(o.Runs) && !o.Runs[end].NewLine && end-i < maxLineRuns {
		end++
	}
	return end
}

// LineStart returns the first run of i's line.
func (o *Outline) LineStart(i int) int {
	start := i
	for start > 0 && !o.Runs[start].NewLine && i-start < maxLineRuns {
		start--
	}
	return start
}

// Holder returns the outermost box that holds Runs[from:to] and nothing else, or nil.
func (o *Outline) Holder(from, to int) *Box {
	var found *Box
	for b := o.Runs[from].Box; b != nil && b.From == from && b.To <= to; b = b.Parent {
		if b.To == to {
			found = b
		}
	}
	return found
}

// Around returns the innermost box that holds all of Runs[from:to].
func (o *Outline) Around(from, to int) *Box {
	b := o.Runs[from].Box
	for b.To < to {
		b = b.Parent
	}
	return b
}

// Blocks is Lines, except that a preformatted block is one entry, with its line breaks and indents.
func (o *Outline) Blocks(from, to int) []string {
	var blocks []string
	for i := from; i < to; i++ {
		pre := o.Preformatted(i)
		if pre == nil || pre.From != i || pre.To > to {
			continue
		}
		blocks = append(blocks, o.Lines(from, i)...)
		if !pre.Hidden || o.Runs[from].Box.Hidden {
			blocks = append(blocks, CodeText(pre))
		}
		from, i = pre.To, pre.To-1
	}
	return append(blocks, o.Lines(from, to)...)
}

// Preformatted returns the pre element that holds a run, or nil.
func (o *Outline) Preformatted(i int) *Box {
	const maxHighlightLevels = 6
	return o.Runs[i].Box.Within(maxHighlightLevels, atom.Pre)
}

// CodeText returns the text of a preformatted block as it is laid out, without blank lines at its ends.
func CodeText(pre *Box) string {
	code := strings.TrimRightFunc(markdown.Code(pre.Node, func(n *html.Node) bool { return !dom.Hidden(n) }), unicode.IsSpace)
	blank := len(code) - len(strings.TrimLeftFunc(code, unicode.IsSpace))
	return code[strings.LastIndexByte(code[:blank], '\n')+1:]
}
