package evidence

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// minLeadBytes is the least that reads as a description, unless the field asks for a short one.
const minLeadBytes = 60

// wantsLead reports whether the field asks for what the page first says about its subject.
func (s *search) wantsLead() bool {
	return s.field.IsScalar() && (s.term.Concept.ID == "description" && !vocab.Words("labelled-only")[s.term.Key])
}

// wantsGist reports whether a line of purpose serves the field better than a paragraph.
func (s *search) wantsGist() bool {
	return s.term.Extent == vocab.Line || s.term.Extent == vocab.Whole && vocab.Words("gist")[s.term.Key]
}

// fromLead offers the first paragraph under the headline as the description.
func fromLead(s *search) {
	o, h := s.Outline(), s.headline()
	if !s.wantsLead() || h.box == nil {
		return
	}
	const maxLines = 200
	headings := 0
	for i, lines := h.box.To, 0; i < len(o.Runs) && lines < maxLines; i, lines = o.LineEnd(i), lines+1 {
		b, end := o.Runs[i].Box, o.LineEnd(i)
		if s.zonesOf(b)&(chrome|related|sidebar|card) != 0 || b.Hidden || o.Preformatted(i) != nil {
			continue
		}
		if headingLevelAt(b) > 0 {
			headings++
			continue
		}
		for end > i+1 && s.isAction(end-1) {
			end--
		}
		text := o.Text(i, end)
		if s.isLabel(i) || i > 0 && s.isLabel(i-1) || !s.isLead(i, end, text) || s.purpose().Holds(i) {
			continue
		}
		features := weigh.Of("source.lead").If(s.term.Extent != vocab.Whole || s.wantsGist(), "lead.asked").If(len(text) < minLeadBytes, "lead.short").
			If(headings > 0, "lead.under-heading").If(b.Within(4, atom.Li, atom.Td) != nil, "lead.in-item")
		c := candidate{texts: []string{text}, features: features, kind: "text", node: o.Around(i, end).Node}
		if s.offerFrom(i, c) && b.Within(4, atom.Li, atom.Td) == nil {
			return
		}
	}
}

// isLead reports whether a line reads as a statement: a sentence, or a paragraph of several words that are not all links.
func (s *search) isLead(from, to int, text string) bool {
	runs := s.Outline().Runs[from:to]
	plain := slices.ContainsFunc(runs, func(r outline.Run) bool { return r.Box.Within(2, atom.A, atom.Button) == nil && len(r.Text) > 3 })
	_, isByline := afterBy(text[:min(len(text), maxLabelBytes/2)])
	spaces := strings.Count(text, " ")
	isNotice := spaces < 2*maxNameWords && value.Version(text) != "" && vocab.Words("version-notice").In(vocab.Key(text[:strings.IndexAny(text, "0123456789")]))
	inParagraph, h := runs[0].Box.Within(2, atom.P) != nil, s.headline().box
	opensPage := from == h.To && (inParagraph || runs[0].Box == h.Parent)
	return plain && !isByline && !isNotice && (isSentence(text) && (spaces > 1 || opensPage && spaces > 0) || spaces > 2 && (inParagraph || opensPage) && !value.HasDigit(text))
}

// A purpose is a line "name — what it is for" that opens the page.
type purpose struct {
	outline.Span
	name, text string
}

// findPurpose looks in the headline, the lines after it, and a section headed "Name".
func (p *Page) findPurpose() purpose {
	o, h := p.Outline(), p.headline()
	const maxLines = 6
	starts := []int{max(h.at, 0)}
	if at := slices.IndexFunc(o.Sections(), func(s *outline.Section) bool { return vocab.Key(vocab.Unnumbered(s.Title)) == "name" }); at >= 0 && !o.Sections()[at].Empty() {
		starts = []int{o.Sections()[at].From, starts[0]}
	}
	for n, start := range starts {
		for i, lines := start, 0; i < len(o.Runs) && lines < maxLines; i, lines = o.LineEnd(i), lines+1 {
			end := o.LineEnd(i)
			if o.Size(i, end) > 2*maxValueBytes {
				continue
			}
			name, text := splitAtDash(outline.WithoutAnchor(o.Text(i, end)))
			if text == "" && i == h.at && i+1 < end && o.Runs[i].Box.Within(1, atom.Code, atom.Tt) != nil { // "stir: Move a liquid round"
				name, text, _ = strings.Cut(name, ": ")
			}
			first, _, _ := strings.Cut(name, ",")
			isHeaded := n == 0 && len(starts) > 1 && lines == 0
			isNamed := isHeaded || len(first) > 1 && strings.Contains(p.title()+" "+h.text, first) &&
				(!strings.Contains(first, " ") || i != h.at && first == h.text)
			if text != "" && isNamed && (isHeaded || i != h.at || o.Runs[i].Box.Within(3, atom.Code, atom.Tt) != nil || unicode.IsLower([]rune(name)[0])) {
				return purpose{outline.Span{From: i, To: end}, name, text}
			}
		}
	}
	return purpose{}
}

func splitAtDash(line string) (before, after string) {
	before = line
	for _, dash := range []string{" — ", " – ", " - ", " -- ", " − ", " ‐ ", "—"} {
		if at := strings.Index(before, dash); at > 0 {
			before, after = line[:at], line[at+len(dash):]
		}
	}
	return before, after
}

// fromPurpose offers either half of "name — what it is for".
func fromPurpose(s *search) {
	isName := s.term.Kind == vocab.Title && s.field.IsScalar() && !vocab.Words("whole-title").In(s.term.Key)
	if !isName && !s.wantsLead() || s.purpose().Empty() {
		return
	}
	p := s.purpose()
	c := candidate{texts: []string{p.name}, features: weigh.Of("source.purpose-name"), kind: "text", node: s.Outline().Around(p.From, p.To).Node}
	if !isName {
		c.texts, c.features = []string{p.text}, weigh.Of("source.purpose").If(s.wantsGist(), "lead.gist").If(s.term.Extent == vocab.Paragraph, "lead.not-paragraph")
	}
	s.offer(c)
}

// fromFirstCode offers the block of code or the call that opens the page, as its subject's declaration.
func fromFirstCode(s *search) {
	o, h := s.Outline(), s.headline()
	if s.term.Concept.ID != "usage" || h.box == nil {
		return
	}
	for i := h.box.To; i < min(len(o.Runs), h.box.To+2*maxCaptionRuns) && headingLevelAt(o.Runs[i].Box) == 0; i++ {
		c := candidate{features: weigh.Of("source.first-code"), kind: "text", whole: true}
		if pre := o.Preformatted(i); pre != nil {
			c.texts, c.node = []string{outline.CodeText(pre)}, pre.Node
		} else if term := o.Runs[i].Box.Within(3, atom.Dt); term != nil && strings.Contains(o.Text(term.From, term.To), "(") && !s.isInEntry(term.To) {
			c.texts, c.node = []string{outline.WithoutAnchor(o.Text(term.From, term.To))}, term.Node
		} else {
			continue
		}
		s.offerFrom(i, c)
		return
	}
}

// fromInclude offers the first line that includes a header file, or the file's name for a field that asks for that.
func fromInclude(s *search) {
	if s.term.Concept.ID != "include" {
		return
	}
	o := s.Outline()
	i := slices.IndexFunc(o.Runs, func(r outline.Run) bool { return strings.HasPrefix(r.Text, "#include") })
	if i < 0 {
		return
	}
	line := o.Text(i, o.LineEnd(i))
	if open := strings.IndexAny(line, `<"`) + 1; open > 0 {
		if end := open + strings.IndexAny(line[open:], `>"`); end > open && strings.Contains(s.term.Key, "include") {
			s.offerAt(i, "text", weigh.Of("source.first-code"), line[:end+1])
		} else if end > open {
			s.offerAt(i, "text", weigh.Of("source.first-code"), line[open:end])
		}
	}
}
