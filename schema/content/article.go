package content

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Article returns the body of the page's article as plain text, without its headline, byline and
// captions, and the element that holds it. A page with no article gives "" and nil.
func Article(doc *dom.Document) (string, *html.Node) {
	o := survey(doc, func(*html.Node) bool { return false })
	title := o.dropClutter(false)
	o.dropMetadata(title)
	body := o.findBody(title)
	if o.boxes[body].prose == 0 {
		if body = o.findBriefBody(); body == 0 {
			return "", nil
		}
	}
	o.dropTeasers(body, title)
	o.dropInserts(body)
	return o.source(body).Text(), o.boxes[body].node
}

// dropMetadata drops the headline, bylines, captions and figures. A date or a name within a sentence stays.
func (o *outline) dropMetadata(title int) {
	whole := o.boxes[0].prose
	for i, b := range o.within(0) {
		standsAlone := dom.IsBlock(b.node) || o.boxes[b.parent].own.text < shortestTitle
		if i == title || b.prose*3 < whole && standsAlone && (b.hint&metadata != 0 || isIllustration(b)) {
			b.dropped = true
		}
	}
	o.recount()
}

func isIllustration(b *box) bool {
	return b.node.DataAtom == atom.Figure && b.exhibits == 0 && dom.Child(b.node, atom.Blockquote) == nil
}

// findBody returns the box with the most prose directly in it or just below it. It favours a box that follows the
// title, and one whose markup names it as the article's body.
func (o *outline) findBody(title int) int {
	const (
		storyBonus    = 1.5
		halvingOffset = 2000 // bytes of prose between the title and a box, which halve its score
	)
	scores := o.scoreContainers()
	best, bestScore := 0, scores[0]*o.boxes[0].unlinkedShare()
	var offset float64
	for i, b := range o.within(0) {
		score := scores[i] * b.unlinkedShare() / (1 + offset/halvingOffset)
		if b.hint&story != 0 {
			score *= storyBonus
		}
		if b.end <= title {
			score /= 2
		}
		if title > 0 && i > title {
			offset += float64(b.own.prose)
		}
		if score > 0 && score >= bestScore { // on a tie, take the innermost box
			best, bestScore = i, score
		}
	}
	return o.widen(best)
}

// findBriefBody is for a page without a full sentence. It returns the only element marked as an article, or 0.
func (o *outline) findBriefBody() (body int) {
	for i, b := range o.within(0) {
		if b.text == 0 || b.mostlyLinks() || b.hint&story == 0 && b.node.DataAtom != atom.Article {
			continue
		}
		if !o.holds(body, i) {
			return 0
		}
		body = i
	}
	return body
}

// scoreContainers credits each paragraph to the boxes around it, halving the credit at every level
// that adds other text. Bare wrappers cost nothing.
func (o *outline) scoreContainers() []float64 {
	const (
		longestParagraph = 600 // bytes; a div or cell with more text of its own is itself a container
		leastShare       = 0.1
	)
	scores := make([]float64, len(o.boxes))
	for i, b := range o.within(0) {
		if b.own.prose == 0 {
			continue
		}
		at := b.parent
		if b.own.prose >= longestParagraph && (b.node.DataAtom == atom.Div || b.node.DataAtom == atom.Td) {
			at = i
		}
		for share := 1.0; at >= 0 && share > leastShare; at = o.boxes[at].parent {
			scores[at] += float64(b.own.prose) * share
			if p := o.boxes[at].parent; p >= 0 && o.boxes[p].text > o.boxes[at].text && o.boxes[at].text > b.text {
				share /= 2
			}
		}
	}
	return scores
}

// widen climbs from a part of an article to the box that holds its other parts, which look alike.
func (o *outline) widen(part int) int {
	const farthest = 3 // levels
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
		for steps := 0; steps < farthest && !o.holds(common, i); steps++ {
			common = o.boxes[common].parent
		}
		if o.holds(common, i) && o.boxes[common].linked*3 < o.boxes[common].text {
			body = common
		}
	}
	return body
}

// dropInserts drops the blocks among an article's paragraphs that are mostly links and have no sentences.
func (o *outline) dropInserts(body int) {
	const leastUnlinked = 0.3
	for _, b := range o.within(body) {
		isEntry := b.node.DataAtom == atom.Td || b.node.DataAtom == atom.Li // judged with its table or list
		if dom.IsBlock(b.node) && !isEntry && b.prose+b.exhibits == 0 && b.unlinkedShare() < leastUnlinked {
			b.dropped = true
		}
	}
}
