package markup

import (
	"slices"
	"strconv"
	"strings"
)

// Style is a set of the ways in which text can be marked.
type Style uint8

// The styles, in the order of styleTags.
const (
	Bold Style = 1 << iota
	Italic
	Struck
	Raised
	Lowered
)

var styleTags = [...]string{"b", "i", "s", "sup", "sub"}

// With returns the set with one style turned on or off.
func (s Style) With(style Style, on bool) Style {
	if on {
		return s | style
	}
	return s &^ style
}

// Span is a stretch of text of one style, in which "\n" breaks the line, or else a formula.
type Span struct {
	Text  string
	Style Style
	Link  string
	Date  string // the ISO form of a date that Text shows
	Math  *Math
}

// Text is the content of a paragraph.
type Text []Span

// Plain returns text with no style.
func Plain(text string) Text { return Text{{Text: text}} }

// Picture returns what stands for a picture with a description, or "" for one with none.
func Picture(description string) string {
	if description = strings.Join(strings.Fields(description), " "); description == "" {
		return ""
	}
	return "[Picture: " + description + "]"
}

func (t Text) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var text strings.Builder
	for _, span := range t {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Blank reports whether the text shows nothing.
func (t Text) Blank() bool { return !slices.ContainsFunc(t, Span.shows) }

// AllBold reports whether the text shows something, and all of it in bold.
func (t Text) AllBold() bool {
	return !t.Blank() && !slices.ContainsFunc(t, func(s Span) bool { return s.Style&Bold == 0 && s.shows() })
}

func (s Span) shows() bool { return s.Math != nil || strings.TrimSpace(s.Text) != "" }

// Heading writes a heading of a level from 1. It ends the open lists.
func (w *Writer) Heading(level int, text Text) {
	if !text.Blank() {
		w.EndLists()
		w.start("h" + strconv.Itoa(min(max(level, 1), 6)))
		w.inline(text, Bold)
		w.end()
	}
}

// Paragraph writes a paragraph, unless it is blank. It ends the open lists.
func (w *Writer) Paragraph(text Text) {
	if !text.Blank() {
		w.EndLists()
		w.paragraph(text)
	}
}

// Remark writes a sentence of ours, such as one that says what was left out.
func (w *Writer) Remark(sentence string) { w.Paragraph(Plain("[" + sentence + "]")) }

// LeftOut writes a remark such as "2 hidden sheets left out", unless count is zero.
func (w *Writer) LeftOut(count int, noun, rest string) {
	if count > 1 {
		noun += "s"
	}
	if count > 0 {
		w.Remark(strconv.Itoa(count) + " " + noun + rest + " left out")
	}
}

func (w *Writer) paragraph(text Text) {
	if w.bare {
		w.inline(text, 0)
		return
	}
	w.start("p")
	w.inline(text, 0)
	w.end()
}

// Code writes a line whose spaces matter. Lines that follow each other make one block.
func (w *Writer) Code(line string) {
	const end = "</pre>"
	w.EndLists()
	if written := w.out.Bytes(); !w.full && string(written[max(len(written)-len(end), 0):]) == end {
		w.out.Truncate(len(written) - len(end))
		w.text("\n" + line)
		w.out.WriteString(end)
	} else if strings.TrimSpace(line) != "" {
		w.start("pre")
		w.text(line)
		w.end()
	}
}

// inline writes text without the styles in omit. Editors split a word into many runs; like ones share their tags.
func (w *Writer) inline(text Text, omit Style) {
	omit = omit.With(Bold, omit&Bold != 0 || w.labelling)
	for len(text) > 0 && !w.full {
		link := text[0].Link
		linked := leading(text, func(s Span) bool { return s.Link == link })
		text = text[len(linked):]
		follows := followable(link) && !linked.Blank()
		if follows {
			w.start("a", "href", link)
		}
		for len(linked) > 0 {
			style := linked[0].Style &^ omit
			styled := leading(linked, func(s Span) bool { return s.Style&^omit == style })
			linked = linked[len(styled):]
			w.styled(styled, style)
		}
		if follows {
			w.end()
		}
	}
}

func leading(text Text, like func(Span) bool) Text {
	n := 1
	for n < len(text) && like(text[n]) {
		n++
	}
	return text[:n]
}

func (w *Writer) styled(text Text, style Style) {
	depth := len(w.open)
	if style != 0 && !text.Blank() {
		for i, tag := range styleTags {
			if style&(1<<i) != 0 {
				w.start(tag)
			}
		}
	}
	for _, span := range text {
		switch {
		case span.Math != nil:
			w.math(span.Math)
		case span.Date != "" && span.Date != span.Text:
			w.start("time", "datetime", span.Date)
			w.lines(span.Text)
			w.end()
		default:
			w.lines(span.Text)
		}
	}
	for len(w.open) > depth {
		w.end()
	}
}

func followable(link string) bool {
	const longestScheme = len("mailto:")
	scheme, _, found := strings.Cut(link[:min(len(link), longestScheme)], ":")
	scheme = strings.ToLower(scheme)
	return found && (scheme == "http" || scheme == "https" || scheme == "mailto")
}

// Math is a MathML element. Its name and its attributes' names are the caller's own, never a file's.
type Math struct {
	Name       string
	Attributes []string // names and values in turn
	Text       string
	Children   []*Math
}

func (w *Writer) math(m *Math) {
	w.start(m.Name, m.Attributes...)
	w.text(m.Text)
	for _, child := range m.Children {
		w.math(child)
	}
	w.end()
}
