package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// longestTitle is the most text, in bytes, that a page's title may have.
const longestTitle = 300

// findTitle returns the page's title heading, or 0. That is the longest heading whose text is in the title element, or
// else the first h1 that is not the site's logo.
func (o *outline) findTitle() int {
	pageTitle := o.doc.Title()
	pageTitle = strings.ToLower(pageTitle[:min(len(pageTitle), longestTitle)])
	best, bestScore := 0, 0
	for i, b := range o.within(0) {
		if level := dom.HeadingLevel(b.node); level == 0 || level > 2 || b.text == 0 || b.text > longestTitle {
			continue
		}
		score := 0
		if text := strings.ToLower(dom.Text(b.node)); strings.Contains(pageTitle, text) && len(text)*3 > len(pageTitle) {
			score = len(text)
		}
		if b.node.DataAtom == atom.H1 && !o.isLogo(b) {
			score += longestTitle / 10
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if best == 0 {
		return o.findPlainTitle(pageTitle)
	}
	return best
}

// findPlainTitle is for pages without headings. It returns the first box whose text is a prefix of the page's title.
func (o *outline) findPlainTitle(pageTitle string) int {
	for i, b := range o.within(0) {
		if c := b.node.FirstChild; b.text >= shortestTitle && c == b.node.LastChild && c.Type == html.TextNode {
			if text := strings.TrimSpace(c.Data); len(text) <= len(pageTitle) && strings.EqualFold(text, pageTitle[:len(text)]) {
				return i
			}
		}
	}
	return 0
}

// isLogo reports whether a heading is a link to the site's front page.
func (o *outline) isLogo(b *box) bool {
	if b.linked == 0 {
		return false
	}
	link := dom.Find(b.node, atom.A)
	if link == nil && b.node.PrevSibling == nil {
		link = b.node.Parent
	}
	if !dom.HasAttr(link, "href") {
		return false
	}
	url, _ := o.doc.Resolve(dom.Attr(link, "href"))
	return strings.Count(strings.TrimSuffix(url, "/"), "/") <= len("//")
}
