package odf

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

const (
	// maxInheritance bounds a chain of styles, which in a damaged file may be a ring.
	maxInheritance = 32
	// levels is how deep lists and headings go.
	levels = 10
)

type styleID struct{ family, name string }

// style is what a style says, with all that it inherits.
type style struct {
	on, off   markup.Style
	hidden    bool
	font      string
	heading   int // for a paragraph that is no heading element
	code      bool
	list      string
	namesList bool // even an empty one
}

// over returns the style of text that has s inside text that has outer.
func (s style) over(outer style) style {
	s.on |= outer.on &^ s.off
	s.hidden, s.font = s.hidden || outer.hidden, cmp.Or(s.font, outer.font)
	return s
}

func (s *style) set(mark markup.Style, on bool) {
	s.on, s.off = s.on.With(mark, on), s.off.With(mark, !on)
}

type listStyle [levels]*pack.Element

type styles struct {
	byID     map[styleID]*pack.Element
	resolved map[styleID]style
	lists    map[string]*listStyle
	outline  *listStyle
}

func newStyles() *styles {
	return &styles{byID: map[styleID]*pack.Element{}, lists: map[string]*listStyle{}, resolved: map[styleID]style{}}
}

// add reads a group of styles, which replace any of the same names.
func (s *styles) add(group *pack.Element) {
	clear(s.resolved)
	for _, e := range group.All() {
		switch e.Name {
		case "style":
			s.byID[styleID{e.Attr("family"), e.Attr("name")}] = e
		case "list-style":
			s.lists[e.Attr("name")] = readListStyle(e)
		case "outline-style":
			s.outline = readListStyle(e)
			s.lists[e.Attr("name")] = s.outline
		}
	}
	delete(s.lists, "") // a list that names no style has that of the list around it
}

func readListStyle(e *pack.Element) *listStyle {
	var l listStyle
	for _, level := range e.Children {
		if i := level.Int("level", 1) - 1; i >= 0 && i < levels {
			l[i] = level
		}
	}
	return &l
}

func (s *styles) get(family, name string) style { return s.resolve(styleID{family, name}, 0) }

func (s *styles) resolve(id styleID, depth int) style {
	resolved, ok := s.resolved[id]
	if ok || id.name == "" || depth > maxInheritance {
		return resolved
	}
	e := s.byID[id]
	resolved = s.resolve(styleID{id.family, e.Attr("parent-style-name")}, depth+1)
	resolved.applyText(e.Child("text-properties"))
	if list, ok := e.Lookup("list-style-name"); ok {
		resolved.list, resolved.namesList = list, true
	}
	if _, ok := e.Lookup("default-outline-level"); ok {
		resolved.heading = e.Int("default-outline-level", 0)
	}
	if e.Child("table-properties").Attr("display") == "false" || e.Child("drawing-page-properties").Attr("visibility") == "hidden" {
		resolved.hidden = true
	}
	switch id.name {
	case "Title":
		resolved.heading = 1
	case "Subtitle":
		resolved.heading = 0
	case "Preformatted_20_Text":
		resolved.code = true
	}
	s.resolved[id] = resolved
	return resolved
}

func (s *style) applyText(properties *pack.Element) {
	if weight := properties.Attr("font-weight"); weight != "" {
		s.set(markup.Bold, weight == "bold" || properties.Int("font-weight", 0) >= 600)
	}
	if slant := properties.Attr("font-style"); slant != "" {
		s.set(markup.Italic, slant != "normal")
	}
	if line := properties.Attr("text-line-through-style"); line != "" {
		s.set(markup.Struck, line != "none")
	}
	if position, _, _ := strings.Cut(properties.Attr("text-position"), " "); position != "" {
		shift, _ := strconv.ParseFloat(strings.TrimSuffix(position, "%"), 64)
		s.set(markup.Raised, position == "super" || shift > 0)
		s.set(markup.Lowered, position == "sub" || shift < 0)
	}
	if display := properties.Attr("display"); display != "" {
		s.hidden = display == "none"
	}
	s.font = cmp.Or(properties.Attr("font-name"), s.font)
}
