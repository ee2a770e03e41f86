package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// longestTitle is the most text, in bytes, that a page's title may have.
const longestTitle = 300

// findTitle returns the page's title, or nil, and whether the title element bears it out.
func (c *chooser) findTitle() (title *part, named bool) {
	pageTitle := c.doc.Title()
	pageTitle = strings.ToLower(pageTitle[:min(len(pageTitle), longestTitle)])
	var best weigh.Score
	for b := range c.within(c.root) {
		if b.Tag() != atom.H1 && b.Tag() != atom.H2 || b.text == 0 || b.text > longestTitle {
			continue
		}
		text := strings.ToLower(outline.WithoutAnchor(c.Text(b.From, b.To)))
		matches := strings.Contains(pageTitle, text) && len(text)*3 > len(pageTitle)
		c.grade("topic.in-title", matches, share(int32(len(text)), longestTitle))
		c.mark("topic.h1", b.Tag() == atom.H1 && !c.isLogo(b))
		if score := c.score(); score > best {
			title, named, best = b, matches, score
		}
	}
	if !named {
		if plain := c.findPlainTitle(pageTitle, title); plain != nil {
			return plain, true
		}
	}
	return title, named
}

// findPlainTitle is for a title that is not marked as a heading. It returns the first line that spells most of the title
// element, if that comes before the given heading.
func (p *page) findPlainTitle(pageTitle string, heading *part) *part {
	for i, r := range p.Runs {
		if heading != nil && i >= heading.From {
			break
		}
		b, size := &p.parts[r.Box.Index], len(r.Text)
		if r.NewLine && b.text > 0 && !b.inLink && b.around&furniture == 0 && size <= len(pageTitle) &&
			(size >= shortestTitle && heading == nil || size == len(pageTitle)) && strings.Contains(pageTitle, strings.ToLower(r.Text)) {
			return b
		}
	}
	return nil
}

// isLogo reports whether a heading is a link to the site's front page.
func (p *page) isLogo(b *part) bool {
	if b.linked == 0 {
		return false
	}
	link := dom.Find(b.Node, atom.A)
	if link == nil && b.Node.PrevSibling == nil {
		link = b.Node.Parent
	}
	if !dom.HasAttr(link, "href") {
		return false
	}
	url, _ := p.doc.Resolve(dom.Attr(link, "href"))
	return strings.Count(strings.TrimSuffix(url, "/"), "/") <= len("//")
}
