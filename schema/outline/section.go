package outline

import (
	"sort"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Minor is the level of a heading that is not h1 to h6: a term, a caption, or a line by itself in bold or named as a title.
const Minor = 7

// maxMinorBytes bounds a minor heading.
const maxMinorBytes = 80

// A Section is the text under a heading. It ends at the next heading of its rank, or with its container.
// Sections nest, and never overlap otherwise.
type Section struct {
	Span  // without the heading
	Head  *Box
	Title string // the heading's text, without the link to itself
	Level int
	Outer *Section
}

// Sections returns the page's sections in the order of their headings.
func (o *Outline) Sections() []*Section {
	if o.sections != nil {
		return o.sections
	}
	o.sections = []*Section{}
	var open *Section
	for i := 0; i < len(o.Boxes); i++ {
		b := o.Boxes[i]
		level := o.headingLevel(b)
		if level == 0 {
			continue
		}
		s := &Section{Span: o.below(b), Head: b, Title: o.Title(b), Level: level}
		for ; open != nil && (open.To <= b.From || s.ends(open)); open = open.Outer {
			open.To = max(open.From, min(open.To, b.From))
		}
		if s.Outer = open; open != nil {
			s.To = max(s.From, min(s.To, open.To))
		}
		if level == 1 {
			o.topSections++
		}
		o.sections, open, i = append(o.sections, s), s, b.End-1
	}
	return o.sections
}

// Title returns the text of a heading without its marks, and without the controls after it, such as "collapse".
func (o *Outline) Title(heading *Box) string {
	to := heading.To
	for ; to > heading.From+1; to-- {
		control := o.Runs[to-1].Box.Within(2, atom.A, atom.Button)
		if control == nil || control.From <= heading.From || control.Tag() == atom.A && control.Attr("href") != "#" {
			break
		}
	}
	return WithoutAnchor(o.Text(heading.From, to))
}

// IsTitle reports whether a section is headed by the name of the page or its site. Where h1 is used more often than
// for those, it heads the page's sections.
func (o *Outline) IsTitle(s *Section) bool { return s.Level == 1 && o.topSections <= 2 }

// ends reports whether s's heading ends the section that is open before it. A heading inside a definition,
// a list item or a cell divides only that.
func (s *Section) ends(open *Section) bool {
	const levels = 3
	if part := s.Head.Parent.Within(levels, atom.Dd, atom.Li, atom.Blockquote); part != nil && !part.Contains(open.Head) {
		return false
	}
	if s.Level == Minor && open.Level == Minor {
		return s.Head.Tag() == open.Head.Tag() && (s.Head.Tag() != atom.Dt || s.Head.Parent == open.Head.Parent && s.Head.From > open.From)
	}
	return s.Level <= open.Level
}

// SectionAt returns the innermost section that holds a run, or nil. A heading is not in its own section.
func (o *Outline) SectionAt(run int) *Section {
	sections := o.Sections()
	after := sort.Search(len(sections), func(i int) bool { return sections[i].Head.From > run })
	if after == 0 {
		return nil
	}
	s := sections[after-1]
	for s != nil && !s.Holds(run) {
		s = s.Outer
	}
	return s
}

// headingLevel returns the level of the section that b heads, or 0.
func (o *Outline) headingLevel(b *Box) int {
	if b.Empty() || b.Parent == nil {
		return 0
	}
	if level := dom.HeadingLevel(b.Node); level > 0 {
		return level
	}
	if b.Tag() == atom.Dt {
		return Minor
	}
	if IsTypedHeading(b.Node) {
		return 2
	}
	if !o.Runs[b.From].NewLine || o.Size(b.From, b.To) > maxMinorBytes || b.To == len(o.Runs) {
		return 0
	}
	if end := o.LineEnd(b.From); end > b.To || end < b.To && (b.Attr("class") != "title" || o.Runs[b.From].Box != b) { // a title may hold its subtitle
		return 0
	}
	switch b.Tag() {
	case atom.Caption, atom.Legend, atom.Summary:
		return Minor
	case atom.B, atom.Strong:
		if cell := b.Within(2, atom.Td, atom.Th, atom.Li); cell == nil || cell.To > b.To {
			return Minor
		}
	case atom.P, atom.Div, atom.Span:
		if b.Attr("role") == "heading" || isNamedAsHeading(b) && !o.holdsHeading(b) {
			return Minor
		}
	}
	return 0
}

// IsTypedHeading recognises a heading within preformatted text: bold capitals on a line of their own, at the margin.
func IsTypedHeading(n *html.Node) bool {
	if n.DataAtom != atom.B || n.PrevSibling == nil || n.NextSibling == nil || n.Parent.DataAtom != atom.Pre ||
		!strings.HasSuffix(n.PrevSibling.Data, "\n") || !strings.HasPrefix(n.NextSibling.Data, "\n ") {
		return false
	}
	text := dom.Text(n)
	return text == strings.ToUpper(text) && text != strings.ToLower(text)
}

func (o *Outline) holdsHeading(b *Box) bool {
	for inner := o.Runs[b.From].Box; inner != b; inner = inner.Parent {
		if dom.HeadingLevel(inner.Node) > 0 {
			return true
		}
	}
	return false
}

func isNamedAsHeading(b *Box) bool {
	for class := range strings.FieldsSeq(strings.ToLower(b.Attr("class"))) {
		for _, ending := range []string{"title", "heading", "header", "head", "rubric", "caption"} {
			if strings.HasSuffix(class, ending) {
				return true
			}
		}
	}
	return false
}

// below returns what follows a heading in its container. Headings come wrapped with their links and buttons, so the
// container is the first box that holds more than those.
func (o *Outline) below(head *Box) Span {
	if head.Tag() == atom.Dt {
		return definitions(head)
	}
	from, container := o.LineEnd(head.To-1), head.Parent
	for container.Parent != nil && o.onlyWraps(container, from) {
		from, container = max(from, container.To), container.Parent
	}
	return Span{from, max(from, container.To)}
}

// definitions returns the definitions of a term, which may share them with the terms after it.
func definitions(term *Box) Span {
	const maxSynonyms = 32
	for n := 0; n < maxSynonyms && term.Next != nil && term.Next.Tag() == atom.Dt; n++ {
		term = term.Next
	}
	span := Span{term.To, term.To}
	for dd := term.Next; dd != nil && dd.Tag() == atom.Dd; dd = dd.Next {
		span.To = dd.To
	}
	return span
}

func (o *Outline) onlyWraps(b *Box, from int) bool {
	const maxTrimmingRuns = 4
	if b.To <= from {
		return true
	}
	if b.To-from > maxTrimmingRuns || o.Size(from, b.To) > maxMinorBytes {
		return false
	}
	if b.Tag() == atom.Header || b.Tag() == atom.Hgroup || isNamedAsHeading(b) {
		return true
	}
	for _, r := range o.Runs[from:b.To] {
		link := r.Box.Within(2, atom.A)
		isControl := r.Box.Within(2, atom.Button) != nil || link != nil && strings.EqualFold(r.Text, "edit")
		if !isControl && strings.ContainsFunc(r.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			return false
		}
	}
	return true
}

// WithoutAnchor drops the marks, icons and links such as "[edit]" around a heading. "C#" keeps its sign.
func WithoutAnchor(heading string) string {
	heading = strings.TrimFunc(heading, func(r rune) bool {
		return r == ' ' || r == '¶' || r == '◆' || r == '🔗' || unicode.Is(unicode.Co, r)
	})
	if rest, ok := strings.CutSuffix(heading, "#"); ok && len(rest)-strings.LastIndexByte(rest, ' ') != 2 {
		heading = rest
	}
	for _, link := range []string{"§", "[edit]", "[source]", "[src]"} {
		heading = strings.TrimSpace(strings.TrimSuffix(heading, link))
	}
	if rest, ok := strings.CutPrefix(heading, "§"); ok && strings.IndexFunc(strings.TrimSpace(rest), unicode.IsDigit) != 0 { // not a law's section
		return strings.TrimSpace(rest)
	}
	return heading
}
