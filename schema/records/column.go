package records

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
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

// Role is what the page's structure makes of a column.
type Role int

// The roles. The parts of such a column have none.
const (
	Term       Role = iota + 1 // a term, a section's heading, or the first of two cells
	Definition                 // what defines a term, or the last cell of a row
	Flow                       // a block of paragraphs
)

// maxLabelBytes is the length of the longest text that is taken for a label or a header.
const maxLabelBytes = 48

// A Column holds the values found in the same position in each record of a list. Columns nest: a paragraph is a column,
// and so is the link in it.
type Column struct {
	Kind   Kind
	Role   Role
	Header string // the header of the table column that it is, or is in
	Label  string // written before the value in each record
	Names  string // the classes and similar attributes of its elements
	Parent *Column
	Cells  []Cell // in the order of the records; a record may have none

	Whole   bool // it is all of a table's cell
	Follows bool // it is, or is in, an element after the one that opens the record
	Heading bool // it is, or is in, a heading or a term
	Bold    bool
	Linked  bool // it is, or is in, a link
	Struck  bool // it is crossed out
	Parted  bool // it has parts that are columns too
	Mixed   bool // it has several blocks or lines
	Split   bool // all its text is in child elements
}

// A Cell is a column's value in one record.
type Cell struct {
	outline.Span
	Record int
	Value  string
	Box    *outline.Box
}

// Columns splits the records into columns. A text for which isAsked is true needs less to count as a label.
func (l *List) Columns(isAsked func(text string) bool) []*Column {
	s := splitter{Page: l.page, list: l, bySlot: map[slot]*Column{}, labels: l.countLabels(), isAsked: isAsked}
	// The fullest record sets the columns out, so that a record with only one of several parts has it in the same column.
	s.splitRecord(slices.MaxFunc(l.Records, func(a, b Record) int { return a.sum().texts - b.sum().texts }))
	for _, c := range s.columns {
		c.Cells = nil
	}
	for s.record = range l.Records {
		s.splitRecord(l.Records[s.record])
	}
	return s.columns
}

type splitter struct {
	*Page
	list    *List
	columns []*Column
	bySlot  map[slot]*Column
	labels  map[string]int
	isAsked func(string) bool
	record  int
	opening int    // the record's first run
	closing int    // the run after its last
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

func (at place) slot(kind Kind) slot {
	if strings.HasPrefix(at.path, "=") { // a labelled value goes to its label's column, wherever it is
		return slot{kind, nil, at.path}
	}
	return slot{kind, at.traits.Parent, at.path}
}

func (s *splitter) splitRecord(r Record) {
	s.label, s.opening, s.closing = "", r.pieces[0].From, r.pieces[len(r.pieces)-1].To
	if r.link != nil {
		s.split(s.part(r.link), place{path: "link"})
	}
	whole := s.list.Form == Table || s.list.Headed
	for i, b := range r.pieces {
		if !whole && b.role != Term && i+1 < len(r.pieces) && s.takeLabel(b.part, r.pieces[i+1].part, true) {
			continue
		}
		s.split(b.part, place{b.slot, Column{Role: b.role, Header: b.header, Whole: whole, Follows: i > 0, Heading: b.role == Term && !whole}})
	}
}

// maxCellBytes bounds the text of a part that has parts of its own. Larger ones
// are mere containers, and reading each would read the page once for every level.
const maxCellBytes = 20 << 10

func (s *splitter) split(b part, at place) {
	kids, texts := s.kids(b), b.texts
	if !at.traits.Heading && s.takeLeadingLabel(b, kids) {
		kids, texts = kids[1:], texts-kids[0].texts
	}
	if s.label != "" && !b.blank() {
		at.traits.Label, at.path, s.label = s.label, "="+s.label, ""
	}
	if b.isText {
		s.addLines(b, at)
		return
	}
	at.traits.absorb(b)
	s.addAttributes(b, at)
	known := s.bySlot[at.slot(Text)]
	parted := texts > 1 || texts == 1 && known != nil && known.Parted
	if parted {
		at = s.addContainer(b, kids, at)
	}
	seen := map[string]int{}
	for i, kid := range kids {
		if i+1 < len(kids) && !at.traits.Whole && !at.traits.Heading && s.takeLabel(kid, kids[i+1], i == 0) {
			continue
		}
		below := at
		if parted || kid.texts == 0 { // a single text is the same column however it is wrapped
			below.path += "/" + s.step(kid, seen)
		}
		s.split(kid, below)
	}
}

// addContainer adds the text of a box that has several, and returns the place of its parts.
func (s *splitter) addContainer(b part, kids []part, at place) place {
	t := &at.traits
	t.Parted, t.Mixed, t.Split = true, s.isMixed(b), !slices.ContainsFunc(kids, func(kid part) bool { return kid.isText })
	if t.Role == 0 && b.From > s.opening && isFlow(kids) {
		t.Role = Flow
	}
	column := s.column(Text, at)
	if b.bytes <= maxCellBytes || t.Role != 0 {
		s.put(column, withoutLabel(s.text(b), t.Label), b)
	}
	t.Parent, t.Names, t.Role = column, "", 0
	t.Whole, t.Parted, t.Mixed, t.Split = false, false, false, false
	return place{traits: *t}
}

func (p *Page) isMixed(b part) bool {
	return slices.ContainsFunc(p.Runs[b.From+1:b.To], func(r outline.Run) bool { return r.NewLine })
}

// isFlow recognises paragraphs of one style, with the lists, quotations and code between them.
func isFlow(kids []part) bool {
	first := slices.IndexFunc(kids, func(kid part) bool { return kid.is(atom.P) })
	return first >= 0 && !slices.ContainsFunc(kids, func(kid part) bool {
		return kid.texts > 0 && !kid.is(atom.Ul, atom.Ol, atom.Pre, atom.Blockquote) && (!kid.is(atom.P) || kid.Attr("class") != kids[first].Attr("class"))
	})
}

// absorb notes what b's tag and attributes say of the values in it.
func (c *Column) absorb(b part) {
	switch b.Tag() {
	case atom.A:
		c.Linked = c.Linked || b.links > 0
	case atom.Dt:
		c.Bold, c.Role = true, Term
	case atom.Dd:
		c.Role = Definition
	case atom.B, atom.Strong, atom.Th, atom.Summary:
		c.Bold = true
	case atom.S, atom.Del, atom.Strike:
		c.Struck = true
	case atom.Time, atom.Address:
		c.Names += " " + b.Node.Data
	}
	if b.Parent != nil && b.Parent.Tag() == atom.Details && !b.is(atom.Summary) {
		c.Role = Definition
	}
	c.Names += iconNames(b)
	c.Heading = c.Heading || b.headingLevel() > 0
	for _, a := range b.Node.Attr {
		switch a.Key {
		case "class", "itemprop", "data-testid", "data-test", "data-field", "data-hook", "rel":
			c.Names += " " + a.Val
		case "data-label", "data-th", "data-title":
			c.Header = cmp.Or(c.Header, a.Val)
		}
	}
}

// iconNames returns the class and aria-label of the icon before a short value. They are often the value's only label.
func iconNames(b part) string {
	if b.texts != 1 || b.bytes > maxLabelBytes {
		return ""
	}
	for n := range b.Node.ChildNodes() {
		if n.DataAtom == atom.Svg || n.DataAtom == atom.I && n.FirstChild == nil {
			return " " + dom.Attr(n, "class") + " " + dom.Attr(n, "aria-label")
		}
		if n.Type == html.ElementNode || strings.TrimSpace(n.Data) != "" {
			break
		}
	}
	return ""
}

func (s *splitter) addAttributes(b part, at place) {
	at.traits.Role = 0
	if ref := linkOf(b.Node); ref != "" {
		s.put(s.column(Link, at), ref, b)
	}
	if b.is(atom.Img) {
		s.put(s.column(Image, at), dom.ImageRef(b.Node), b)
	}
	for _, a := range b.Node.Attr {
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
		s.put(s.column(Attribute, named), dom.Collapse(a.Val), b)
	}
}

// addLines adds a text, line by line where a record is set out in a pre element.
func (s *splitter) addLines(b part, at place) {
	if b.Tag() != atom.Pre || b.Box.From > s.opening {
		s.addText(s.text(b), b, at)
		return
	}
	for line := range strings.Lines(strings.TrimSpace(s.Runs[b.From].Node.Data)) {
		s.addText(dom.Collapse(line), b, at)
		if at.path += "+"; len(at.path) > maxLabelBytes {
			break
		}
	}
}

func (s *splitter) addText(text string, b part, at place) {
	if label, value, ok := s.cutLead(text); ok && at.traits.Role != Term && s.isLabel(label, b) {
		if at.traits.Role == Definition {
			s.put(s.column(Text, at), text, b)
		}
		at.traits.Label, at.traits.Role, at.path, text = label, 0, "="+label, value
	} else if at.traits.Label != "" {
		text = strings.TrimLeft(text, ": ")
	}
	if at.traits.Label != "" && at.path == "="+at.traits.Label {
		text += s.restOfLine(b)
	}
	text += s.restOfPrice(text, b)
	if at.traits.Whole || at.traits.Role == Term || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsSpace(r) && r != '|' }) {
		s.put(s.column(Text, at), text, b)
	}
}

func (s *splitter) column(kind Kind, at place) *Column {
	c := s.bySlot[at.slot(kind)]
	if c == nil {
		c = new(at.traits)
		c.Kind, s.bySlot[at.slot(kind)], s.columns = kind, c, append(s.columns, c)
	}
	return c
}

func (s *splitter) put(c *Column, value string, b part) {
	if value != "" && (len(c.Cells) == 0 || c.Cells[len(c.Cells)-1].Record != s.record) {
		c.Cells = append(c.Cells, Cell{b.Span, s.record, value, b.Box})
	}
}
