package content

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/script"
)

// longestMarker is the length, in bytes, of a marker such as "[note 12]".
const longestMarker = 16

// withNotes returns top, and then the notes that it refers to and does not hold, in page order.
func (p *page) withNotes(top *part) []*part {
	tops := []*part{top}
	shown := make([]bool, len(p.parts))
	keep := func(b *part) {
		if !shown[b.Index] && !b.holds(top) && !p.isExcluded(b) {
			p.restore(b, shown)
			tops = append(tops, b)
		}
	}
	targets := sync.OnceValue(p.targets)
	for i := 0; i < len(tops); i++ { // a note may refer to another
		markers, unlinked := p.markersIn(tops[i], shown)
		for _, marker := range markers {
			if target := targets()[p.fragment(marker)]; target != nil && !shown[target.Index] {
				for _, b := range p.noteAt(target, marker) {
					keep(b)
				}
			}
		}
		for j := p.core.Index; i == 0 && unlinked && j < len(p.parts); j++ {
			if b := &p.parts[j]; b.hint&note != 0 && b.Tag() != atom.Aside && (b.around|b.hint)&(comments|concealed) == 0 && !b.Empty() {
				keep(b)
			}
		}
	}
	notes := tops[1:]
	slices.SortFunc(notes, func(a, b *part) int { return a.Index - b.Index })
	tops, end := tops[:1], 0
	for _, b := range notes {
		inPlace := top.holds(b) && shown[b.up.Index] && !p.unwanted(b.Node)
		if b.Index >= end && !inPlace {
			tops, end = append(tops, b), b.End
		}
	}
	return tops
}

// markersIn marks what is shown of top, and returns its links to notes. unlinked says that it also has raised text
// with no link, whose notes can be known only by their names.
func (p *page) markersIn(top *part, shown []bool) (markers []*part, unlinked bool) {
	shown[top.Index] = true
	for b := range p.within(top) {
		shown[b.Index] = true
		if b.Tag() == atom.A && p.isMarker(b) {
			markers = append(markers, b)
		}
		unlinked = unlinked || b.Tag() == atom.Sup && b.links == 0 && !b.inLink
	}
	return markers, unlinked
}

// isMarker reports whether a link looks like a reference to a note. Bare numbers also lead to slides and pages.
func (p *page) isMarker(b *part) bool {
	if b.Empty() || b.text > longestMarker || !strings.Contains(b.Attr("href"), "#") {
		return false
	}
	text := p.Runs[b.From].Text
	isRaised := b.Within(2, atom.Sup) != nil || p.Runs[b.From].Box.Within(2, atom.Sup) != nil || strings.Contains(b.Attr("style")+b.up.Attr("style"), "super")
	isNumber := !strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsNumber)
	return isRaised || script.NamesNote(b.Node) || script.NamesNote(b.up.Node) || strings.ContainsAny(text, "[*†‡") || isNumber && p.inRunningText(b)
}

// fragment returns the id that a link names on its own page, or "".
func (p *page) fragment(link *part) string {
	address, id, _ := strings.Cut(link.Attr("href"), "#")
	if address != "" {
		here, _, _ := strings.Cut(p.doc.URL, "#")
		if there, _ := p.doc.Resolve(address); there != here {
			return ""
		}
	}
	if decoded, err := url.PathUnescape(id); err == nil {
		return decoded
	}
	return id
}

func (p *page) targets() map[string]*part {
	targets := map[string]*part{}
	for i := len(p.parts) - 1; i > 0; i-- {
		b := &p.parts[i]
		if b.Tag() == atom.A {
			targets[b.Attr("name")] = b
		}
		targets[b.Attr("id")] = b
	}
	delete(targets, "")
	return targets
}

// noteAt returns the parts that make up the note at a marker's target. A numbered list is taken whole, with its heading,
// since a marker such as "3–5" does not link to every note that it means.
func (p *page) noteAt(target, marker *part) []*part {
	b := target
	for b.up != nil && !dom.IsBlock(b.Node) && (b.Empty() || p.Size(b.From, b.To) <= longestMarker || !isSiteFrame(b.up)) {
		if b.Empty() && b.Next != nil && b.Next.From == b.From && dom.IsBlock(b.Next.Node) { // an anchor before its note
			b = &p.parts[b.Next.Index]
		} else {
			b = b.up
		}
	}
	for b.up != nil && (b.Tag() == atom.Td || b.Tag() == atom.Th || b.Tag() == atom.P && b.up.Tag() == atom.Li ||
		b.Tag() != atom.Dt && p.isLabel(b) && p.Size(b.up.From, b.up.To) < longestTeaser) {
		b = b.up
	}
	switch {
	case b.up == nil || b.Empty() || b.holds(marker) || b.hint&comments != 0 || b.Tag() == atom.Nav:
		return nil
	case b.Tag() == atom.Dt && b.Next != nil:
		return []*part{b, &p.parts[b.Next.Index]}
	case b.Tag() == atom.Li && b.up.Tag() == atom.Ol:
		if b = b.up; b.Index > 0 && b.From > 0 {
			if heading := p.parts[p.Runs[b.From-1].Box.Index].block; heading.isHeading() && heading.Next == b.Box {
				return []*part{heading, b}
			}
		}
	case b.hint&note == 0 && b.lines > 1 && (b.headings > 0 || b.linked*2 > b.text || isSiteFrame(b)):
		return nil
	}
	return []*part{b}
}

// isLabel reports whether b holds no more than a note's number.
func (p *page) isLabel(b *part) bool {
	return p.Size(b.From, b.To) <= longestMarker && !strings.ContainsFunc(p.Text(b.From, b.To), unicode.IsLetter)
}

func isSiteFrame(b *part) bool { return b.Tag() == atom.Footer || b.Tag() == atom.Body }

func (p *page) isExcluded(b *part) bool {
	for ; b != nil; b = b.up {
		if p.excluded(b.Node) {
			return true
		}
	}
	return false
}

// restore takes back a part that was dropped, with all that it holds but menus and buttons.
func (p *page) restore(top *part, shown []bool) {
	for i := top.Index; i < top.End; i++ {
		b := &p.parts[i]
		b.dropped = b != top && (b.Tag() == atom.Nav || b.Tag() == atom.Button || b.hint&spoken != 0)
		shown[i] = true
	}
}
