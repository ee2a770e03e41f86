package records

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// findCards returns the lists among some parts and below them. It sorts them into families of one kind, and then does
// the same with all the children of each family. Boxes with different parents can thus form one list, which joins a
// list that is split over sections or over the rows of a grid.
func (s scope) findCards(parts []part) (lists []*List) {
	var byStanding [Landmark + 1][]*outline.Box
	for _, b := range parts {
		if !b.isText && !b.blank() {
			byStanding[b.standing] = append(byStanding[b.standing], b.Box)
		}
	}
	for _, boxes := range byStanding {
		for _, kin := range s.Kinds(boxes) {
			if first := s.part(kin[0]); repeats(kin) && canBeCard(first) {
				lists = s.appendCards(s.appendCards(lists, s.alone(kin)), s.withFollowers(kin))
			} else if len(kin) == 1 && s.isLoneCard(first) || s.fewest == 1 && first.is(atom.Li) {
				lists = append(lists, s.newList(Cards, s.alone(kin), weigh.Whole).with("list.lone"))
			}
			var below []part
			for _, b := range kin {
				start := len(below)
				below = slices.AppendSeq(below, s.parts(b.Span, b.Index+1, b.End))
				if l := cmp.Or(s.ariaGrid(b), s.flatGrid(below[start:])); l != nil {
					lists = append(lists, l)
				}
			}
			lists = append(lists, s.findCards(below)...)
		}
	}
	return lists
}

// isLoneCard recognises, by its name, the one card that a listing's last page may have.
func (p *Page) isLoneCard(b part) bool {
	return b.texts > 1 && !b.subject && (b.is(atom.Article, atom.Li) || slices.ContainsFunc(p.Classes(b.Box), func(class string) bool {
		return vocab.Words("card")[strings.ToLower(class[strings.LastIndexAny(class, "-_")+1:])]
	})) && !p.holdsList(b)
}

func canBeCard(b part) bool {
	if b.is(atom.Td) { // unless the table only lays cards out
		return b.texts+b.images > 2
	}
	return !b.is(atom.Tr, atom.Thead, atom.Th, atom.Source, atom.Dd)
}

// repeats reports whether any two of the boxes are siblings.
func repeats(kin []*outline.Box) bool {
	for i := 1; i < len(kin); i++ {
		if kin[i].Parent == kin[i-1].Parent {
			return true
		}
	}
	return false
}

func (p *Page) alone(kin []*outline.Box) []Record {
	records := make([]Record, len(kin))
	for i, b := range kin {
		records[i].pieces = []piece{{part: p.part(b)}}
	}
	return records
}

// maxBulletBytes bounds a mark or a number before an entry.
const maxBulletBytes = 4

// withFollowers makes a record of each box and the siblings up to the next box or heading, such as a link and its remark.
// It returns nil unless most boxes have such siblings. Headings and terms are left to findSections.
func (p *Page) withFollowers(kin []*outline.Box) []Record {
	if dom.HeadingLevel(kin[0].Node) > 0 || kin[0].Tag() == atom.Dt {
		return nil
	}
	records := p.alone(kin)
	for i, lead := range kin {
		if line := p.lineOf(lead); p.Size(line.From, lead.From) > maxBulletBytes {
			continue // its record began earlier on the line
		}
		span, end := outline.Span{From: lead.To, To: lead.Parent.To}, lead.Parent.End
		if i+1 < len(kin) && kin[i+1].Parent == lead.Parent {
			span.To, end = kin[i+1].From, kin[i+1].Index
		}
		records[i] = p.followedBy(records[i].pieces[0], p.parts(span, lead.End, end))
	}
	if n := followed(records); 4*n < 3*len(kin) || n < 2 {
		return nil
	}
	return records
}

// maxPieces bounds the parts that one record includes with its first element.
const maxPieces = 32

// followedBy makes a record of a lead and the parts after it. Only a term's record goes on past a heading.
func (p *Page) followedBy(lead piece, parts iter.Seq[part]) Record {
	r, seen := Record{pieces: []piece{lead}}, map[string]int{}
	for b := range parts {
		if len(r.pieces) == maxPieces || lead.role != Term && b.headingLevel() > 0 {
			break
		}
		if !b.blank() {
			r.pieces = append(r.pieces, piece{part: b, slot: "+" + p.step(b, seen)})
		}
	}
	return r
}

func followed(records []Record) (n int) {
	for _, r := range records {
		n += min(len(r.pieces)-1, 1)
	}
	return n
}

// step names b among its siblings; seen counts the names given so far.
func (p *Page) step(b part, seen map[string]int) string {
	name := b.Node.Data
	switch classes := p.Classes(b.Box); {
	case b.isText:
		name = "text"
	case b.Attr("itemprop") != "":
		name += "." + b.Attr("itemprop")
	case len(classes) > 1 && dom.IsBlock(b.Node):
		name += "." + classes[0] + "." + classes[1]
	case len(classes) > 0:
		name += "." + classes[0]
	}
	if seen[name]++; seen[name] > 1 {
		name += ":" + strconv.Itoa(seen[name])
	}
	return name
}

func (p *Page) shape(r Record) (shape outline.Shape) {
	for _, b := range r.pieces {
		if !b.isText {
			shape = shape.With(p.Shape(b.Box))
		}
	}
	return shape
}

// appendCards adds the list of those records that resemble one another, if there is one. The items of one list element
// stay together, whatever their shape.
func (p *Page) appendCards(lists []*List, records []Record) []*List {
	if len(records) < 2 {
		return lists
	}
	records, headed := p.takeHeaderCard(records)
	if len(records) < 4 {
		records = slices.DeleteFunc(records, func(r Record) bool { return r.pieces[0].subject })
	}
	alike, likeness := outline.Alike(records, p.shape)
	if alike == nil {
		return lists
	}
	if len(alike) < len(records) && records[0].pieces[0].is(atom.Li) {
		parents := map[*outline.Box]bool{}
		for _, r := range alike {
			parents[r.Box().Parent] = true
		}
		alike = slices.DeleteFunc(records, func(r Record) bool { return !parents[r.Box().Parent] })
	}
	l := p.newList(Cards, alike, likeness)
	l.Headed, l.Features = headed, l.Features.And(p.variety(alike)).If(p.linksDiffer(alike), "list.links-differ")
	return append(lists, l)
}

// variety is low when short records begin with the same few words: those are the labelled fields of some larger records.
func (p *Page) variety(records []Record) weigh.Features {
	openings, repeated := map[string]bool{}, 0
	for _, r := range records {
		if b := r.pieces[0]; b.texts > 0 && b.texts <= 2 && b.links == 0 {
			if openings[p.Runs[b.From].Text] {
				repeated++
			}
			openings[p.Runs[b.From].Text] = true
		}
	}
	return Doubled("list.variety", len(records)-repeated, len(records))
}

// linksDiffer reports whether siblings link to different kinds of URL while their parents begin with similar links. Such
// siblings are parts of larger records, such as a profile, an office and a map.
func (p *Page) linksDiffer(records []Record) bool {
	var siblings, parents struct{ all, alike int }
	var parent *outline.Box
	var last, opening string
	for _, r := range records {
		b := r.pieces[0]
		if b.links == 0 {
			continue
		}
		link := b.Index
		for linkOf(p.Boxes[link].Node) == "" {
			link++
		}
		pattern, count := patternOf(linkOf(p.Boxes[link].Node)), &siblings
		like := pattern == last
		if parent != b.Parent {
			count, like, opening = &parents, pattern == opening, pattern
		}
		if count.all++; like {
			count.alike++
		}
		parent, last = b.Parent, pattern
	}
	return parents.all > 2 && 2*parents.alike > parents.all && 2*siblings.alike < siblings.all
}

// holdsList reports whether b is mostly a series of entries, as a section or a grid's row is.
func (p *Page) holdsList(b part) bool {
	if b.texts+b.links < 2 {
		return false
	}
	if b.is(atom.Table) && slices.ContainsFunc(p.gridOf(b), func(r row) bool { return r.filled() > 1 && r.isMarkedHeader() }) {
		return true
	}
	type sort struct {
		outline.Shape
		pattern string // set for a bare link only: a card has several links, of different kinds
	}
	bytes := map[sort]int{}
	for kid := range p.parts(b.Span, b.Index+1, b.End) {
		if 4*kid.bytes > 3*b.bytes {
			return p.holdsList(kid)
		}
		if kid.links > 0 || kid.texts > 1 && kid.Child != nil && dom.HeadingLevel(kid.Child.Node) > 0 {
			key := sort{Shape: p.Shape(kid.Box)}
			if kid.is(atom.A) {
				key.pattern = patternOf(linkOf(kid.Node))
			}
			if bytes[key] > 0 && 2*(bytes[key]+kid.bytes) > b.bytes {
				return true
			}
			bytes[key] += kid.bytes
		}
	}
	return false
}
