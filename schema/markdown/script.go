package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/script"
)

// longestBase is how much of the text before a script is looked at, in bytes.
const longestBase = 40

// script writes raised or lowered text so that it cannot be read as a part of the word or number before it.
func (w *writer) script(n *html.Node, shift atom.Atom) {
	text, short := script.TextOf(n)
	if text == "" {
		w.space = w.space || !short
		w.children(n)
		return
	}
	if script.IsNoteMarker(n) {
		w.noteMarker(text, func() { w.children(n) })
		return
	}
	// Word processors split one exponent into several elements.
	parts := []*html.Node{n}
	for next := n.NextSibling; next != nil && w.shows(next) && lookOf(next).shift == shift; next = next.NextSibling {
		if text, _ := script.TextOf(next); text == "" || script.IsNoteMarker(next) {
			break
		}
		parts = append(parts, next)
	}
	last := parts[len(parts)-1]
	inner := w.inner(page{plain: true, flow: headingLine})
	for _, part := range parts {
		inner.children(part)
	}
	w.written = last
	s := script.Script{
		Text: string(inner.out), Before: w.lineSoFar(), After: script.TextAfter(last), Lowered: shift == atom.Sub,
		Spaced: w.space || strings.HasPrefix(dom.RawText(n), " "), OverSubscript: dom.IsOverSubscript(last), Language: w.language,
	}
	spelling, kind := s.Spell()
	if kind == script.Plain && !w.plain {
		for _, part := range parts {
			w.children(part)
		}
		return
	}
	w.space = kind == script.Apart || s.Spaced && kind != script.Attached
	if rest, ok := strings.CutPrefix(spelling, "_"); ok && kind == script.Attached {
		w.underscore()
		spelling = rest
	}
	w.text(spelling)
	w.space = inner.space || kind == script.Attached && startsWithLetterOrDigit(s.After)
}

// noteMarker writes a marker in brackets, unless it has its own or is set off by being a link.
func (w *writer) noteMarker(text string, write func()) {
	before := strings.TrimRight(w.lineSoFar(), ".,")
	afterNumber := before != "" && unicode.IsDigit(rune(before[len(before)-1]))
	if w.inMarker || !startsWithLetterOrDigit(text) || !afterNumber && (w.hasTargets() || before == "") {
		write()
		return
	}
	w.inMarker = true
	w.text("[")
	write()
	w.text("]")
	w.inMarker = false
}

func startsWithLetterOrDigit(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// lineSoFar returns the last words on the current line, without their emphasis.
func (p *page) lineSoFar() string {
	if p.due != none || p.atLabel() {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("*~`\\", r) {
			return -1
		}
		return r
	}, string(p.out[max(p.lineStart, len(p.out)-longestBase):]))
}

// underscore writes the sign of a subscript. After a letter or digit it cannot begin emphasis, so it needs no escape.
func (p *page) underscore() {
	p.beginText()
	if r, _ := utf8.DecodeLastRune(p.out); !p.plain && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		p.out = append(p.out, '\\')
	}
	p.out = append(p.out, '_')
}
