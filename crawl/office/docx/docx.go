// Package docx reads Word documents, with tracked changes accepted.
package docx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// document is what all the parts of a file share.
type document struct {
	styles    *styles
	numbering *numbering
	notes     markup.Notes
	known     map[noteID]*note
}

// story reads one flow of text, such as the body or a footnote.
type story struct {
	*document
	drawing.Part
	fields   []field
	unpaired bool        // some field never ends, so none may hide text past its paragraph
	text     markup.Text // of the paragraph being read
	floats   []func()    // write what is anchored in that paragraph
	margin   bool        // a page header or footer, which heads no section
	label    string      // goes before the next paragraph
}

// Write writes the document whose main part is named.
func Write(out *markup.Writer, file *pack.Package, main string) {
	body := story{document: &document{}, Part: drawing.Part{Package: file, Relations: file.Relations(main), Out: out}}
	body.styles = readStyles(file.Tree(body.Relations.First("styles")))
	body.numbering = readNumbering(file.Tree(body.Relations.First("numbering")), body.styles)
	body.readNotes()
	root := file.Tree(main).Child("body")
	body.unpaired = hasUnpairedField(root)

	body.margins(root, "headerReference")
	body.write(root)
	body.margins(root, "footerReference")
	body.notes.Write(out)
}

// within returns a story for a part, or for a text box in it.
func (d *document) within(part drawing.Part) *story { return &story{document: d, Part: part} }

func (s *story) partNamed(name string) drawing.Part {
	return drawing.Part{Package: s.Package, Relations: s.Package.Relations(name), Out: s.Out}
}

// write writes the content of a body, cell, note or text box.
func (s *story) write(container *pack.Element) {
	s.blocks(container)
	s.endParagraph(nil)
	s.Out.EndLists()
}

func (s *story) blocks(container *pack.Element) {
	for _, e := range container.All() {
		if s.Out.Full() {
			return
		}
		switch e.Name {
		case "p":
			s.paragraph(e)
		case "tbl":
			s.endParagraph(nil)
			s.table(e)
		case "altChunk":
			s.Out.Remark(drawing.EmbeddedRemark)
		case "oMath", "oMathPara":
			s.paragraph(&pack.Element{Children: []*pack.Element{e}})
		case "sdt", "sdtContent", "customXml", "ins", "moveTo":
			s.blocks(e)
		}
	}
}

func (s *story) paragraph(p *pack.Element) {
	properties := p.Child("pPr")
	base := s.styles.paragraph(properties).run
	s.inline(p, base, "")
	if s.unpaired {
		s.fields = nil
	}
	// A paragraph whose mark is deleted or hidden runs on into the next, and so does a large first letter.
	mark := properties.Child("rPr")
	dropCap := cmp.Or(properties.Child("framePr").Attr("dropCap"), "none") != "none"
	if !dropCap && mark.Child("del") == nil && mark.Child("moveFrom") == nil && !base.with(mark).hidden {
		s.endParagraph(cmp.Or(properties, &pack.Element{}))
	}
}

// endParagraph writes the text that has been read. properties is nil for text that no paragraph mark ended.
func (s *story) endParagraph(properties *pack.Element) {
	text, floats := s.text, s.floats
	s.text, s.floats = nil, nil
	if !text.Blank() {
		text, s.label = markup.Labelled(s.label, text), ""
	}
	var style style
	if properties != nil {
		style = s.styles.paragraph(properties).with(properties)
	}
	item, listed := s.numbering.next(style)
	switch {
	case style.heading > 0 && !s.margin:
		s.Out.Heading(style.heading, markup.Labelled(item.Label, text))
	case listed:
		s.Out.Item(item, text)
	case style.code:
		s.Out.Code(text.String())
	default:
		s.Out.Paragraph(text)
	}
	for _, write := range floats {
		write()
	}
}

// margins writes the headers or the footers that pages show, each text once. One that is only a page number is left out.
func (s *story) margins(body *pack.Element, reference string) {
	settings := s.Package.Tree(s.Relations.First("settings"))
	sections := slices.Collect(body.Within("sectPr"))
	shown := map[string]bool{
		"default": true, "": true, "even": settings.Child("evenAndOddHeaders").On(),
		"first": slices.ContainsFunc(sections, func(e *pack.Element) bool { return e.Child("titlePg").On() }),
	}
	read, written := map[string]bool{}, map[string]bool{}
	for _, section := range sections {
		for e := range section.Each(reference) {
			name := s.Relations.Part(e.Attr("r:id"))
			if !shown[e.Attr("type")] || read[name] {
				continue
			}
			read[name] = true
			root := s.Package.Tree(name)
			text := strings.TrimSpace(sketch(root).String())
			onlyPage := strings.Trim(text, "0123456789ivx-–/ ") == "" && hasPageField(root)
			if !onlyPage && !written[text] {
				written[text] = true
				(&story{document: s.document, Part: s.partNamed(name), margin: true}).write(root)
			}
		}
	}
}

func hasPageField(e *pack.Element) bool {
	return strings.Contains(e.Content()+e.Find("fldSimple").Attr("instr"), "PAGE")
}

// sketch returns the text inside an element with only its direct formatting, and with no effect on lists or notes.
func sketch(e *pack.Element) (text markup.Text) {
	for run := range e.Within("r") {
		for t := range run.Within("t") {
			text = append(text, markup.Span{Text: t.Content(), Style: look{}.with(run.Child("rPr")).style})
		}
	}
	return text
}
