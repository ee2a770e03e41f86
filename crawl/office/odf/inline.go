package odf

import (
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// maxSpaces bounds a run of spaces, which a file gives as a count.
const maxSpaces = 100

// read returns a paragraph's text, and the functions that write what is anchored in it.
func (f *flow) read(paragraph *pack.Element, s style) (markup.Text, []func()) {
	f.text, f.floats = nil, nil
	f.inline(paragraph, s, "")
	return f.text, f.floats
}

func (f *flow) inline(parent *pack.Element, s style, link string) {
	add := func(text string) {
		if text != "" && !s.hidden {
			f.text = append(f.text, markup.Span{Text: text, Style: s.on, Link: link})
		}
	}
	add(characters(parent.Text, s))
	for _, e := range parent.Children {
		switch e.Name {
		case "span":
			f.inline(e, f.styles.get("text", e.Attr("style-name")).over(s), link)
		case "a":
			f.inline(e, s, e.Attr("href"))
		case "s":
			add(strings.Repeat(" ", min(max(e.Int("c", 1), 1), maxSpaces)))
		case "tab":
			add("\t")
		case "line-break":
			add("\n")
		case "ruby-text":
			add("(" + e.Content() + ")")
		case "fieldmark":
			add(checkbox(e))
		case "control":
			add(f.controls[e.Attr("control")])
		case "number", "script": // the first is a copy of a list's label
		case "note", "annotation", "frame", "custom-shape", "g", "rect", "ellipse", "circle", "caption", "polygon", "path", "line", "connector":
			if !s.hidden {
				f.anchored(e, link)
			}
		default:
			if !e.Is("is-hidden") && e.Attr("display") != "none" {
				f.inline(e, s, link)
			}
		}
		add(characters(e.Tail, s))
	}
}

// characters reads text in which, as in HTML, a line break is a space.
func characters(text string, s style) string {
	return drawing.Symbols(s.font, strings.ReplaceAll(text, "\n", " "))
}

// checkbox returns the box of a form field that came from Word, or "".
func checkbox(field *pack.Element) string {
	if !strings.HasSuffix(field.Attr("type"), "FORMCHECKBOX") {
		return ""
	}
	for parameter := range field.Each("param") {
		if parameter.Attr("name") == "Checkbox_Checked" && parameter.Is("value") {
			return "☒"
		}
	}
	return "☐"
}

// readControls notes what the checkboxes, radio buttons and text fields of a document's forms show.
func (d *document) readControls(forms *pack.Element) {
	d.controls = map[string]string{}
	for form := range forms.Each("form") {
		for _, e := range form.Children {
			shown := e.Attr("current-value")
			if e.Attr("current-state") == "checked" || e.Is("current-selected") {
				shown = "☒ " + e.Attr("label")
			} else if e.Name == "checkbox" || e.Name == "radio" {
				shown = "☐ " + e.Attr("label")
			}
			d.controls[e.Attr("id")] = shown
		}
	}
}

// anchored reads a note, a comment or a drawing. Marks, pictures and formulas stay in the line.
func (f *flow) anchored(e *pack.Element, link string) {
	var span markup.Span
	float := func(write func()) { f.floats = append(f.floats, write) }
	note := func(kind markup.NoteKind, body *pack.Element) string {
		return f.notes.Add(kind, func(mark string) {
			(&flow{document: f.document, label: markup.Signed(mark, e.Child("creator").Content())}).blocks(body)
		})
	}
	switch {
	case e.Name == "annotation":
		span.Text = note(markup.Comment, e)
	case e.Name == "note" && e.Attr("note-class") == "endnote":
		span.Text = note(markup.Endnote, e.Child("note-body"))
	case e.Name == "note":
		span.Text = note(markup.Footnote, e.Child("note-body"))
	case e.Name != "frame":
		float(func() { f.flow().blocks(e) })
	case e.Child("object") != nil:
		span.Math = f.object(e.Child("object"), float)
	case e.Child("image") != nil && e.Child("object-ole") == nil:
		span = markup.Span{Text: description(e), Link: link}
	default:
		float(func() { f.flow().frame(e) })
	}
	f.text = append(f.text, span)
}
