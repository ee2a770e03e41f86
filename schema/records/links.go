package records

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// findLinks returns a list for each set of links whose addresses look alike.
// Pages that were written by hand have no other regularity.
func (s scope) findLinks() (lists []*List) {
	var patterns groups[string, *outline.Box]
	for b := range s.boxes {
		if b.links > 0 && b.standing <= Aside {
			if ref := linkOf(b.Node); ref != "" {
				patterns.add(patternOf(ref), b.Box)
			}
		}
	}
	for _, links := range patterns.all {
		if records := s.aroundLinks(links); len(records) > 1 || IsFile(linkOf(links[0].Node)) {
			lists = append(lists, s.newList(Links, records, weigh.Whole).with("list.by-address"))
		}
	}
	return lists
}

// aroundLinks makes a record of the largest box around each link that holds no other of the links.
func (s scope) aroundLinks(links []*outline.Box) (records []Record) {
	const shared = "\x00"
	owners := map[*outline.Box]string{}
	for _, link := range links {
		ref := linkOf(link.Node)
		for b := link; b != nil && owners[b] != shared && owners[b] != ref; b = b.Parent {
			if owners[b] == "" {
				owners[b] = ref
			} else {
				owners[b] = shared
			}
		}
	}
	taken := map[*outline.Box]bool{}
	for _, link := range links {
		b := link
		for b.Parent != nil && owners[b.Parent] != shared && s.facts[b.Parent.Index].bytes <= 4*fullRecordBytes && b.Tag() != atom.Tr && b.Tag() != atom.Li && s.holds(b.Parent.From) {
			b = b.Parent
		}
		if taken[b] {
			continue
		}
		line := s.lineOf(b)
		r := s.followedBy(piece{part: s.part(b)}, func(yield func(part) bool) {
			for run := line.From; run < line.To && (b.Holds(run) || yield(s.run(run))); {
				run++
			}
		})
		r.link, taken[b] = link, true
		records = append(records, r)
	}
	return records
}

// lineOf returns the line that b is on, if b is only a part of it and no other link is there. Otherwise it returns b's span.
func (p *Page) lineOf(b *outline.Box) outline.Span {
	const maxRuns = 8 // to either side
	if b.Empty() || b.Parent == nil || dom.IsBlock(b.Node) || b.Parent.Tag() == atom.Pre {
		return b.Span
	}
	line := b.Span
	for line.From > b.Parent.From && !p.Runs[line.From].NewLine && b.From-line.From < maxRuns {
		line.From--
	}
	for line.To < b.Parent.To && !p.Runs[line.To].NewLine && line.To-b.To < maxRuns {
		line.To++
	}
	isLinked := func(r outline.Run) bool { return r.Box.Within(2, atom.A) != nil }
	if line == b.Parent.Span || slices.ContainsFunc(p.Runs[line.From:b.From], isLinked) || slices.ContainsFunc(p.Runs[b.To:line.To], isLinked) {
		return b.Span
	}
	return line
}

// IsOfFiles reports whether l is the list of all links to files.
func (l *List) IsOfFiles() bool { return l.Form == Links && IsFile(linkOf(l.Records[0].link.Node)) }

// Outside returns the records of a list of links that are in the page's content but in no record of other, or nil.
func (l *List) Outside(other *List) *List {
	taken := map[*outline.Box]bool{}
	for _, r := range other.Records {
		for _, p := range r.pieces {
			taken[p.Box] = taken[p.Box] || !p.isText
		}
	}
	return l.Only(func(r Record) bool {
		b := r.link
		for b != nil && !taken[b] {
			b = b.Parent
		}
		return b == nil && l.page.facts[r.link.Index].standing == Content
	})
}
