package evidence

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// minPictureSide, in pixels, tells a picture from an icon.
const minPictureSide = 50

// fromElements offers every element of a kind in the page's content, for arrays
// such as "headings", "links", "images" and "code_blocks".
func fromElements(s *search) {
	if s.field.Type != shape.Array {
		return
	}
	if s.term.Concept.ID == "price" {
		s.offerAllPrices()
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
	case s.term.Kind == vocab.Title:
		return s.ofCards(visible)
	case s.term.Concept.ID == "url":
		return s.ofCards(s.target)
	}
	return nil
}

func pictureAddress(b *box) string {
	if width, err := strconv.Atoi(dom.Attr(b.node, "width")); err == nil && width < minPictureSide {
		return ""
	}
	return dom.ImageRef(b.node)
}

// ofCards reads, of each card, the link or heading that names it.
func (s *search) ofCards(read func(*box) string) func(*box) string {
	return func(b *box) string {
		if b.empty() || s.zonesOf(b)&^s.zonesOf(b.parent)&card == 0 {
			return ""
		}
		var name *box
		for _, r := range s.outline().runs[b.from:b.to] {
			link := r.box.within(4, atom.A)
			if headingLevelAt(r.box) > 0 {
				if s.term.Kind == vocab.Title {
					return read(r.box.within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6))
				}
				name = cmp.Or(link, name)
				break
			}
			name = cmp.Or(name, link)
		}
		if name == nil {
			return ""
		}
		return read(name)
	}
}

func (s *search) offerAllPrices() {
	c := candidate{score: certain, kind: "elements"}
	for _, price := range s.prices() {
		if b := s.outline().runs[price.at].box; price.isCurrent() && s.zonesOf(b)&(chrome|related|former) == 0 {
			c.texts, c.node = append(c.texts, price.text), cmp.Or(c.node, b.node)
		}
	}
	s.offer(c)
}

// fromChoices offers the options of a drop-down list that is named as the field is, such as a shirt's sizes.
func fromChoices(s *search) {
	if s.field.Type != shape.Array {
		return
	}
	for _, list := range s.selects {
		names := []string{dom.Attr(list, "name"), dom.Attr(list, "id"), dom.Attr(list, "aria-label"), labelText(list)}
		if !slices.ContainsFunc(names, func(name string) bool {
			return max(s.term.Match(vocab.Key(name)).Share(), s.term.MatchClass(vocab.Key(name)).Share()) > vocab.Near.Share()
		}) {
			continue
		}
		c := candidate{score: 0.9, kind: "options", node: list}
		for option := range dom.Elements(list) {
			if stated, has := dom.LookupAttr(option, "value"); option.DataAtom == atom.Option && (!has || stated != "") {
				c.texts = append(c.texts, dom.Text(option))
			}
		}
		s.offer(c)
	}
}

// labelText returns the words of the label element around or just before a control.
func labelText(control *html.Node) string {
	before := control.PrevSibling
	for before != nil && before.Type == html.TextNode && control.Parent.DataAtom != atom.Label {
		before = before.PrevSibling
	}
	if before == nil || before.DataAtom != atom.Label && before.Type != html.TextNode {
		return ""
	}
	text, _ := dom.ShortText(before, maxLabelBytes)
	return text
}
