// Package markup writes paragraphs, lists and tables as plain HTML. It escapes all text, and stops,
// with every element closed, where a page's tree could hold no more.
package markup

import (
	"bytes"
	"context"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// MaxBytes bounds the HTML. Repeated cells and shared strings can make it far larger than the file.
	MaxBytes = 64 << 20
	// maxTags and maxDepth leave room for the page around the body, and for the tbody that a parser adds.
	maxTags  = dom.MaxTags - 1000
	maxDepth = dom.MaxDepth * 2 / 3
)

// Writer builds one document's HTML.
type Writer struct {
	ctx        context.Context
	out        bytes.Buffer
	open       []string
	tags       int
	slots      int // of all tables so far
	lists      []list
	bare       bool // a table cell is open and still empty
	labelling  bool // a header cell is open
	full       bool
	incomplete bool
}

// NewWriter returns a Writer that is full once ctx ends.
func NewWriter(ctx context.Context) *Writer { return &Writer{ctx: ctx} }

// Full reports whether the writer takes no more, so that a reader can stop.
func (w *Writer) Full() bool {
	w.full = w.full || w.ctx.Err() != nil
	return w.full
}

// Truncate records that a reader has left content out for a limit.
func (w *Writer) Truncate() { w.incomplete = true }

// Finish returns the HTML, and whether a limit cut it.
func (w *Writer) Finish() (markup string, truncated bool) {
	w.EndLists()
	return strings.ToValidUTF8(w.out.String(), "\uFFFD"), w.full || w.incomplete
}

// start opens an element. attributes are names and values in turn. Each start needs an end, also when the writer is full.
func (w *Writer) start(tag string, attributes ...string) {
	if w.full = w.full || len(w.open) >= maxDepth; !w.tag(2, tag, attributes) {
		tag = ""
	}
	w.open = append(w.open, tag)
}

func (w *Writer) tag(cost int, tag string, attributes []string) bool {
	if w.full = w.full || w.tags+cost > maxTags || w.out.Len() >= MaxBytes; w.full {
		return false
	}
	w.tags += cost
	w.bare = false
	w.out.WriteByte('<')
	w.out.WriteString(tag)
	for i := 0; i < len(attributes); i += 2 {
		w.out.WriteString(" " + attributes[i] + `="` + html.EscapeString(attributes[i+1]) + `"`)
	}
	w.out.WriteByte('>')
	return true
}

func (w *Writer) end() {
	tag := w.open[len(w.open)-1]
	if w.open = w.open[:len(w.open)-1]; tag != "" {
		w.out.WriteString("</" + tag + ">")
	}
}

func (w *Writer) text(text string) {
	if w.full {
		return
	}
	if room := max(MaxBytes-w.out.Len(), 0); len(text) > room {
		for room > 0 && !utf8.RuneStart(text[room]) {
			room--
		}
		text, w.full = text[:room], true
	}
	w.bare = false
	w.out.WriteString(html.EscapeString(strings.Map(dropControl, text)))
}

func dropControl(r rune) rune {
	const softHyphen = '\u00AD'
	if r < ' ' && r != '\t' && r != '\n' || r == softHyphen {
		return -1
	}
	return r
}

// lines writes text with a br for each line break.
func (w *Writer) lines(text string) {
	for !w.full {
		line, rest, more := strings.Cut(text, "\n")
		if w.text(line); !more {
			return
		}
		w.tag(1, "br", nil)
		text = rest
	}
}
