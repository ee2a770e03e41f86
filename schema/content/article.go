package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Article returns the body of the page's article as plain text, without its headline, byline and captions, and the
// element that holds it. o is the outline of the page's body. A page with no article gives "" and nil.
func Article(doc *dom.Document, o *outline.Outline) (string, *html.Node) {
	c := newChooser(doc, o, nil, weigh.Weights())
	pieces := c.articleBody()
	if pieces == nil {
		return "", nil
	}
	source := c.source(pieces)
	source.Prose = true
	return source.Text(), c.core.Node
}

// articleBody returns the core, after any lead paragraph that stands apart from it, and drops what is not the article's
// own text. It returns nil if there is no article.
func (c *chooser) articleBody() []*part {
	if c.findCore(suspect); c.core.prose == 0 {
		if c.core = c.findBriefBody(); c.core == nil {
			return nil
		}
	}
	usual := map[[2]string]int32{} // the prose in each tag and class
	for b := range c.within(c.core) {
		if b.line.prose > 0 {
			usual[[2]string{b.Node.Data, b.Attr("class")}] += b.line.prose
		}
	}
	for b := range c.within(c.core) {
		tag, hinted := b.Tag(), b.hint&^neutral != 0 || b.Tag() == atom.Button
		switch {
		case b.up.literal || b.Empty():
		case b.block != b && b.lines == 0 && (!hinted || b.hint&(spoken|suspect) == 0 && tag != atom.Button && c.inRunningText(b)):
		case !hinted && (tag == atom.Td || tag == atom.Li || tag == atom.Tr || tag == atom.Tbody): // judged with its table or list
		default:
			c.describeInsert(b)
			c.grade("body.usual", true, share(usual[[2]string{b.Node.Data, b.Attr("class")}], c.core.prose))
			c.judge(b, nil)
		}
	}
	c.dropBareHeadings(c.core)
	if lead := c.findLead(); lead != nil {
		return []*part{lead, c.core}
	}
	return []*part{c.core}
}

func (c *chooser) describeInsert(b *part) {
	tag := b.Tag()
	c.mark("body.part", true)
	c.mark("body.title", b == c.title || tag == atom.H1 && b.proseBefore == c.core.proseBefore)
	c.mark("body.suspect", b.isSuspect)
	c.mark("body.control", b.hint&action != 0 || tag == atom.Button || tag == atom.Form || tag == atom.Label || c.isControl(b))
	c.mark("body.metadata", b.hint&(byline|metadata) != 0)
	c.mark("body.caption", b.hint&caption != 0 || tag == atom.Figure && b.exhibits == 0 && dom.Child(b.Node, atom.Blockquote) == nil)
	c.mark("body.promotion", b.hint&(promotion|navigation|contents) != 0)
	c.mark("body.announced", c.isAnnounced(b))
	c.grade("body.links", true, share(b.linked, b.text))
	c.mark("body.only-links", b.prose+b.exhibits == 0 && b.linked*10 > b.text*7)
	c.grade("body.prose", true, share(b.prose, b.text))
	c.grade("body.share", true, share(b.text, c.core.text))
	c.mark("body.picture", b.images > 0 && tag != atom.P)
	c.mark("body.text-tag", b.isHeading() || tag == atom.P || tag == atom.Ul || tag == atom.Ol || tag == atom.Blockquote || b.exhibits > 0)
	c.mark("body.first", b.proseBefore == c.core.proseBefore)
	c.mark("body.last", b.proseBefore >= c.core.proseBefore+c.core.prose-b.prose)
	c.mark("body.before-title", c.title != nil && b.End <= c.title.Index)
}

// findLead returns the paragraph before the core, in the same article element, that the page gives as its description.
func (p *page) findLead() *part {
	const compared, farthest = 40, 6 // bytes, since descriptions are cut short; levels
	article := p.core.Within(farthest, atom.Article)
	for n := range dom.Children(p.doc.Head()) {
		if article == nil || dom.Attr(n, "property") != "og:description" && dom.Attr(n, "name") != "description" {
			continue
		}
		description := dom.Collapse(dom.Attr(n, "content"))
		for i := article.From; i < p.core.From && len(description) >= compared; i++ {
			b := &p.parts[p.Runs[i].Box.Index]
			if b.text > 0 && b.doubt == 0 && b.block.lines == 1 && !b.block.isHeading() && strings.HasPrefix(p.Runs[i].Text, description[:compared]) {
				return b.block
			}
		}
		break
	}
	return nil
}

// findBriefBody is for a page without a full sentence. It returns the only element marked as an article, or nil.
func (p *page) findBriefBody() (body *part) {
	for b := range p.within(p.root) {
		if b.text == 0 || b.doubt != 0 || b.linked*2 > b.text || b.hint&story == 0 && b.Tag() != atom.Article {
			continue
		}
		if body != nil && !body.holds(b) {
			return nil
		}
		body = b
	}
	return body
}
