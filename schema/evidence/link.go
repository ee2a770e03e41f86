package evidence

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

func (s *search) wantsLink() bool {
	return s.term.Kind == vocab.Link || s.term.Kind != vocab.Image && strings.HasPrefix(s.scalar().Format, "ur")
}

// fromLinks offers the address of a link whose own words name the field: "Download", "Visit website".
func fromLinks(s *search) {
	if !s.wantsLink() || s.term.Concept.ID == "url" {
		return
	}
	o := s.Outline()
	for _, b := range o.Boxes {
		if b.Tag() == atom.A && s.term.Is(b.Attr("rel")) > 0 && strings.HasSuffix(s.term.Concept.ID, "-page") {
			s.offer(candidate{texts: []string{s.target(b)}, features: weigh.Of("source.rel"), kind: "link", node: b.Node})
		}
		if b.Tag() != atom.A || b.Empty() || o.Size(b.From, b.To) > maxLabelBytes {
			continue
		}
		text := o.Text(b.From, b.To)
		key := vocab.Key(text)
		fit := s.term.Match(strings.TrimPrefix(key, "visit "))
		if s.term.Concept.ID == "" {
			for word := range strings.FieldsSeq(key) { // "Download the manual"
				fit = max(fit, min(vocab.Hinted, s.term.Is(word)))
			}
		}
		if s.term.Concept.ID == "website" && looksLikeAddress(text) {
			fit = vocab.Hinted
		}
		if fit >= vocab.Synonym && strings.HasSuffix(s.term.Concept.ID, "-page") { // paging is at home among menus
			s.offer(candidate{texts: []string{s.target(b)}, features: weigh.Of("source.paging-link"), kind: "link", node: b.Node})
		} else if fit > 0 {
			s.offerFrom(b.From, candidate{texts: []string{s.target(b)}, features: weigh.Of("source.link"), fit: fit, kind: "link", node: b.Node})
		}
	}
}

// target returns where a link leads, or "" when that is within the page.
func (p *Page) target(link *outline.Box) string {
	href := link.Attr("href")
	if href == "" || href[0] == '#' {
		return ""
	}
	address, _ := p.doc.Resolve(href)
	return address
}

// fromPicture offers the image that is described as the headline is.
func fromPicture(s *search) {
	if s.term.Concept.ID != "image" || s.headline().box == nil {
		return
	}
	o := s.Outline()
	for _, b := range o.Boxes {
		if b.Tag() == atom.Img && s.zonesOf(b)&^zoned == 0 && overlap(s.headline().text, b.Attr("alt")) > alike {
			s.offerFrom(b.From, candidate{texts: []string{dom.ImageRef(b.Node)}, features: weigh.Of("source.picture"), kind: "image", node: b.Node})
		}
	}
}
