package content

import (
	"cmp"
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Metadata is what a page tells search engines and link previews. Its lists and maps are never nil.
type Metadata struct {
	URL              string            `json:"url"`
	Title            string            `json:"title"`
	Description      string            `json:"description"`
	Canonical        string            `json:"canonical"`
	Lang             string            `json:"lang"`
	Robots           string            `json:"robots"`
	Keywords         string            `json:"keywords,omitempty"`
	Author           string            `json:"author,omitempty"`
	Viewport         string            `json:"viewport,omitempty"`
	OpenGraph        map[string]string `json:"open_graph"` // by full name, such as "og:title"
	Twitter          map[string]string `json:"twitter"`
	Alternates       []Alternate       `json:"alternates"`
	Headings         []Heading         `json:"headings"`
	JSONLD           []json.RawMessage `json:"json_ld"`
	InvalidJSONLD    int               `json:"invalid_json_ld"` // blocks that are not JSON
	Images           int               `json:"images"`
	ImagesWithoutAlt int               `json:"images_without_alt"`
}

// Alternate is the same page in another language.
type Alternate struct {
	Lang string `json:"lang"`
	URL  string `json:"url"`
}

// Heading is one line of a page's outline.
type Heading struct {
	Level int    `json:"level"`
	Text  string `json:"text"`
}

// SEO gathers the whole page's metadata. Where a tag is repeated, the first counts.
func SEO(doc *dom.Document) Metadata {
	m := Metadata{
		URL: doc.URL, Title: doc.Title(), Lang: doc.Lang(),
		OpenGraph: map[string]string{}, Twitter: map[string]string{},
		Alternates: []Alternate{}, Headings: []Heading{}, JSONLD: []json.RawMessage{},
	}
	for n := range dom.Elements(doc.Root) {
		switch n.DataAtom {
		case atom.Meta:
			m.addMeta(n)
		case atom.Link:
			m.addLink(doc, n)
		case atom.Script:
			m.addScript(n)
		case atom.Img:
			m.Images++
			if !dom.HasAttr(n, "alt") {
				m.ImagesWithoutAlt++
			}
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			if text := dom.Text(n); text != "" {
				m.Headings = append(m.Headings, Heading{dom.HeadingLevel(n), text})
			}
		}
	}
	return m
}

func (m *Metadata) addMeta(n *html.Node) {
	name := strings.ToLower(strings.TrimSpace(cmp.Or(dom.Attr(n, "property"), dom.Attr(n, "name"))))
	value := dom.Collapse(dom.Attr(n, "content"))
	switch prefix, _, _ := strings.Cut(name, ":"); prefix {
	case "og", "article", "product":
		m.OpenGraph[name] = cmp.Or(m.OpenGraph[name], value)
	case "twitter":
		m.Twitter[name] = cmp.Or(m.Twitter[name], value)
	}
	switch strings.ToLower(strings.TrimSpace(dom.Attr(n, "name"))) {
	case "description":
		m.Description = cmp.Or(m.Description, value)
	case "robots":
		m.Robots = cmp.Or(m.Robots, value)
	case "keywords":
		m.Keywords = cmp.Or(m.Keywords, value)
	case "author":
		m.Author = cmp.Or(m.Author, value)
	case "viewport":
		m.Viewport = cmp.Or(m.Viewport, value)
	}
}

func (m *Metadata) addLink(doc *dom.Document, n *html.Node) {
	href, ok := dom.LookupAttr(n, "href")
	switch lang := dom.Attr(n, "hreflang"); {
	case !ok:
	case m.Canonical == "" && dom.HasToken(n, "rel", "canonical"):
		m.Canonical, _ = doc.Resolve(href)
	case lang != "" && dom.HasToken(n, "rel", "alternate"):
		url, _ := doc.Resolve(href)
		m.Alternates = append(m.Alternates, Alternate{lang, url})
	}
}

func (m *Metadata) addScript(n *html.Node) {
	if !strings.Contains(strings.ToLower(dom.Attr(n, "type")), "application/ld+json") {
		return
	}
	if block := []byte(dom.RawText(n)); json.Valid(block) {
		m.JSONLD = append(m.JSONLD, block)
	} else {
		m.InvalidJSONLD++
	}
}
