package evidence

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
)

// sectionOf returns the section that l heads, or nil.
func (p *Page) sectionOf(l label) *outline.Section {
	sections := p.Outline().Sections()
	at, _ := slices.BinarySearchFunc(sections, l.from, func(s *outline.Section, run int) int { return cmp.Compare(s.Head.To, run+1) })
	if at == len(sections) || !sections[at].Head.Holds(l.from) || l.rest != "" {
		return nil
	}
	return sections[at]
}

// contentEnd returns where a section's own text ends. On a page without containers, the last section runs on into the footer.
func (p *Page) contentEnd(section *outline.Section) int {
	o, to := p.Outline(), section.To
	own := p.zonesOf(section.Head)
	for to > section.From+1 && (p.zonesOf(o.Runs[to-1].Box)&^own&chrome != 0 || o.Runs[to-1].Box.Within(2, atom.Address) != nil && o.Runs[section.From].Box.Within(2, atom.Address) == nil) {
		to--
	}
	if section.To < len(o.Runs)-maxCaptionRuns {
		return to
	}
	for _, b := range o.Boxes[section.Head.End:] {
		if b.Tag() == atom.Hr && b.From > section.From && b.From < to && b.Parent.Contains(section.Head) && o.Size(b.From, to) <= maxValueBytes {
			return b.From
		}
	}
	return to
}

// isInEntry reports whether a run belongs to one of several entries, such as a class's methods, and so not to the page's subject.
func (p *Page) isInEntry(i int) bool {
	const maxLevels = 6
	section := p.Outline().SectionAt(i)
	for level := 0; section != nil && level < maxLevels && section.Head.From > p.headline().at; level, section = level+1, section.Outer {
		if p.entries()[section] {
			return true
		}
	}
	return false
}

// findEntries returns the sections that are headed by a signature or an identifier, or open with a label that has other values
// elsewhere, but for the one that is the subject.
func (p *Page) findEntries() map[*outline.Section]bool {
	o, entries := p.Outline(), map[*outline.Section]bool{}
	values := map[string]string{} // by the text before it; "" once that has several
	for _, l := range p.labels() {
		if text := o.Runs[l.from].Text; l.form == colon && l.rest == "" && l.to < len(o.Runs) {
			if known, seen := values[text]; !seen {
				values[text] = o.Runs[l.to].Text
			} else if known != o.Runs[l.to].Text {
				values[text] = ""
			}
		}
	}
	for _, section := range o.Sections() {
		if section.Empty() || section.Head.From <= p.headline().at {
			continue
		}
		if known, seen := values[o.Runs[section.From].Text]; seen && known == "" && section.Level != outline.Minor {
			entries[section] = true
		}
		title, first := section.Title, o.Runs[section.Head.From].Box
		isCode := first.Within(2, atom.Code, atom.Tt) != nil || strings.Contains(title, "::") || strings.ContainsAny(title, "_") && !strings.Contains(title, " ")
		if name, _, isCall := strings.Cut(title, "("); isCode || isCall && !strings.HasSuffix(name, " ") && !strings.Contains(title, "(s)") ||
			section.Outer != nil && section.Outer.Head.From > p.headline().at && p.opensWithSignature(section) {
			entries[section] = true
		}
	}
	delete(entries, p.subjectAmong(entries))
	return entries
}

// opensWithSignature reports whether a section's first line repeats its one-word title, as a declaration does.
func (p *Page) opensWithSignature(section *outline.Section) bool {
	o := p.Outline()
	end := min(section.To, o.LineEnd(section.From))
	return !strings.Contains(section.Title, " ") && end > section.From+1 &&
		slices.ContainsFunc(o.Runs[section.From:end], func(r outline.Run) bool { return r.Text == section.Title })
}

func (p *Page) isUnderSubheading(i int) bool {
	section := p.Outline().SectionAt(i)
	return section != nil && section.Head.From > p.headline().at && section.Level != outline.Minor
}

// subjectAmong returns the entry that the page is about, or nil. It stands under no subheading, and holds all the other
// entries or opens the page with the headline's name.
func (p *Page) subjectAmong(entries map[*outline.Section]bool) *outline.Section {
	sections, h := p.Outline().Sections(), p.headline()
	at := slices.IndexFunc(sections, func(s *outline.Section) bool { return entries[s] })
	if at < 0 || sections[at].Outer != nil && sections[at].Outer.Head.From > h.at {
		return nil
	}
	first := sections[at]
	name, _, _ := strings.Cut(first.Title, "(")
	if h.text != "" && strings.HasSuffix(strings.TrimSpace(name), h.text) ||
		!slices.ContainsFunc(sections[at+1:], func(s *outline.Section) bool { return entries[s] && !first.Holds(s.Head.From) }) {
		return first
	}
	return nil
}

// isTopSection reports whether a heading stands under no other but the headline.
func (p *Page) isTopSection(heading *outline.Box) bool {
	outer := p.Outline().SectionAt(heading.From)
	return outer == nil || outer.Head.From <= p.headline().at
}
