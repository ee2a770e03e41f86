package evidence

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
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
	c := candidate{features: weigh.Of("source.elements"), kind: "elements", whole: true}
	for _, b := range s.Outline().Boxes {
		if t := text(b); t != "" && !b.Hidden && s.zonesOf(b)&(chrome|related) == 0 {
			if c.texts = append(c.texts, t); c.node == nil {
				c.node = b.Node
			}
		}
	}
	s.offer(c)
}

// elementReader returns what the field takes from a box, "" from others, or nil for another sort of field.
func (s *search) elementReader() func(*outline.Box) string {
	only := func(read func(*outline.Box) string, tags ...atom.Atom) func(*outline.Box) string {
		return func(b *outline.Box) string {
			if !slices.Contains(tags, b.Tag()) {
				return ""
			}
			return read(b)
		}
	}
	visible := func(b *outline.Box) string { return outline.WithoutAnchor(s.Outline().Text(b.From, b.To)) }
	switch key := s.term.Key; {
	case s.term.Concept.ID == "headings" || key == "heading" || key == "header":
		return only(visible, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	case key == "section" && s.field.Item.IsScalar():
		return func(b *outline.Box) string {
			if dom.HeadingLevel(b.Node) == 0 || b.From <= s.headline().at || !s.isTopSection(b) {
				return ""
			}
			return visible(b)
		}
	case s.term.Concept.ID == "paragraphs":
		return only(visible, atom.P)
	case s.term.Concept.ID == "code-blocks":
		return only(func(b *outline.Box) string { return outline.CodeText(b) }, atom.Pre)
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

func pictureAddress(b *outline.Box) string {
	if width, err := strconv.Atoi(b.Attr("width")); err == nil && width < minPictureSide {
		return ""
	}
	return dom.ImageRef(b.Node)
}

// ofCards reads, of each card, the link or heading that names it.
func (s *search) ofCards(read func(*outline.Box) string) func(*outline.Box) string {
	return func(b *outline.Box) string {
		if b.Empty() || s.zonesOf(b)&^s.zonesOf(b.Parent)&card == 0 {
			return ""
		}
		var name *outline.Box
		for _, r := range s.Outline().Runs[b.From:b.To] {
			link := r.Box.Within(4, atom.A)
			if headingLevelAt(r.Box) > 0 {
				if s.term.Kind == vocab.Title {
					return read(r.Box.Within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6))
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
	c := candidate{features: weigh.Of("source.all-prices"), kind: "elements", whole: true}
	for _, price := range s.prices() {
		if b := s.Outline().Runs[price.at].Box; price.isCurrent() && s.zonesOf(b)&(chrome|related|former) == 0 {
			c.texts, c.node = append(c.texts, price.text), cmp.Or(c.node, b.Node)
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
			return max(s.term.Match(vocab.Key(name)), s.term.MatchClass(vocab.Key(name))) > vocab.Near
		}) {
			continue
		}
		c := candidate{features: weigh.Of("source.options"), kind: "options", node: list}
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
