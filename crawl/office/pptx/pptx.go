// Package pptx reads PowerPoint presentations.
package pptx

import (
	"cmp"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
	"github.com/swarmtab/swarmtab/crawl/office/slide"
)

type deck struct {
	templates map[string]*template
	footers   map[string]bool // those that have been written
}

// page reads one slide.
type page struct {
	*deck
	drawing.Part
	layout *template
	slide  slide.Slide
}

// Write writes the presentation whose main part is named.
func Write(out *markup.Writer, file *pack.Package, main string) {
	relations := file.Relations(main)
	d := &deck{templates: map[string]*template{}, footers: map[string]bool{}}
	hidden := 0
	for i, e := range slices.Collect(file.Tree(main).Child("sldIdLst").Each("sldId")) {
		if out.Full() {
			break
		}
		name := file.Require(relations.Part(e.Attr("r:id")))
		root := file.Tree(name)
		if root.Attr("show") != "" && !root.Is("show") {
			hidden++
		} else {
			p := page{deck: d, Part: drawing.Part{Package: file, Relations: file.Relations(name), Out: out}}
			p.write(root, i+1)
		}
		file.Release(root)
	}
	out.LeftOut(hidden, "hidden slide", "")
}

func (p *page) write(root *pack.Element, number int) {
	p.layout = p.template(p.Package, p.Relations.First("slideLayout"), "slideMaster")
	p.slide.Number = number
	p.slide.Shapes = p.shapes(root.Child("cSld", "spTree"))

	name := p.Relations.First("notesSlide")
	notes := p.Package.Tree(name)
	defer p.Package.Release(notes)
	for shape := range notes.Within("sp") {
		if body := shape.Child("txBody"); placeholderOf(shape).Attr("type") == "body" && !p.Text(body).Blank() {
			p.slide.Notes = func() { drawing.Part{Package: p.Package, Relations: p.Package.Relations(name), Out: p.Out}.Body(body) }
		}
	}
	p.slide.Write(p.Out)
	p.comments()
}

// comments writes the slide's comments, in the older form or with their replies in the newer one.
func (p *page) comments() {
	root := p.Package.Tree(p.Relations.First("comments"))
	defer p.Package.Release(root)
	write := func(text markup.Text) { p.Out.Paragraph(markup.Labelled("[Comment]", text)) }
	for comment := range root.Each("cm") {
		write(append(markup.Plain(comment.Child("text").Content()), p.Text(comment.Child("txBody"))...))
		for reply := range comment.Within("reply") {
			write(p.Text(reply.Child("txBody")))
		}
	}
}

// shapes returns the shapes in a group that have something to write, and sets the slide's title.
func (p *page) shapes(group *pack.Element) (all []slide.Shape) {
	for _, e := range group.All() {
		properties := nonVisual(e).Child("cNvPr")
		if properties == nil || properties.Is("hidden") {
			continue
		}
		inherited := p.layout.matches(placeholderOf(e))
		shape := box(append([]*pack.Element{e}, inherited...))
		switch description := drawing.Description(properties); {
		case e.Name == "grpSp":
			inner := p.shapes(e)
			if len(inner) == 0 {
				continue
			}
			shape.Write = slide.Group(inner).Write
		case e.Name == "graphicFrame":
			shape.Write = func() { p.Graphic(e.Child("graphic", "graphicData")) }
		case !p.Text(e.Child("txBody")).Blank():
			shape.Write = p.textWriter(e, inherited)
		case description != "":
			link := p.Relations.Link(properties.Child("hlinkClick").Attr("r:id"))
			shape.Write = func() { p.Out.Paragraph(markup.Text{{Text: description, Link: link}}) }
		}
		if shape.Write != nil {
			all = append(all, shape)
		}
	}
	return all
}

// textWriter returns nil for the title, the slide's number, and a footer that has been written.
func (p *page) textWriter(shape *pack.Element, inherited []*pack.Element) func() {
	body, placeholder := shape.Child("txBody"), placeholderOf(shape)
	role := roleOf(placeholder)
	switch text := p.Text(body); {
	case role == "title" && p.slide.Title == nil:
		p.slide.Title = text
		return nil
	case role == "sldNum":
		return nil
	case role == "ftr" || role == "dt":
		if p.footers[text.String()] {
			return nil
		}
		p.footers[text.String()] = true
	}
	var styles []*pack.Element
	for _, e := range inherited {
		styles = append(styles, e.Child("txBody", "lstStyle"))
	}
	if role == "body" && placeholder.Attr("type") != "subTitle" {
		styles = append(styles, p.layout.bodyStyle)
	}
	return func() { p.Body(body, styles...) }
}

// nonVisual returns a shape's first child, whose name differs with the kind of shape.
func nonVisual(shape *pack.Element) *pack.Element {
	if len(shape.Children) == 0 {
		return nil
	}
	return shape.Children[0]
}

// box returns the place of the first of the shapes that states one.
func box(shapes []*pack.Element) slide.Shape {
	for _, e := range shapes {
		if place := cmp.Or(e.Child("spPr", "xfrm"), e.Child("grpSpPr", "xfrm"), e.Child("xfrm")); place != nil {
			at, size := place.Child("off"), place.Child("ext")
			return slide.Shape{
				X: float64(at.Int("x", 0)), Y: float64(at.Int("y", 0)), Width: float64(size.Int("cx", 0)), Height: float64(size.Int("cy", 0)),
			}
		}
	}
	return slide.Shape{}
}
