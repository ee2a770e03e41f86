package docx

import (
	"cmp"
	"strconv"

	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// inline reads the runs inside a paragraph, or inside any wrapper in one.
func (s *story) inline(parent *pack.Element, base look, link string) {
	for _, e := range parent.All() {
		switch e.Name {
		case "r":
			s.run(e, s.styles.run(base, e.Child("rPr")), link)
		case "hyperlink":
			s.inline(e, base, s.Relations.LinkTo(e.Attr("r:id"), e.Attr("anchor")))
		case "fldSimple":
			s.inline(e, base, cmp.Or(linkOf(e.Attr("instr")), link))
		case "oMath":
			s.add(drawing.Formula(e))
			if parent.Name == "oMathPara" {
				s.add(markup.Span{Text: " "})
			}
		case "pPr", "sdtPr", "sdtEndPr", "del", "moveFrom":
		default:
			s.inline(e, base, link)
		}
	}
}

func (s *story) run(run *pack.Element, l look, link string) {
	for _, e := range run.Children {
		switch {
		case e.Name == "fldChar":
			s.fieldMark(e, l)
		case e.Name == "instrText":
			s.instruct(e.Content())
		case l.hidden:
		case e.Name == "footnoteReference":
			s.add(markup.Span{Text: s.markOf(markup.Footnote, e)})
			if e.Is("customMarkFollows") {
				return
			}
		case e.Name == "endnoteReference":
			s.add(markup.Span{Text: s.markOf(markup.Endnote, e)})
		case e.Name == "commentReference":
			s.add(markup.Span{Text: s.markOf(markup.Comment, e)})
		case e.Name == "ruby":
			s.inline(e.Child("rubyBase"), l, link)
			s.add(markup.Span{Text: "(" + sketch(e.Child("rt")).String() + ")"})
		case e.Name == "object" && e.Child("OLEObject") != nil:
			s.add(markup.Span{Text: "[" + drawing.EmbeddedRemark + "]"})
		case e.Name == "drawing", e.Name == "pict", e.Name == "object":
			s.graphics(e)
		default:
			s.add(markup.Span{Text: characters(e, l.font), Style: l.style, Link: link})
		}
	}
}

func characters(e *pack.Element, font string) string {
	switch e.Name {
	case "t":
		return drawing.Symbols(font, e.Content())
	case "tab", "ptab":
		return "\t"
	case "br", "cr":
		if kind := e.Attr("type"); kind == "page" || kind == "column" {
			return " "
		}
		return "\n"
	case "noBreakHyphen":
		return "-"
	case "sym":
		if code, err := strconv.ParseUint(e.Attr("char"), 16, 16); err == nil {
			return drawing.Symbols(e.Attr("font"), string(rune(code)))
		}
	}
	return ""
}

// graphics reads a drawing. A picture's description stays in the line, and other content follows the paragraph.
func (s *story) graphics(parent *pack.Element) {
	for _, e := range parent.Children {
		switch e.Name {
		case "txbxContent":
			s.floats = append(s.floats, func() { s.within(s.Part).write(e) })
			continue
		case "graphicData":
			s.floats = append(s.floats, func() { s.Graphic(e) })
		case "docPr":
			s.add(markup.Span{Text: drawing.Description(e), Link: s.Relations.Link(e.Child("hlinkClick").Attr("r:id"))})
		case "shape":
			s.add(markup.Span{Text: markup.Picture(e.Attr("alt"))})
		case "textpath": // WordArt, and watermarks such as "DRAFT"
			s.floats = append(s.floats, func() { s.Out.Paragraph(markup.Plain(e.Attr("string"))) })
		}
		s.graphics(e)
	}
}
