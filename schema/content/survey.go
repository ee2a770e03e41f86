package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// A page with less than blankPage visible and more than veiledPage hidden is assumed to be revealed by a script. Both
// are weights, which are roughly bytes of prose.
const (
	blankPage  = 200
	veiledPage = 1000
)

// survey outlines a page as a reader would see it, including hidden content that a script would reveal.
func survey(doc *dom.Document, excluded func(*html.Node) bool) *outline {
	unwanted := func(n *html.Node) bool { return unseen(n) || excluded(n) }
	o := measure(doc, doc.Body(), unwanted)
	if o.boxes[0].weight() < blankPage {
		if veiled := unveil(doc, unwanted, excluded); veiled != nil {
			o = veiled
		}
	}
	o.discussion = o.isDiscussion()
	return o
}

// unveil outlines the largest hidden element or noscript fallback, if it is large enough to be the page.
func unveil(doc *dom.Document, unwanted, excluded func(*html.Node) bool) *outline {
	var best *outline
	body, most := doc.Body(), int32(veiledPage)
	for n := body; n != nil; {
		if n.Type != html.ElementNode || n == body || !unwanted(n) {
			n = dom.Next(n, body)
			continue
		}
		if root := veiledRoot(n); root != nil && !excluded(n) {
			if o := measure(doc, root, unwanted); o.boxes[0].weight() > most {
				best, most = o, o.boxes[0].weight()
			}
		}
		n = dom.After(n, body)
	}
	return best
}

func veiledRoot(n *html.Node) *html.Node {
	if dom.IsBlock(n) {
		return n
	}
	if n.DataAtom != atom.Noscript {
		return nil
	}
	if markup := dom.RawText(n); len(markup) > veiledPage && strings.Contains(markup, "<") {
		if fallback, err := dom.ParseString(markup, ""); err == nil {
			return fallback.Body()
		}
	}
	return nil
}
