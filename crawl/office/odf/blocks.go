package odf

import (
	"cmp"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// flow reads one flow of text, such as the body or a footnote.
type flow struct {
	*document
	text   markup.Text // of the paragraph being read
	floats []func()    // write what is anchored in that paragraph
	label  string      // goes before the next paragraph
}

func (d *document) flow() *flow { return &flow{document: d} }

// listing is a paragraph's place in a list.
type listing struct {
	depth   int // from 1, or 0 outside a list
	style   *listStyle
	counter *counter
	item    *pack.Element // set while the item's label is still to be written
}

func (f *flow) blocks(container *pack.Element) { f.listed(container, &listing{}) }

func (f *flow) listed(container *pack.Element, in *listing) {
	for _, e := range container.All() {
		if f.out.Full() {
			return
		}
		switch e.Name {
		case "p", "h":
			f.paragraph(e, in)
		case "list":
			f.list(e, in)
		case "table":
			f.table(e)
		case "frame":
			f.frame(e)
		case "tracked-changes", "forms", "annotation", "notes":
		default:
			if e.Attr("display") != "none" && !e.Is("is-hidden") && !strings.HasSuffix(e.Name, "-source") {
				f.listed(e, in)
			}
		}
	}
}

func (f *flow) paragraph(e *pack.Element, in *listing) {
	style := f.styles.get("paragraph", e.Attr("style-name"))
	if e.Child("hidden-paragraph").Is("is-hidden") {
		return
	}
	text, floats := f.read(e, style)
	if !text.Blank() {
		text, f.label = markup.Labelled(f.label, text), ""
	}
	if e.Name == "h" {
		style.heading = min(max(e.Int("outline-level", 1), 1), levels)
	}
	var item markup.Item
	var marked bool
	switch {
	case style.hidden && text.Blank():
		return
	case in.item != nil:
		item, marked = in.counter.next(in.style, in.depth-1, in.item.Int("start-value", -1))
		in.item = nil
	case e.Name == "h" && in.depth == 0 && !e.Is("is-list-header") && f.styles.numbersOutline(style):
		item, _ = f.outline.next(f.styles.outline, style.heading-1, e.Int("start-value", -1))
	}
	switch {
	case style.heading > 0:
		f.out.Heading(style.heading, markup.Labelled(item.Label, text))
	case marked:
		f.out.Item(item, text)
	case in.depth > 0:
		f.out.Continue(in.depth-1, text)
	case style.code:
		f.out.Code(text.String())
	default:
		f.out.Paragraph(text)
	}
	for _, write := range floats {
		write()
	}
}

func (f *flow) list(e *pack.Element, outer *listing) {
	in := listing{depth: min(outer.depth+1, levels), style: outer.style, counter: outer.counter}
	outer.item = nil
	name := e.Attr("style-name")
	if name == "" && outer.depth == 0 {
		name = f.styles.get("paragraph", e.Find("p").Attr("style-name")).list
	}
	in.style = cmp.Or(f.styles.lists[name], in.style)
	if outer.depth == 0 {
		in.counter = f.counterOf(e, name)
		defer f.out.EndLists()
	}
	for _, item := range e.Children {
		if in.item = nil; item.Name == "list-item" {
			in.item = item
		}
		f.listed(item, &in)
	}
}

// counterOf returns the count with which an outermost list goes on, or a new one.
func (d *document) counterOf(list *pack.Element, style string) *counter {
	c := d.counters["#"+list.Attr("continue-list")]
	if c == nil && list.Is("continue-numbering") {
		c = d.counters[style]
	}
	if c == nil {
		c = &counter{}
	}
	if d.styles.outline != nil && d.styles.lists[style] == d.styles.outline {
		c = &d.outline
	}
	if d.counters[style] = c; list.Attr("id") != "" {
		d.counters["#"+list.Attr("id")] = c
	}
	return c
}

// frame writes the first content of a frame. Any other is a substitute for it.
func (f *flow) frame(frame *pack.Element) {
	for _, e := range frame.Children {
		switch e.Name {
		case "text-box":
			f.flow().blocks(e)
		case "table":
			f.table(e)
		case "image":
			f.out.Paragraph(markup.Plain(description(frame)))
			f.flow().blocks(e)
		case "object", "object-ole":
			if formula := f.object(e, func(write func()) { write() }); formula != nil {
				f.out.Paragraph(markup.Text{{Math: formula}})
			}
		default:
			continue
		}
		return
	}
}
