package content

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// LinkAddresses lists where the whole page's links lead, each once and in the page's order. It is never nil.
func LinkAddresses(doc *dom.Document) []string { return addresses(doc, linkTarget) }

// ImageAddresses is LinkAddresses for images.
func ImageAddresses(doc *dom.Document) []string { return addresses(doc, imageSource) }

func addresses(doc *dom.Document, of func(*dom.Document, *html.Node) (string, bool)) []string {
	urls, seen := []string{}, map[string]bool{}
	for n := doc.Root; n != nil; {
		if n.DataAtom == atom.Template {
			n = dom.After(n, doc.Root)
			continue
		}
		if url, ok := of(doc, n); ok && !seen[url] {
			urls, seen[url] = append(urls, url), true
		}
		n = dom.Next(n, doc.Root)
	}
	return urls
}

func imageSource(doc *dom.Document, n *html.Node) (string, bool) {
	if n.DataAtom != atom.Img {
		return "", false
	}
	ref := dom.ImageRef(n)
	url, _ := doc.Resolve(ref)
	return url, ref != "" && dom.IsAddress(url)
}
