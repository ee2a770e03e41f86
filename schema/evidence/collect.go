package evidence

import (
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// minPictureSide, in pixels, tells a picture from an icon.
const minPictureSide = 50

// fromElements offers every element of a kind in the page's content, for arrays
// such as "headings", "links", "images" and "code_blocks".
func fromElements(s *search) {
	if s.field.Type != shape.Array {
		return
	}
	text := s.elementReader()
	if text == nil {
		return
	}
	c := candidate{score: 0.8, kind: "elements"}
	for _, b := range s.outline().boxes {
		if t := text(b); t != "" && !b.hidden && s.zonesOf(b)&(chrome|related) == 0 {
			if c.texts = append(c.texts, t); c.node == nil {
				c.node = b.node
			}
		}
	}
	s.offer(c)
}

// elementReader returns what the field takes from a box, "" from others, or nil for another sort of field.
func (s *search) elementReader() func(*box) string {
	only := func(read func(*box) string, tags ...atom.Atom) func(*box) string {
		return func(b *box) string {
			if !slices.Contains(tags, b.tag()) {
				return ""
			}
			return read(b)
		}
	}
	visible := func(b *box) string { return withoutAnchor(s.outline().text(b.from, b.to)) }
	switch key := s.term.Key; {
	case s.term.Concept.ID == "headings" || key == "heading" || key == "header":
		return only(visible, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	case s.term.Concept.ID == "paragraphs":
		return only(visible, atom.P)
	case s.term.Concept.ID == "code-blocks":
		return only(func(b *box) string { return dom.RawText(b.node) }, atom.Pre)
	case s.term.Concept.ID == "image":
		return only(pictureAddress, atom.Img)
	case key == "link" || key == "url" || key == "all link" || key == "page link" || s.term.Concept.ID == "email":
		return only(s.target, atom.A)
	}
	return nil
}

func pictureAddress(b *box) string {
	if width, err := strconv.Atoi(dom.Attr(b.node, "width")); err == nil && width < minPictureSide {
		return ""
	}
	return dom.ImageRef(b.node)
}
