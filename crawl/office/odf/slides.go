package odf

import (
	"slices"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
	"github.com/swarmtab/swarmtab/crawl/office/slide"
)

func (d *document) writeSlides() {
	root := d.file.Tree(contentPart)
	d.styles.add(root.Child("automatic-styles"))
	hidden := 0
	for i, page := range slices.Collect(root.Child("body").Within("page")) {
		if d.styles.get("drawing-page", page.Attr("style-name")).hidden {
			hidden++
		} else if !d.out.Full() {
			d.slide(page, i+1)
		}
	}
	for footer := range root.Child("body").Within("footer-decl") {
		d.out.Paragraph(markup.Plain(footer.Content()))
	}
	d.out.LeftOut(hidden, "hidden slide", "")
}

func (d *document) slide(page *pack.Element, number int) {
	s := slide.Slide{Number: number}
	s.Shapes = d.shapes(page, &s)
	for frame := range page.Child("notes").Each("frame") {
		if frame.Attr("class") == "notes" && strings.TrimSpace(frame.Content()) != "" {
			s.Notes = func() { d.flow().frame(frame) }
		}
	}
	s.Write(d.out)
	for comment := range page.Each("annotation") {
		(&flow{document: d, label: "[Comment]"}).blocks(comment)
	}
}

// shapes returns the shapes in a group that have something to write, and sets the slide's title.
func (d *document) shapes(group *pack.Element, s *slide.Slide) (all []slide.Shape) {
	for _, e := range group.Children {
		shape := box(e)
		switch class := e.Attr("class"); {
		case e.Name == "notes", e.Name == "annotation", e.Attr("display") == "none", class == "page-number":
		case e.Name == "g", e.Name == "a":
			if inner := d.shapes(e, s); len(inner) > 0 {
				shape = slide.Group(inner)
			}
		case class == "title" && s.Title.Blank():
			s.Title = d.title(e)
		case strings.TrimSpace(e.Content()) == "" && e.Child("object") == nil && e.Child("object-ole") == nil:
		case e.Name == "frame":
			shape.Write = func() { d.flow().frame(e) }
		default:
			shape.Write = func() { d.flow().blocks(e) }
		}
		if shape.Write != nil {
			all = append(all, shape)
		}
	}
	return all
}

func (d *document) title(frame *pack.Element) (text markup.Text) {
	for paragraph := range frame.Within("p") {
		line, _ := d.flow().read(paragraph, style{})
		if len(text) > 0 {
			text = append(text, markup.Span{Text: " "})
		}
		text = append(text, line...)
	}
	return text
}

func box(e *pack.Element) slide.Shape {
	x, y := e.Attr("x"), e.Attr("y")
	// A turned shape has its place in its transformation.
	if _, move, found := strings.Cut(e.Attr("transform"), "translate"); found {
		move, _, _ = strings.Cut(move, ")")
		x, y, _ = strings.Cut(strings.Trim(move, "( "), " ")
	}
	return slide.Shape{X: points(x), Y: points(y), Width: points(e.Attr("width")), Height: points(e.Attr("height"))}
}

var pointsPer = map[string]float64{"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}

// points reads a length such as "2.5cm".
func points(length string) float64 {
	unit := max(len(length)-len("cm"), 0)
	number, _ := strconv.ParseFloat(length[:unit], 64)
	return number * pointsPer[length[unit:]]
}
