package records

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// minOverlap is how much of the usual outline a record must share to belong to its list.
const minOverlap = 0.3

// findCards returns the lists below a family. A family is boxes of one kind whose parents are also a family. Boxes with
// different parents can thus form one list, which joins a list that is split over sections or over the rows of a grid.
func findCards(family []*box) []*List {
	var lists []*List
	for _, b := range family {
		if rows := flatGrid(b); len(rows) > 0 {
			l := newList(Cards, rows, 1)
			l.Headed = true
			lists = append(lists, l)
		}
	}
	for _, kin := range families(family) {
		if repeats(kin) && canBeCard(kin[0]) {
			lists = appendCards(lists, alone(kin))
			lists = appendCards(lists, withFollowers(kin))
		}
		if len(kin) == 1 && isLoneCard(kin[0]) {
			lists = append(lists, newList(Cards, alone(kin), loneLikeness))
		}
		lists = append(lists, findCards(kin)...)
	}
	return lists
}

// loneLikeness ranks a single card below any list.
const loneLikeness = 0.2

// isLoneCard recognises, by its name, the one card that a listing's last page may have.
func isLoneCard(b *box) bool {
	if b.texts < 2 || b.subject || b.holdsList() {
		return false
	}
	return b.is(atom.Article) || b.is(atom.Li) || slices.ContainsFunc(b.classes, func(class string) bool {
		return vocab.Words("card")[strings.ToLower(class[strings.LastIndexAny(class, "-_")+1:])]
	})
}

func canBeCard(b *box) bool {
	switch b.node.DataAtom {
	case atom.Tr, atom.Thead, atom.Th, atom.Source:
		return false
	case atom.Td: // unless the table only lays cards out
		return b.texts+b.images > 2
	}
	return true
}

// families sorts the children of parents by tag and by their most widely shared class.
func families(parents []*box) [][]*box {
	type kind struct {
		tag, class string
		prominence float64
	}
	var kids []*box
	shared := map[kind]int{}
	for _, parent := range parents {
		for _, b := range parent.kids {
			if b.isText() || b.empty() {
				continue
			}
			kids = append(kids, b)
			for _, class := range b.classes {
				shared[kind{b.node.Data, class, b.prominence}]++
			}
		}
	}
	var sorted [][]*box
	places := map[kind]int{}
	for _, b := range kids {
		best, most := kind{b.node.Data, "", b.prominence}, 0
		for _, class := range b.classes {
			if k := (kind{b.node.Data, class, b.prominence}); shared[k] > most && !b.is(atom.Li) {
				best, most = k, shared[k]
			}
		}
		if _, ok := places[best]; !ok {
			places[best] = len(sorted)
			sorted = append(sorted, nil)
		}
		sorted[places[best]] = append(sorted[places[best]], b)
	}
	return sorted
}

// repeats reports whether any two of the boxes are siblings.
func repeats(kin []*box) bool {
	for i := 1; i < len(kin); i++ {
		if kin[i].parent == kin[i-1].parent {
			return true
		}
	}
	return false
}

func alone(kin []*box) []Record {
	records := make([]Record, len(kin))
	for i, b := range kin {
		records[i] = Record{Sections: b.section, pieces: []piece{{box: b}}}
	}
	return records
}

// maxFollowers bounds the siblings that one record includes after its first element.
const maxFollowers = 24

// maxBulletBytes bounds a mark or a number before an entry.
const maxBulletBytes = 4

// withFollowers makes a record of each box and the siblings up to the next box, such as a heading and its paragraphs.
// It returns nil unless most boxes have such siblings.
func withFollowers(kin []*box) []Record {
	records := alone(kin)
	followed := 0
	for i, lead := range kin {
		if line := lead.line(); line[0].isText() && line[0].bytes > maxBulletBytes {
			continue // its record began earlier on the line
		}
		siblings := lead.parent.kids[lead.index+1:]
		if i+1 < len(kin) && kin[i+1].parent == lead.parent {
			siblings = siblings[:kin[i+1].index-lead.index-1]
		}
		seen := map[string]int{}
		for _, b := range siblings[:min(len(siblings), maxFollowers)] {
			if level := dom.HeadingLevel(b.node); level > 0 && (dom.HeadingLevel(lead.node) == 0 || level <= dom.HeadingLevel(lead.node)) {
				break
			}
			if !b.empty() {
				records[i].pieces = append(records[i].pieces, piece{box: b, slot: "+" + step(b, seen)})
			}
		}
		if len(records[i].pieces) > 1 {
			followed++
		}
	}
	if 4*followed < 3*len(kin) || followed < 2 {
		return nil
	}
	return records
}

// step names b among its siblings; seen counts the names given so far.
func step(b *box, seen map[string]int) string {
	name := b.node.Data
	switch {
	case b.isText():
		name = "text"
	case dom.HasAttr(b.node, "itemprop"):
		name += "." + dom.Attr(b.node, "itemprop")
	case len(b.classes) > 0:
		name += "." + b.classes[0]
		if len(b.classes) > 1 && dom.IsBlock(b.node) {
			name += "." + b.classes[1]
		}
	}
	seen[name]++
	if n := seen[name]; n > 1 {
		name += ":" + strconv.Itoa(n)
	}
	return name
}

// appendCards adds the list of those records that resemble one another, if there is one.
func appendCards(lists []*List, records []Record) []*List {
	if len(records) < 2 {
		return lists
	}
	records, headed := takeHeaderCard(records)
	outlines := make([]outline, len(records))
	for i, r := range records {
		var sum contents
		for _, p := range r.pieces {
			sum.add(p.contents)
		}
		outlines[i] = sum.outline
	}
	usual := usualOutline(outlines)
	var alike []Record
	likeness := 0.0
	for i, r := range records {
		if overlap := usual.overlap(outlines[i]); overlap >= minOverlap && (!r.pieces[0].subject || len(records) >= 4) {
			alike = append(alike, r)
			likeness += overlap
		}
	}
	if len(alike) < 2 {
		return lists
	}
	l := newList(Cards, alike, likeness/float64(len(alike))*variety(alike)*linkLikeness(alike)*flatness(alike))
	l.Headed = headed
	return append(lists, l)
}

// variety is low when short records begin with the same few words: those are
// the labelled fields of some larger records.
func variety(records []Record) float64 {
	openings := map[string]bool{}
	distinct := 0
	for _, r := range records {
		b := r.pieces[0].box
		if b.texts > 2 || b.texts == 0 || b.links > 0 {
			distinct++
			continue
		}
		for !b.isText() {
			b = b.kids[slices.IndexFunc(b.kids, func(kid *box) bool { return kid.texts > 0 })]
		}
		if !openings[b.node.Data] {
			openings[b.node.Data] = true
			distinct++
		}
	}
	return float64(distinct) / float64(len(records))
}

// linkLikeness is low when siblings link to different kinds of URL while their parents begin with similar links. Such
// siblings are parts of larger records, such as a profile, an office and a map.
func linkLikeness(records []Record) float64 {
	var siblings, parents struct{ all, alike int }
	var previous *box
	var last, opening string
	for _, r := range records {
		b := r.pieces[0].box
		if b.links == 0 {
			continue
		}
		pattern, count := patternOf(b.firstLink()), &siblings
		like := pattern == last
		if previous == nil || previous.parent != b.parent {
			count, like, opening = &parents, pattern == opening, pattern
		}
		if count.all++; like {
			count.alike++
		}
		previous, last = b, pattern
	}
	if parents.all > 2 && 2*parents.alike > parents.all && 2*siblings.alike < siblings.all {
		return 0.3
	}
	return 1
}

// flatness is low when a heading is followed by several like cards: the records are then sections of a longer list.
func flatness(records []Record) float64 {
	for _, r := range records {
		for i := 2; i < len(r.pieces); i++ {
			if a, b := r.pieces[i-1], r.pieces[i]; a.outline == b.outline && a.links > 0 && a.texts > 1 && !a.is(atom.P) && dom.HeadingLevel(r.Node()) > 0 {
				return 0.25
			}
		}
	}
	return 1
}

// holdsList reports whether b is mostly a series of entries, as a section or a grid's row is.
func (b *box) holdsList() bool {
	if b.is(atom.Table) && slices.ContainsFunc(gridOf(b), func(r row) bool { return r.filled() > 1 && isMarkedHeader(r) }) {
		return true
	}
	type sort struct {
		outline
		pattern string // set for a bare link only: a card has several links, of different kinds
	}
	bytes := map[sort]int{}
	for _, kid := range b.kids {
		if 4*kid.bytes > 3*b.bytes {
			return kid.holdsList()
		}
		if kid.links > 0 || kid.texts > 1 && dom.HeadingLevel(kid.kids[0].node) > 0 {
			key := sort{outline: kid.outline}
			if kid.is(atom.A) {
				key.pattern = patternOf(linkOf(kid.node))
			}
			if bytes[key] > 0 && 2*(bytes[key]+kid.bytes) > b.bytes {
				return true
			}
			bytes[key] += kid.bytes
		}
	}
	return false
}
