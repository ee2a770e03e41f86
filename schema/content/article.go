package content

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Article returns the body of the page's article as plain text, without its headline, byline and
// captions, and the element that holds it. A page with no prose gives "" and nil.
func Article(doc *dom.Document) (string, *html.Node) {
	o := survey(doc, func(*html.Node) bool { return false })
	title := o.dropClutter(false)
	o.dropMetadata(title)
	body := o.findBody(title)
	if o.boxes[body].prose == 0 {
		return "", nil
	}
	o.dropTeasers(body, title)
	o.dropInserts(body)
	return o.source(body).Text(), o.boxes[body].node
}

func (o *outline) dropMetadata(title int) {
	whole := o.boxes[0].prose
	for i, b := range o.within(0) {
		isFigure := b.node.DataAtom == atom.Figure && b.exhibits == 0 && dom.Find(b.node, atom.Blockquote) == nil
		if i == title || (b.hint&metadata != 0 || isFigure) && b.prose*3 < whole && (dom.IsBlock(b.node) || o.boxes[b.parent].own.text < shortestProse/2) {
			b.dropped = true
		}
	}
	o.recount()
}

// findBody returns the box whose own paragraphs hold the most prose, widened to take in the
// other parts of an article that is split among several containers.
func (o *outline) findBody(title int) int {
	scores := make([]float64, len(o.boxes))
	for i, b := range o.within(0) {
		if b.own.prose == 0 {
			continue
		}
		at, share := i, 1.0
		if b.node.DataAtom != atom.Div && b.node.DataAtom != atom.Td || b.own.prose < 600 {
			at = b.parent
		}
		for ; at >= 0 && share > 0.1; at = o.boxes[at].parent {
			scores[at] += float64(b.own.prose) * share
			if p := o.boxes[at].parent; p >= 0 && o.boxes[p].text > o.boxes[at].text && o.boxes[at].text > b.text {
				share *= 0.5
			}
		}
	}
	best, bestScore := 0, scores[0]
	before := int32(0) // prose between the title and this box
	for i, b := range o.within(0) {
		score := scores[i] * (1 - float64(b.linked)/float64(b.text+1))
		if b.hint&story != 0 {
			score *= 1.5
		}
		if b.end <= title {
			score *= 0.5
		}
		score /= 1 + float64(before)/2000
		if title > 0 && i > title {
			before += b.own.prose
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return o.widen(best)
}

// widen climbs from a part of an article to the box that holds its other parts, which look alike.
func (o *outline) widen(part int) int {
	body := part
	class := dom.Attr(o.boxes[part].node, "class")
	if class == "" {
		return body
	}
	for i, b := range o.within(0) {
		if b.prose == 0 || o.holds(body, i) || o.holds(i, body) || dom.Attr(b.node, "class") != class {
			continue
		}
		common := body
		for steps := 0; steps < 3 && !o.holds(common, i); steps++ {
			common = o.boxes[common].parent
		}
		if o.holds(common, i) && o.boxes[common].linked*3 < o.boxes[common].text {
			body = common
		}
	}
	return body
}

// dropInserts drops what is set among an article's paragraphs but leads away from it.
func (o *outline) dropInserts(body int) {
	for _, b := range o.within(body) {
		if dom.IsBlock(b.node) && b.prose == 0 && b.exhibits == 0 && b.linked*10 > b.text*7 && b.node.DataAtom != atom.Td && b.node.DataAtom != atom.Li {
			b.dropped = true
		}
	}
}
