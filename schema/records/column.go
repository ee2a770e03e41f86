package records

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Kind is what a column's cells hold.
type Kind int

// The kinds of column.
const (
	Text      Kind = iota
	Link           // Value is an address as written
	Image          // Value is an address as written
	Attribute      // a value for machines or screen readers, such as datetime or aria-label
)

// maxLabelBytes is the length of the longest text that is taken for a label or a header.
const maxLabelBytes = 48

// A Column holds the values found in the same position in each record of a list. Columns nest: a paragraph is a column,
// and so is the link in it.
type Column struct {
	Kind   Kind
	Header string // the header of the table column that it is, or is in
	Label  string // written before the value in each record
	Names  string // the classes and similar attributes of its elements
	Parent *Column
	Cells  []Cell // in the order of the records; a record may have none

	Whole   bool // it is all of a table's cell
	Follows bool // it is, or is in, an element after the one that opens the record
	Heading bool // it is, or is in, a heading
	Bold    bool
	Linked  bool // it is, or is in, a link
	Struck  bool // it is crossed out
	Parted  bool // it has parts that are columns too
	Mixed   bool // it has several blocks or lines
	Split   bool // all its text is in child elements
}

// A Cell is a column's value in one record.
type Cell struct {
	Record int
	Value  string
	Node   *html.Node
}

// Columns splits the records into columns, in the order in which they first appear.
func (l *List) Columns() []*Column {
	if l.columns == nil {
		s := splitter{bySlot: map[slot]*Column{}, labels: recurringLabels(l.Records)}
		for i, r := range l.Records {
			s.record, s.label = i, ""
			if r.link != nil {
				s.split(r.link, place{path: "link"})
			}
			for i, p := range r.pieces {
				s.split(p.box, place{path: p.slot, traits: Column{Header: p.header, Whole: l.Form == Table || l.Headed, Follows: i > 0}})
			}
		}
		l.columns = s.columns
	}
	return l.columns
}

type splitter struct {
	columns []*Column
	bySlot  map[slot]*Column
	labels  map[string]bool
	record  int
	label   string // just read, and waiting for its value
}

type slot struct {
	kind   Kind
	parent *Column
	path   string
}

// A place is the splitter's position: a path below a column, and the traits of the elements on that path.
type place struct {
	path   string
	traits Column
}

// maxCellBytes bounds the text of a part that has parts of its own. Larger ones
// are mere containers, and reading each would read the page once for every level.
const maxCellBytes = 20 << 10

func (s *splitter) split(b *box, at place) {
	if label := s.labelIn(b); label != "" && !at.traits.Whole {
		s.label = label
		return
	}
	kids := b.kids
	if label := s.leadingLabel(b); label != "" {
		s.label, kids = label, kids[1:]
	}
	if s.label != "" && !b.empty() {
		at.traits.Label, at.path, s.label = s.label, "="+s.label, ""
	}
	at.traits.absorb(b)
	s.addAttributes(b, at)
	if b.isText() {
		s.addLines(b, at)
		return
	}
	parted := b.texts-(len(b.kids)-len(kids)) > 1
	if parted {
		at = s.addContainer(b, at)
	}
	seen := map[string]int{}
	for _, kid := range kids {
		below := at
		if parted || kid.texts == 0 { // a single text is the same column however it is wrapped
			below.path += "/" + step(kid, seen)
		}
		s.split(kid, below)
	}
}

// addContainer adds the text of a box that has several, and returns the place of its parts.
func (s *splitter) addContainer(b *box, at place) place {
	at.traits.Parted = true
	at.traits.Mixed, at.traits.Split = isMixed(b), !slices.ContainsFunc(b.kids, (*box).isText)
	column := s.column(Text, at)
	if b.bytes <= maxCellBytes {
		s.put(column, withoutLabel(textOf(b), at.traits.Label), b.node)
	}
	part := at.traits
	part.Parent, part.Names = column, ""
	part.Whole, part.Parted, part.Mixed, part.Split = false, false, false, false
	return place{traits: part}
}

func textOf(b *box) string {
	if b.isText() {
		return dom.Collapse(b.node.Data)
	}
	return dom.Text(b.node)
}

func isMixed(b *box) bool {
	for _, kid := range b.kids {
		if kid.is(atom.Br) || kid.texts > 0 && (dom.IsBlock(kid.node) || isMixed(kid)) {
			return true
		}
	}
	return false
}

// absorb notes what b's tag and attributes say of the values in it.
func (c *Column) absorb(b *box) {
	switch b.node.DataAtom {
	case atom.A:
		c.Linked = c.Linked || b.links > 0
	case atom.Dt:
		c.Bold, c.Names = true, c.Names+" term"
	case atom.B, atom.Strong, atom.Th, atom.Summary:
		c.Bold = true
	case atom.S, atom.Del, atom.Strike:
		c.Struck = true
	case atom.Time, atom.Address:
		c.Names += " " + b.node.Data
	}
	c.Names += iconNames(b)
	c.Heading = c.Heading || dom.HeadingLevel(b.node) > 0
	for _, a := range b.node.Attr {
		switch a.Key {
		case "class", "itemprop", "data-testid", "data-test", "data-field", "data-hook", "rel":
			c.Names += " " + a.Val
		case "data-label", "data-th":
			if c.Header == "" {
				c.Header = a.Val
			}
		}
	}
}

// iconNames returns the class and aria-label of the icon before a short value. They are often the value's only label.
func iconNames(b *box) string {
	if b.texts != 1 || b.bytes > maxLabelBytes {
		return ""
	}
	for n := range b.node.ChildNodes() {
		if n.DataAtom == atom.Svg || n.DataAtom == atom.I && n.FirstChild == nil {
			return " " + dom.Attr(n, "class") + " " + dom.Attr(n, "aria-label")
		}
		if n.Type == html.ElementNode || strings.TrimSpace(n.Data) != "" {
			break
		}
	}
	return ""
}

func (s *splitter) addAttributes(b *box, at place) {
	if b.isText() {
		return
	}
	if ref := linkOf(b.node); ref != "" {
		s.put(s.column(Link, at), ref, b.node)
	}
	if b.is(atom.Img) {
		s.put(s.column(Image, at), dom.ImageRef(b.node), b.node)
	}
	for _, a := range b.node.Attr {
		named := at
		switch {
		case a.Key == "class" && b.texts == 0 && (strings.Contains(a.Val, "star") || strings.Contains(a.Val, "rating")):
		case a.Key == "datetime", a.Key == "content", a.Key == "title", a.Key == "alt", a.Key == "aria-label":
		case strings.HasPrefix(a.Key, "data-") && len(a.Val) <= maxLabelBytes:
			named.traits.Names = ""
		default:
			continue
		}
		named.path += "@" + a.Key
		named.traits.Names += " " + a.Key
		s.put(s.column(Attribute, named), dom.Collapse(a.Val), b.node)
	}
}

// addLines adds a text, line by line where the page keeps its line breaks.
func (s *splitter) addLines(b *box, at place) {
	if !b.parent.is(atom.Pre) {
		s.addText(textOf(b), b.node, at)
		return
	}
	for line := range strings.Lines(strings.TrimSpace(b.node.Data)) {
		s.addText(dom.Collapse(line), b.node, at)
		if at.path += "+"; len(at.path) > maxLabelBytes {
			break
		}
	}
}

func (s *splitter) addText(text string, n *html.Node, at place) {
	if label, value, ok := cutLabel(text); ok && s.labels[label] {
		at.traits.Label, at.path, text = label, "="+label, value
	} else if at.traits.Label != "" {
		text = strings.TrimLeft(text, ": ")
	}
	if at.traits.Whole || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsSpace(r) && r != '|' }) {
		s.put(s.column(Text, at), text, n.Parent)
	}
}

func (s *splitter) column(kind Kind, at place) *Column {
	key := slot{kind, at.traits.Parent, at.path}
	if strings.HasPrefix(at.path, "=") { // a labelled value goes to its label's column, wherever it is
		key.parent = nil
	}
	c := s.bySlot[key]
	if c == nil {
		c = new(at.traits)
		c.Kind = kind
		s.bySlot[key] = c
		s.columns = append(s.columns, c)
	}
	return c
}

func (s *splitter) put(c *Column, value string, n *html.Node) {
	if value != "" && (len(c.Cells) == 0 || c.Cells[len(c.Cells)-1].Record != s.record) {
		c.Cells = append(c.Cells, Cell{s.record, value, n})
	}
}
