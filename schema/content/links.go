package content

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Link is an address that a page links to, with the words that it uses for it.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// Links lists each address that the page links to, once, in the page's order; it is never nil. Selectors narrow it, but
// MainOnly does not, since callers want the menus' links too.
func (v *View) Links(doc *dom.Document) ([]Link, error) {
	source, err := v.choose(doc, false)
	if err != nil {
		return nil, err
	}
	links := []Link{}
	seen := map[string]int{}
	for _, root := range source.Roots {
		for n := root; n != nil; {
			if n.Type == html.ElementNode && (n.DataAtom == atom.Template || v.excluded.Match(n)) {
				n = dom.After(n, root)
				continue
			}
			if url, ok := linkTarget(doc, n); ok {
				if _, known := seen[url]; !known {
					seen[url] = len(links)
					links = append(links, Link{URL: url})
				}
				if link := &links[seen[url]]; link.Text == "" {
					link.Text = linkText(n)
				}
			}
			n = dom.Next(n, root)
		}
	}
	return links, nil
}

// linkTarget returns where n leads, if it is a link to anywhere but a place in the same page.
func linkTarget(doc *dom.Document, n *html.Node) (string, bool) {
	if n.DataAtom != atom.A && n.DataAtom != atom.Area {
		return "", false
	}
	href := strings.TrimSpace(dom.Attr(n, "href"))
	isRoute := strings.HasPrefix(href, "#/") || strings.HasPrefix(href, "#!/")
	if href == "" || href[0] == '#' && !isRoute {
		return "", false
	}
	url, _ := doc.Resolve(href)
	return url, dom.IsAddress(url)
}

func linkText(n *html.Node) string {
	if text := dom.Text(n); text != "" {
		return text
	}
	return dom.Collapse(cmp.Or(dom.Attr(n, "aria-label"), dom.Attr(n, "alt"), dom.Attr(dom.Find(n, atom.Img), "alt"), dom.Attr(n, "title")))
}
