package evidence

import (
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

func (s *search) wantsLink() bool {
	return s.term.Kind == vocab.Link || s.term.Kind != vocab.Image && strings.HasPrefix(s.scalar().Format, "ur")
}

// fromLinks offers the address of a link whose own words name the field: "Download", "Visit website".
func fromLinks(s *search) {
	if !s.wantsLink() || s.term.Concept.ID == "url" {
		return
	}
	o := s.outline()
	for _, b := range o.boxes {
		if b.tag() == atom.A && s.term.Is(dom.Attr(b.node, "rel")).Share() > 0 && strings.HasSuffix(s.term.Concept.ID, "-page") {
			s.offer(candidate{texts: []string{s.target(b)}, score: certain, kind: "link", node: b.node})
		}
		if b.tag() != atom.A || b.empty() || o.size(b.from, b.to) > maxLabelBytes {
			continue
		}
		text := o.text(b.from, b.to)
		key := vocab.Key(text)
		fit := s.term.Match(strings.TrimPrefix(key, "visit ")).Share()
		if s.term.Concept.ID == "" {
			for word := range strings.FieldsSeq(key) { // "Download the manual"
				fit = max(fit, vocab.Hinted.Share()*s.term.Is(word).Share())
			}
		}
		if s.term.Concept.ID == "website" && looksLikeAddress(text) {
			fit = vocab.Hinted.Share()
		}
		if fit >= vocab.Synonym.Share() && strings.HasSuffix(s.term.Concept.ID, "-page") { // paging is at home among menus
			s.offer(candidate{texts: []string{s.target(b)}, score: 0.7, kind: "link", node: b.node})
		} else if fit > 0 {
			s.offerAt(b.from, "link", 0.8*fit, s.target(b))
		}
	}
}

// target returns where a link leads, or "" when that is within the page.
func (p *Page) target(link *box) string {
	href := dom.Attr(link.node, "href")
	if href == "" || href[0] == '#' {
		return ""
	}
	address, _ := p.doc.Resolve(href)
	return address
}

// homepageFactor scales the score of a URL proposed as someone's website. It is highest for the front page of a
// site other than the current page's.
func (s *search) homepageFactor(address string) float64 {
	u, err := url.Parse(address)
	page, pageErr := url.Parse(s.doc.URL)
	switch {
	case err != nil || pageErr != nil:
		return 1
	case u.Host == page.Host && len(u.Path) > 1:
		return 0.6
	case len(u.Path) > 1:
		return 0.85
	case strings.Count(strings.TrimPrefix(u.Host, "www."), ".") > 1:
		return 0.9
	}
	return 1
}

// fromPicture offers the image that is described as the headline is.
func fromPicture(s *search) {
	if s.term.Concept.ID != "image" || s.headline().box == nil {
		return
	}
	o := s.outline()
	for _, b := range o.boxes {
		if b.tag() == atom.Img && s.zonesOf(b)&^zoned == 0 && overlap(s.headline().text, dom.Attr(b.node, "alt")) > alike {
			s.offer(candidate{texts: []string{dom.ImageRef(b.node)}, score: 0.7 * s.nearness(b.from), kind: "image", node: b.node})
		}
	}
}
