package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// minPassageBytes is the least text that is likely to be a section.
const minPassageBytes = 24

// sectionEnd returns where the section that l heads ends: at the next heading
// of its rank, at a well-known heading of any rank, or with its container.
func (s *search) sectionEnd(l label) int {
	o := s.Outline()
	start := o.LineEnd(l.to - 1)
	container := o.Runs[l.from].Box
	level := headingLevelAt(container)
	// Headings come wrapped with their buttons, so the container is the first that holds a list or enough text.
	for container.Parent != nil && o.Size(start, container.To) < 4*minPassageBytes && !s.hasListItem(start, container.To) {
		container = container.Parent
	}
	end := min(container.To, s.panelEnd(l))
	for i := start; i < end; i++ {
		s.effort++
		r := o.Runs[i]
		if !r.NewLine {
			continue
		}
		next := headingLevelAt(r.Box)
		if len(r.Text) <= maxLabelBytes && o.Size(i, o.LineEnd(i)) <= maxLabelBytes && i > start {
			key := vocab.Key(r.Text)
			standsOut := next > 0 || s.isLookalike(l, i) || r.Box.Within(1, atom.B, atom.Strong) != nil
			if s.term.Match(key) == 0 && (vocab.KindNamed(key) == vocab.List || standsOut && vocab.Words("section").In(key) || vocab.Known(key) && s.isLookalike(l, i)) {
				return i
			}
		}
		if next > 0 && (next < level || (next == level || level == 0) && !s.isSubheading(i, start)) {
			return i
		}
	}
	return end
}

// panelEnd returns the end of the box that l opens, if that is one of several like ones, and otherwise the end of the page.
func (p *Page) panelEnd(l label) int {
	o := p.Outline()
	for b := o.Runs[l.from].Box; b != nil && b.From == l.from; b = b.Parent {
		if b.To > o.LineEnd(l.to-1) && b.Tag() == atom.Div && b.Attr("class") != "" && headingLevelAt(o.Runs[l.from].Box) == 0 && len(o.Cards(b)) >= minCards {
			return b.To
		}
	}
	return len(o.Runs)
}

// isSubheading reports whether the heading at a run only divides the section: "For the sauce", "Step 2".
func (s *search) isSubheading(i, start int) bool {
	text := s.Outline().Runs[i].Text
	return s.term.Kind == vocab.List && (i == start || isStepNumber(text) || hasAnyPrefix(strings.ToLower(text), "for ", "für ", "pour ", "para ", "per "))
}

func headingLevelAt(b *outline.Box) int {
	if h := b.Within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6); h != nil {
		return dom.HeadingLevel(h.Node)
	}
	return 0
}

func (s *search) hasListItem(from, to int) bool {
	o := s.Outline()
	for i := from; i < to; i++ {
		if li := o.Runs[i].Box.Within(4, atom.Li); li != nil && li.From >= from && s.isItemText(i) {
			return true
		}
	}
	return false
}

// offerPassage offers the members or paragraphs of Runs[from:to], which stand at or under the run head.
func (s *search) offerPassage(head, from, to int, c candidate) bool {
	o := s.Outline()
	s.effort += to - from
	isList := s.term.Kind == vocab.List && !s.wantsCode() && !c.spelled || s.term.Concept.ID == "ingredients" || s.term.Concept.ID == "instructions"
	if s.field.Type == shape.Array || isList {
		c.texts, to = s.membersIn(from, to)
	} else {
		c.texts = s.paragraphsIn(from, to)
		c.features = c.features.If(o.Size(from, to) < minPassageBytes && !c.spelled, "looks.short-passage").
			If(s.term.Concept.ID == "description" && s.isOnlyLinks(from, to), "looks.only-links").
			If(s.term.Concept.ID == "description" && vocab.Key(o.Runs[head].Text) == "synopsis" && !c.spelled && !slices.ContainsFunc(c.texts, isSentence), "looks.usage")
	}
	if len(c.texts) == 1 && isList {
		if c.features = c.features.With("looks.one-item"); len(c.texts[0]) < minPassageBytes/2 && s.term.Concept.ID != "tags" && !c.spelled {
			return false // a stray word above a list that scripts fill in
		}
	}
	if len(c.texts) == 0 {
		return false
	}
	c.end, c.node, c.whole = to, o.Around(from, to).Node, len(c.texts) > 1 || s.field.Type != shape.Array || !isList
	return s.offerFrom(head, c)
}

func (s *search) paragraphsIn(from, to int) []string {
	o := s.Outline()
	if s.wantsCode() {
		if blocks := s.codeIn(from, to); len(blocks) > 0 && strings.Contains(s.term.Key+" "+s.term.Hint, "first") {
			return blocks[:1]
		} else if slices.ContainsFunc(blocks, declares) {
			return blocks
		}
	}
	if last := o.LineStart(to - 1); last > from && s.isLoneLink(last, to) && isSentence(o.Text(o.LineStart(last-1), last)) {
		to = last
	}
	texts := slices.DeleteFunc(s.blocksBesideFigures(from, to), func(line string) bool { return vocab.Words("action")[vocab.Key(line[:min(len(line), maxLabelBytes)])] })
	// Labelled facts may stand between a description's heading and its first sentence.
	if sentence := slices.IndexFunc(texts, isSentence); sentence > 0 && s.isLabel(from) && s.term.Concept.ID == "description" {
		return texts[sentence:]
	}
	return texts
}

// blocksBesideFigures returns the blocks of Runs[from:to] without the titles and captions of pictures.
func (p *Page) blocksBesideFigures(from, to int) (blocks []string) {
	o, start := p.Outline(), from
	for i := from; i < to; i = o.LineEnd(i) {
		if figure := p.figureAt(i); figure != nil && figure.To <= to && figure.To-figure.From < to-from {
			blocks, start, i = append(blocks, o.Blocks(start, i)...), figure.To, figure.To-1
		}
	}
	return append(blocks, o.Blocks(start, to)...)
}

// figureAt returns the outermost box that begins at a run and shows a picture with its caption, or nil.
func (p *Page) figureAt(i int) (figure *outline.Box) {
	for b, level := p.Outline().Runs[i].Box, 0; level < 5 && b != nil && b.From == i; b, level = b.Parent, level+1 {
		if (b.Tag() == atom.Figure || strings.HasSuffix(b.Attr("class"), "figure")) && dom.Find(b.Node, atom.Img) != nil {
			figure = b
		}
	}
	return figure
}

// declares reports whether a block of code has more than the lines that include headers.
func declares(code string) bool {
	return slices.ContainsFunc(strings.Split(code, "\n"), func(line string) bool { return line != "" && !strings.HasPrefix(line, "#include") })
}

// isLoneLink reports whether Runs[from:to] are one link that stands outside any paragraph or list, as a button does.
func (p *Page) isLoneLink(from, to int) bool {
	link := p.Outline().Runs[from].Box.Within(2, atom.A)
	return link != nil && link.To == to && link.Within(2, atom.P, atom.Li, atom.Dd, atom.Td) == nil
}

// codeIn returns the preformatted blocks in Runs[from:to].
func (p *Page) codeIn(from, to int) (blocks []string) {
	for i := from; i < to; i++ {
		if pre := p.Outline().Preformatted(i); pre != nil && pre.From == i && !pre.Hidden {
			blocks = append(blocks, outline.CodeText(pre))
		}
	}
	return blocks
}

// isStepNumber recognises "3", "3." and "Step 3".
func isStepNumber(text string) bool {
	word := strings.Trim(text, "0123456789.:)/ ")
	return len(word) < len(text) && (word == "" || len(word) < 12 && vocab.Words("step")[vocab.Key(word)])
}

func isSentence(line string) bool {
	return strings.HasSuffix(line, ".") || strings.HasSuffix(line, "!") || len(line) > minLeadBytes && strings.Contains(line, ". ")
}

func (p *Page) isOnlyLinks(from, to int) bool {
	return !slices.ContainsFunc(p.Outline().Runs[from:to], func(r outline.Run) bool { return len(r.Text) > len("•") && r.Box.Within(2, atom.A) == nil })
}
