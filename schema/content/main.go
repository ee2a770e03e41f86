package content

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
)

func unseen(n *html.Node) bool { return dom.Hidden(n) }

func mainContent(doc *dom.Document, unwanted func(*html.Node) bool) markdown.Source {
	root := dom.Find(doc.Root, atom.Main)
	if root == nil {
		root = doc.Body()
	}
	return markdown.Source{Doc: doc, Roots: []*html.Node{root}, Omit: func(n *html.Node) bool {
		return unwanted(n) || n.DataAtom == atom.Nav || n.DataAtom == atom.Footer || n.DataAtom == atom.Aside
	}}
}

// Article returns the body of the page's article as plain text, and the element that holds it.
func Article(doc *dom.Document) (string, *html.Node) {
	source := mainContent(doc, unseen)
	return source.Text(), source.Roots[0]
}
