package outline

import (
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// cards holds what has been worked out about repeated boxes. Each part is filled on first use.
type cards struct {
	classes map[string][]string // by class attribute
	shapes  []Shape             // by box
	rows    map[*Box][]*Box     // by card; a parent's first child is listed once its children are sorted
}

// Cards returns b with those of its siblings that are of its kind and of like shape, or nil if there are none.
// A parent's children are examined once, however many of them are asked about.
func (o *Outline) Cards(b *Box) []*Box {
	if b.Parent == nil || b.Parent.Child.Next == nil {
		return nil
	}
	if _, sorted := o.rows[b.Parent.Child]; !sorted {
		if o.rows == nil {
			o.rows = map[*Box][]*Box{}
		}
		o.rows[b.Parent.Child] = nil
		for _, kin := range o.Kinds(slices.Collect(b.Parent.Children())) {
			if len(kin) > 1 {
				row, _ := Alike(kin, o.Shape)
				for _, card := range row {
					o.rows[card] = row
				}
			}
		}
	}
	return o.rows[b]
}

// Kinds sorts boxes by tag and by their most widely shared class, and keeps their order. List items are all of one kind.
func (o *Outline) Kinds(boxes []*Box) [][]*Box {
	if len(boxes) == 1 {
		return [][]*Box{boxes}
	}
	type kind struct{ tag, class string }
	shared := map[kind]int{}
	for _, b := range boxes {
		for _, class := range o.Classes(b) {
			shared[kind{b.Node.Data, class}]++
		}
	}
	var sorted [][]*Box
	places := map[kind]int{}
	for _, b := range boxes {
		best, most := kind{tag: b.Node.Data}, 0
		for _, class := range o.Classes(b) {
			if k := (kind{b.Node.Data, class}); shared[k] > most && b.Tag() != atom.Li {
				best, most = k, shared[k]
			}
		}
		if _, ok := places[best]; !ok {
			places[best], sorted = len(sorted), append(sorted, nil)
		}
		sorted[places[best]] = append(sorted[places[best]], b)
	}
	return sorted
}

// Alike returns the items that share at least three tenths of the usual shape, if there are several,
// and the thousandths that they share on average.
func Alike[T any](items []T, shapeOf func(T) Shape) (alike []T, likeness int) {
	const leastOverlap = 300
	var counts [256]int
	var usual Shape
	for _, item := range items {
		for i, word := range shapeOf(item) {
			for ; word != 0; word &= word - 1 {
				bit := i*64 + bits.TrailingZeros64(word)
				if counts[bit]++; 2*counts[bit] > len(items) {
					usual[i] |= word & -word
				}
			}
		}
	}
	for _, item := range items {
		if overlap := usual.Overlap(shapeOf(item)); overlap >= leastOverlap {
			alike, likeness = append(alike, item), likeness+overlap
		}
	}
	if len(alike) < 2 {
		return nil, 0
	}
	return alike, likeness / len(alike)
}

// A Shape is a hashed set of the tags and first classes in a box.
type Shape [4]uint64

// Shape returns the shape of b and all that is in it.
func (o *Outline) Shape(b *Box) Shape {
	if o.shapes == nil {
		o.shapes = make([]Shape, len(o.Boxes))
	}
	s := &o.shapes[b.Index]
	if *s == (Shape{}) {
		s.mark(b.Node.Data)
		if classes := o.Classes(b); len(classes) > 0 {
			s.mark(classes[0])
		}
		for child := range b.Children() {
			*s = s.With(o.Shape(child))
		}
	}
	return *s
}

func (s *Shape) mark(name string) {
	var h uint32
	for i := range len(name) {
		h = (h ^ uint32(name[i])) * 16777619
	}
	bit := uint8(h ^ h>>8 ^ h>>16)
	s[bit/64] |= 1 << (bit % 64)
}

// With returns the shape of two boxes together.
func (s Shape) With(other Shape) Shape {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Overlap returns the thousandths of their marks that two shapes have in common.
func (s Shape) Overlap(other Shape) int {
	both, either := 0, 0
	for i := range s {
		both += bits.OnesCount64(s[i] & other[i])
		either += bits.OnesCount64(s[i] | other[i])
	}
	return 1000 * both / max(either, 1)
}

// Classes returns the StableClasses of b.
func (o *Outline) Classes(b *Box) []string {
	attribute := b.Attr("class")
	classes, known := o.classes[attribute]
	if !known && attribute != "" {
		if o.classes == nil {
			o.classes = map[string][]string{}
		}
		classes = StableClasses(attribute)
		o.classes[attribute] = classes
	}
	return classes
}

// StableClasses returns the names in a class attribute that similar elements share. It strips serial numbers, and omits
// classes that only mark a state or an alternating row.
func StableClasses(attribute string) []string {
	var classes []string
	for class := range strings.FieldsSeq(attribute) {
		class = strings.TrimRight(class, "0123456789")
		if class != "" && !vocab.Words("state").In(vocab.Key(class)) {
			classes = append(classes, class)
		}
	}
	return classes
}
