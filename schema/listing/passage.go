package listing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/records"
)

// passage returns the prose of a cell and of the like paragraphs or definitions around it, without what other wants have there.
func (m *mapping) passage(c choice, cell records.Cell) []string {
	span, taken := cell.Span, m.taken(c, cell.Record)
	if b := m.Around(cell.From, cell.To).Within(2, atom.P, atom.Dd); b != nil && b.Span == span && c.cut == uncut {
		span = m.withNeighbours(b, cell.Record, taken, c.label == "")
	}
	lines := m.paragraphs(span, taken)
	if lead, ok := strings.CutSuffix(m.Text(cell.From, cell.To), cell.Value); !ok {
		return []string{cell.Value}
	} else if span.From == cell.From && len(lines) > 0 { // a label or a term is no part of the prose
		lines[0] = lines[0][min(len(lead), len(lines[0])):]
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// taken returns the labelled values that other wants have in a record, with their labels.
func (m *mapping) taken(own choice, record int) (spans []outline.Span) {
	for i, chosen := range m.choices {
		for _, c := range chosen {
			cell := c.cellIn(record)
			if i == own.want || c.Kind != records.Text || cell.Value == "" || c.cut != uncut || m.wants[i].isInSetPhrase() && !c.named {
				continue
			}
			if c.Label != "" && cell.From > 0 && !strings.HasPrefix(m.Runs[cell.From].Text, c.Label) {
				cell.From = m.LineStart(cell.From - 1)
			}
			if c.Label != "" || m.Runs[cell.From].NewLine && m.LineEnd(cell.To-1) == cell.To {
				spans = append(spans, cell.Span)
			}
		}
	}
	return spans
}

// withNeighbours returns the span of a paragraph or definition with the like ones, lists and code that are next to it in its record.
func (m *mapping) withNeighbours(own *outline.Box, record int, taken []outline.Span, backward bool) outline.Span {
	belongs := func(b *outline.Box) bool {
		if b == nil || !m.list.Records[record].Holds(b.From) || slices.ContainsFunc(taken, func(s outline.Span) bool { return s.Holds(b.From) || b.Holds(s.From) }) {
			return false
		}
		if b.Tag() == own.Tag() {
			return b.Attr("class") == own.Attr("class") && (b.Tag() == atom.Dd || endsSentence(m.Runs[b.To-1].Text))
		}
		return b.From > own.From && (b.Tag() == atom.Pre || (b.Tag() == atom.Ul || b.Tag() == atom.Ol) && !isLinkList(records.Cell{Box: b}))
	}
	span := own.Span
	for backward && span.From > own.Parent.From {
		b := m.Runs[span.From-1].Box
		for b != own.Parent && b.Parent != own.Parent {
			b = b.Parent
		}
		if backward = b != own.Parent && belongs(b); backward {
			span.From = b.From
		}
	}
	for b := own.NextFilled(); belongs(b); b = b.NextFilled() {
		span.To = b.To
	}
	return span
}

// paragraphs returns the lines of a span that begin outside the skipped ones. Preformatted text is one, with its line breaks.
func (p *Page) paragraphs(span outline.Span, skipped []outline.Span) (lines []string) {
	for from, to := span.From, 0; from < span.To; from = to {
		to = min(p.LineEnd(from), span.To)
		if pre := p.Preformatted(from); pre != nil && pre.From == from && pre.To <= span.To {
			to = pre.To
		}
		isHidden := p.Runs[from].Box.Hidden && !p.Runs[span.From].Box.Hidden
		if !isHidden && !slices.ContainsFunc(skipped, func(s outline.Span) bool { return s.Holds(from) && s.From > span.From }) {
			lines = append(lines, p.Blocks(from, to)...)
		}
	}
	return lines
}
