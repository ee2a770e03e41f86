// Package records finds the lists of a page, whether tables or repeated cards, and splits their records into columns.
// It does not depend on any schema.
package records

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Form is the way in which a page lays a list out.
type Form string

// The forms of a list.
const (
	Table Form = "table"
	Cards Form = "cards"
	Links Form = "links"
)

// A List is a series of similar records. Like its page, it is not safe for concurrent use.
type List struct {
	Form    Form
	Records []Record
	// Prominence is 1 in the page's content, and falls toward 0 in side bars, menus and footers.
	Prominence float64
	// Likeness says how alike the records are, from 0 to 1.
	Likeness float64
	// Headed is true when the page names the list's columns.
	Headed bool

	weight  float64
	columns []*Column // split on first use
}

// A Record is one entry of a list.
type Record struct {
	// Sections are the headings that the record stands under, the nearest first.
	Sections *Section

	pieces []piece
	link   *box // the link that a record of a Links list is built around
}

// A piece is a part of the page that belongs to a record: a card, or one cell of a row.
type piece struct {
	*box
	slot   string // the same for the corresponding piece of every record
	header string
}

// A Section is a heading, a caption, or a row that divides a table.
type Section struct {
	Node  *html.Node
	Outer *Section

	level int
}

// Node returns the record's first element.
func (r Record) Node() *html.Node { return r.pieces[0].node }

// Holds reports whether n is part of the record.
func (r Record) Holds(n *html.Node) bool {
	return slices.ContainsFunc(r.pieces, func(p piece) bool { return dom.Contains(p.node, n) })
}

// Holders gives, for each record of inner, the index of l's record that it is a part of, or -1.
func (l *List) Holders(inner *List) []int {
	owners := map[*box]int{}
	for i, r := range l.Records {
		for _, p := range r.pieces {
			owners[p.box] = i
		}
	}
	holders := make([]int, len(inner.Records))
	for i, r := range inner.Records {
		holders[i] = -1
		first := r.pieces[0].box
		for b := first; b != nil && holders[i] < 0; b = b.parent {
			if owner, ok := owners[b]; ok && first != l.Records[owner].pieces[0].box {
				holders[i] = owner
			}
		}
	}
	return holders
}

// Weight is greatest for the list that is likeliest to be the page's main one.
func (l *List) Weight() float64 { return l.weight }

// Find returns the lists at or below root, the likeliest to be the main one first.
// They may overlap, as a list of sections does with the entries in those sections.
// Tabs and panels that are hidden at first count too, for less.
func Find(root *html.Node) []*List { return listsIn(measure(root, true)) }

func listsIn(top *box) []*List {
	return byWeight(slices.Concat(findTables(top), findCards([]*box{top}), findLinks(top)))
}

func byWeight(lists []*List) []*List {
	slices.SortStableFunc(lists, func(a, b *List) int { return cmp.Compare(b.weight, a.weight) })
	return lists
}

// underTitle favours the lists that follow the page's title with no other heading between.
const underTitle = 2

func newList(form Form, records []Record, likeness float64) *List {
	l := &List{Form: form, Records: records, Likeness: likeness}
	for i, r := range records {
		if i > 0 && r.Sections != nil && dom.Contains(records[i-1].Node(), r.Sections.Node) {
			records[i].Sections = records[i-1].Sections // a record's own heading opens no section
		}
		l.weight += substance(r.pieces)
		l.Prominence += r.pieces[0].prominence / float64(len(records))
	}
	l.weight *= l.Prominence * likeness
	s := records[0].Sections
	for s != nil && s.level == belowHeadings {
		s = s.Outer
	}
	if s != nil && s.level == 1 {
		l.weight *= underTitle
	}
	return l
}

// fullRecordBytes is the amount of text beyond which a record gains no more weight.
const fullRecordBytes = 300

// substance grows with what a record holds, but slowly: two records outweigh one of twice the size.
func substance(pieces []piece) float64 {
	var sum contents
	for _, p := range pieces {
		sum.add(p.contents)
	}
	s := math.Sqrt(float64(min(sum.bytes, fullRecordBytes) + 1))
	switch sum.texts + min(sum.images, 1) {
	case 0, 1:
		s *= 0.3 + 0.15*float64(min(sum.links, 1))
	case 2:
		s *= 0.7
	}
	if pieces[0].folded {
		s *= 0.5
	}
	if sum.links == 0 {
		s *= 0.6
	}
	if slices.ContainsFunc(pieces, func(p piece) bool { return 3*p.bytes > sum.bytes && p.holdsList() }) {
		s *= 0.25
	}
	return s
}
