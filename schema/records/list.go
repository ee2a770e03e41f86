// Package records finds the lists of a page, whether tables, repeated cards or sections, and splits their records into
// columns. It does not depend on any schema.
package records

import (
	"cmp"
	"math/bits"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/weigh"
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
	Form     Form
	Records  []Record
	Features weigh.Features // of a page's main list
	Standing Standing       // of its middle record
	Bytes    int            // of its text
	Headed   bool           // the page names its columns

	page     *Page
	likeness int // of the records' shapes, in thousandths
}

// A Record is one entry of a list.
type Record struct {
	// Section is the nearest heading, caption, lead-in or dividing row over the record. It may be nil.
	Section *outline.Section

	pieces []piece
	link   *outline.Box // the link that a record of a Links list is built around
}

// A piece is a part of the page that belongs to a record: a card, a heading, or one cell of a row.
type piece struct {
	part
	slot   string // the same for the corresponding piece of every record
	header string
	role   Role
}

// Box returns the record's first element.
func (r Record) Box() *outline.Box { return r.pieces[0].Box }

// Holds reports whether a run of text is part of the record.
func (r Record) Holds(run int) bool {
	return slices.ContainsFunc(r.pieces, func(p piece) bool { return p.Holds(run) })
}

func (r Record) sum() (sum facts) {
	for _, p := range r.pieces {
		sum.add(p.facts)
	}
	return sum
}

// Holders gives, for each record of inner, the index of l's record that it is a part of, or -1.
func (l *List) Holders(inner *List) []int {
	owners := map[*outline.Box]int{}
	for i, r := range l.Records {
		for _, p := range r.pieces {
			if !p.isText {
				owners[p.Box] = i
			}
		}
	}
	holders := make([]int, len(inner.Records))
	for i, r := range inner.Records {
		holders[i] = -1
		for b := r.Box(); b != nil && holders[i] < 0; b = b.Parent {
			if owner, ok := owners[b]; ok && r.Box() != l.Records[owner].Box() {
				holders[i] = owner
			}
		}
	}
	return holders
}

// Only returns the list of those records that pass a test, or nil if none does.
func (l *List) Only(keep func(Record) bool) *List {
	kept := *l
	if kept.Records = slices.DeleteFunc(slices.Clone(l.Records), func(r Record) bool { return !keep(r) }); len(kept.Records) == 0 {
		return nil
	}
	return &kept
}

// A scope is where lists are looked for: the whole page, or some of its sections.
type scope struct {
	*Page
	tops   []part // the largest parts in it
	spans  []outline.Span
	fewest int // records in a list
}

func (s scope) holds(run int) bool {
	_, found := slices.BinarySearchFunc(s.spans, run, func(span outline.Span, run int) int {
		if span.Holds(run) {
			return 0
		}
		return cmp.Compare(span.From, run)
	})
	return found
}

// boxes yields the boxes that are shown in the scope.
func (s scope) boxes(yield func(part) bool) {
	for _, top := range s.tops {
		for i := top.Index; !top.isText && i < top.End; i++ {
			if !s.facts[i].gone && !yield(s.part(s.Boxes[i])) {
				return
			}
		}
	}
}

// Find returns the page's lists, the likeliest to be the main one first.
// They may overlap, as a list of sections does with the entries in those sections.
func (p *Page) Find() []*List {
	if len(p.Boxes) == 0 {
		return nil
	}
	return p.whole().find()
}

func (p *Page) whole() scope {
	return scope{p, []part{p.part(p.Boxes[0])}, []outline.Span{p.Boxes[0].Span}, 2}
}

// FindUnder is Find for some sections, which are in order and do not overlap. There, one record is a list too.
func (p *Page) FindUnder(sections []*outline.Section) []*List {
	s := scope{Page: p, fewest: 1}
	for _, section := range sections {
		s.tops, s.spans = slices.AppendSeq(s.tops, p.partsOf(section)), append(s.spans, section.Span)
	}
	return s.find()
}

func (s scope) find() []*List {
	return byScore(slices.Concat(s.findTables(), s.findCards(s.tops), s.findSections(), s.findLinks()))
}

func byScore(lists []*List) []*List {
	scores := make(map[*List]weigh.Score, len(lists))
	for _, l := range lists {
		scores[l] = l.Features.Score()
	}
	slices.SortStableFunc(lists, func(a, b *List) int { return cmp.Compare(scores[b], scores[a]) })
	return lists
}

// fullRecordBytes is the amount of text beyond which a record counts for no more.
const fullRecordBytes = 300

// newList describes a list of records whose shapes are alike by some thousandths.
func (p *Page) newList(form Form, records []Record, likeness int) *List {
	n := len(records)
	l := &List{Form: form, Records: records, Standing: records[n/2].pieces[0].standing, page: p, likeness: likeness}
	var standings [Landmark + 1]int
	var size, bare, bareLinks, code, pairs, folded, unlinked, groups int
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	for i, r := range records {
		if r.Section == nil {
			r.Section = p.sectionOver(r.Box())
		}
		if i > 0 && r.Section != nil && records[i-1].Holds(r.Section.Head.From) {
			r.Section = records[i-1].Section // a record's own heading opens no section
		}
		records[i] = r
		sum := r.sum()
		values := sum.texts + min(sum.images, 1)
		l.Bytes, size = l.Bytes+sum.bytes, size+min(sum.bytes, fullRecordBytes)+1
		standings[r.pieces[0].standing]++
		count(&bare, values < 2 && sum.links == 0)
		count(&bareLinks, values < 2 && sum.links > 0)
		count(&code, len(r.pieces) == 1 && sum.texts > 0 && p.isCode(r.Box()))
		count(&pairs, values == 2)
		count(&folded, r.Box().Hidden)
		count(&unlinked, sum.links == 0)
		count(&groups, slices.ContainsFunc(r.pieces, func(b piece) bool { return 3*b.bytes > sum.bytes && !b.is(atom.Dd) && p.holdsList(b.part) }))
	}
	over := records[0].Section
	for over != nil && over.Level >= outline.Minor {
		over = over.Outer
	}
	l.Features = weigh.Of("list.any").If(over != nil && p.IsTitle(over), "list.under-title").
		And(Doubled("list.records", n, 1)).And(Doubled("list.record-size", size, n)).And(Doubled("list.likeness", likeness, weigh.Whole)).
		By("list.bare-texts", bare, n).By("list.bare-links", bareLinks, n).By("list.pairs", pairs, n).By("list.code", code, n).
		By("list.folded", folded, n).By("list.unlinked", unlinked, n).By("list.groups", groups, n).
		By("list.aside", standings[Aside], n).By("list.chrome", standings[Chrome], n).By("list.landmark", standings[Landmark], n)
	return l
}

func (p *Page) isCode(b *outline.Box) bool {
	pre := p.Preformatted(b.From)
	return pre != nil && pre.Span == b.Span
}

// with adds features to the list.
func (l *List) with(features ...weigh.Feature) *List {
	l.Features = l.Features.With(features...)
	return l
}

// Doubled returns a feature whose degree is how often whole must be doubled to give part. It is negative for a fraction.
func Doubled(feature weigh.Feature, part, whole int) weigh.Features {
	log2 := func(n int) int {
		n = max(n, 1)
		exponent := bits.Len(uint(n)) - 1
		return (exponent-1)*weigh.Whole + int(int64(n)*weigh.Whole>>exponent)
	}
	return weigh.Features{{Feature: feature, Degree: log2(part) - log2(whole)}}
}
