package docx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// maxInheritance bounds a chain of styles, which in a damaged file may be a ring.
const maxInheritance = 32

// look is how a run of text is shown.
type look struct {
	style  markup.Style
	hidden bool
	font   string
}

// with applies run properties.
func (l look) with(properties *pack.Element) look {
	for _, e := range properties.All() {
		switch e.Name {
		case "b":
			l.style = l.style.With(markup.Bold, e.On())
		case "i":
			l.style = l.style.With(markup.Italic, e.On())
		case "strike":
			l.style = l.style.With(markup.Struck, e.On())
		case "dstrike":
			l.style = l.style.With(markup.Struck, e.On() || l.style&markup.Struck != 0)
		case "vertAlign":
			l.style = l.style.With(markup.Raised, e.Val() == "superscript").With(markup.Lowered, e.Val() == "subscript")
		case "vanish":
			l.hidden = e.On()
		case "rFonts":
			l.font = cmp.Or(e.Attr("ascii"), l.font)
		}
	}
	return l
}

// style is what a style says, with all that it inherits.
type style struct {
	id          string
	heading     int // from 1, or 0 for body text
	code        bool
	list        string
	level       int // in the list, from 1, or 0 if it is not stated
	run         look
	runs        []*pack.Element // the run properties along the chain, for a character style to apply
	headedTable bool
}

// with applies paragraph properties.
func (s style) with(properties *pack.Element) style {
	const bodyText = 9
	if outline := properties.Child("outlineLvl"); outline != nil {
		s.heading = (min(max(outline.Int("val", bodyText), 0), bodyText) + 1) % (bodyText + 1)
	}
	if id := properties.Child("numPr", "numId"); id != nil {
		s.list = id.Val()
	}
	if level := properties.Child("numPr", "ilvl"); level != nil {
		s.level = min(max(level.Int("val", 0), 0), levels-1) + 1
	}
	return s
}

type styles struct {
	byID     map[string]*pack.Element
	resolved map[string]style
	usual    string // the style of a paragraph that names none
}

func readStyles(root *pack.Element) *styles {
	s := &styles{byID: map[string]*pack.Element{}, resolved: map[string]style{}}
	for e := range root.Each("style") {
		s.byID[e.Attr("styleId")] = e
		if e.Is("default") && e.Attr("type") == "paragraph" {
			s.usual = e.Attr("styleId")
		}
	}
	return s
}

func (s *styles) paragraph(properties *pack.Element) style {
	return s.get(cmp.Or(properties.Child("pStyle").Val(), s.usual))
}

func (s *styles) get(id string) style { return s.resolve(id, 0) }

func (s *styles) resolve(id string, depth int) style {
	resolved, ok := s.resolved[id]
	if ok || id == "" || depth > maxInheritance {
		return resolved
	}
	e := s.byID[id]
	resolved = s.resolve(e.Child("basedOn").Val(), depth+1).with(e.Child("pPr"))
	resolved.id = id
	if properties := e.Child("rPr"); properties != nil {
		const mostProperties = 64 // the format has about 40
		properties.Children = properties.Children[:min(len(properties.Children), mostProperties)]
		resolved.run = resolved.run.with(properties)
		inherited := resolved.runs[max(len(resolved.runs)-maxInheritance, 0):]
		resolved.runs = append(inherited[:len(inherited):len(inherited)], properties)
	}
	for part := range e.Each("tblStylePr") {
		resolved.headedTable = resolved.headedTable || part.Attr("type") == "firstRow"
	}
	// A built-in style's ID is in the author's language, but its name is always in English.
	name := strings.ToLower(strings.ReplaceAll(cmp.Or(e.Child("name").Val(), id), " ", ""))
	switch number, isHeading := strings.CutPrefix(name, "heading"); {
	case isHeading && len(number) == 1:
		resolved.heading, _ = strconv.Atoi(number)
	case name == "title":
		resolved.heading = 1
	case name == "subtitle":
		resolved.heading = 0
	case name == "htmlpreformatted", name == "preformattedtext", name == "sourcecode", name == "code":
		resolved.code = true
	}
	s.resolved[id] = resolved
	return resolved
}

// run returns the look of a run in a paragraph whose style gives base.
func (s *styles) run(base look, properties *pack.Element) look {
	for _, inherited := range s.get(properties.Child("rStyle").Val()).runs {
		base = base.with(inherited)
	}
	return base.with(properties)
}
