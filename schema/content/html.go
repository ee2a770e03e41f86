package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// HTML returns the chosen part as markup. The main content comes without scripts and hidden
// elements, and with absolute links; a whole page or a selector's matches come as they are.
func (v *View) HTML(doc *dom.Document) (string, error) {
	source, err := v.choose(doc, v.options.MainOnly)
	if err != nil {
		return "", err
	}
	cleaned := v.options.MainOnly && v.include == nil
	if !cleaned {
		source.Omit = v.excluded.Match
		if v.include == nil {
			source.Roots = []*html.Node{doc.Root}
		}
	}
	var out strings.Builder
	for i, root := range source.Roots {
		if i > 0 {
			out.WriteByte('\n')
		}
		part := clone(root, source.Omit)
		if cleaned {
			makeAbsolute(doc, part)
		}
		if err := html.Render(&out, part); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

func clone(n *html.Node, omit func(*html.Node) bool) *html.Node {
	twin := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
	if n.Namespace != "" && n.FirstChild != nil && isVoid(n.DataAtom) {
		twin.Data = strings.ToUpper(n.Data) // in a drawing it may have content, which Render refuses by name
	}
	for c := range n.ChildNodes() {
		if c.Type != html.ElementNode || !omit(c) {
			twin.AppendChild(clone(c, omit))
		}
	}
	return twin
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Col, atom.Input, atom.Keygen, atom.Link, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// makeAbsolute rewrites the links and images in part, a clone, which has lost the page's base element.
func makeAbsolute(doc *dom.Document, part *html.Node) {
	for n := part; n != nil; n = dom.Next(n, part) {
		name, ref := "href", dom.Attr(n, "href")
		if n.DataAtom == atom.Img {
			name, ref = "src", dom.ImageRef(n)
		}
		if ref == "" {
			continue
		}
		url, _ := doc.Resolve(ref)
		if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
			n.Attr[i].Val = url
		} else {
			n.Attr = append(n.Attr, html.Attribute{Key: name, Val: url})
		}
	}
}
