package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// How many times more a suspect part must hold than the rest of the page to be taken for its content.
const (
	clutterOdds   = 3
	commentOdds   = 20
	furnitureOdds = 40
)

// shortReviews is the most prose, in bytes, that a product's reviews may have and still be read with it.
const shortReviews = 600

// unseen reports whether a reader cannot get to see n. A closed tab or accordion is one click away.
func unseen(n *html.Node) bool {
	if !dom.Hidden(n) {
		return false
	}
	return !dom.IsBlock(n) || !isPanel(n)
}

func isPanel(n *html.Node) bool {
	if role := dom.Attr(n, "role"); role == "tabpanel" || role == "region" && dom.HasAttr(n, "aria-labelledby") {
		return true
	}
	class := strings.ToLower(dom.Attr(n, "class"))
	return strings.Contains(class, "accordion") || strings.Contains(class, "faq") || strings.Contains(class, "tab-pane")
}

// proseBesideComments measures the page's prose outside its comments and clutter.
func (o *outline) proseBesideComments() (prose int32) {
	for i := 0; i < len(o.boxes); i++ {
		if b := &o.boxes[i]; b.hint&(comments|furniture) != 0 || b.hint&clutter != 0 && b.prose*2 < o.boxes[0].prose {
			i = b.end - 1
		} else {
			prose += b.own.prose
		}
	}
	return prose
}

// dropClutter drops the parts that belong to the site and not to this page, and returns the box
// of the page's title, or 0.
func (o *outline) dropClutter(keepComments bool) (title int) {
	title = o.findTitle()
	suspects := furniture | clutter | concealed | comments
	if keepComments {
		suspects &^= comments
	}
	if o.discussion {
		suspects |= signature
	}
	heart := o.heaviestRegion(suspects)
	for i, b := range o.within(0) {
		switch {
		case o.holds(i, heart), b.hint&landmark != 0:
		case title > 0 && o.holds(i, title) && (b.hint&furniture == 0 || b.prose > 0 && !b.mostlyLinks()):
		case b.hint&suspects != 0:
			b.dropped = b.exhibits == 0 || b.hint&suspects&(furniture|comments|signature) != 0 || b.mostlyLinks()
		case b.hint&reviews != 0 && b.prose > shortReviews && !strings.Contains(o.doc.URL, "review"):
			b.dropped = true
		case b.hint&controls != 0 && b.prose*4 < b.text && b.exhibits+b.images == 0 && b.weight()*2 < o.boxes[0].weight():
			b.dropped = true
		case b.hint&contents != 0 && b.mostlyLinks():
			b.dropped = strings.HasPrefix(dom.Attr(dom.Find(b.node, atom.A), "href"), "#") // it repeats the headings
		case b.hint&navigation != 0 && b.mostlyLinks() && b.exhibits == 0:
			b.dropped = b.weight()*2 < o.boxes[0].weight() && !isLoneLink(b)
		case b.hint&masthead != 0 && b.links > 1 && b.mostlyLinks() && b.exhibits == 0:
			b.dropped = b.headings == 0 || i < title
		case b.hint&control != 0:
			b.dropped = !o.isDisclosure(b)
		case b.node.DataAtom == atom.Form:
			b.dropped = b.weight()*10 < o.boxes[0].weight() && b.exhibits == 0 && dom.FindFunc(b.node, asksReader) != nil
		}
	}
	o.recount()
	return title
}

// asksReader reports whether a field belongs to a sign-in, search or contact form. A product's
// form has other fields, and may hold its price.
func asksReader(n *html.Node) bool {
	kind := dom.Attr(n, "type")
	return n.DataAtom == atom.Textarea || kind == "email" || kind == "password" || kind == "search"
}

func isLoneLink(b *box) bool { return b.links == 1 && !dom.IsBlock(b.node) }

// isDisclosure reports whether a button is the title of a part that it opens, such as a question.
func (o *outline) isDisclosure(b *box) bool {
	return b.node.DataAtom == atom.Button && (b.text >= shortestTitle || b.headings > 0 || o.boxes[b.parent].own.headings > 0)
}

// heaviestRegion divides the page at the boxes with a suspect hint, and returns the one that has
// the most to read outside any suspect below it, given the odds against it. It is usually the body.
func (o *outline) heaviestRegion(suspects hint) int {
	type region struct {
		at, odds int
		tally
	}
	regions := []region{{odds: 1}}
	regionOf := make([]int32, len(o.boxes))
	regions[0].tally = o.boxes[0].own
	for i, b := range o.within(0) {
		regionOf[i] = regionOf[b.parent]
		odds := regions[regionOf[i]].odds
		switch {
		case b.hint&(landmark|story) != 0 && odds > 1 && odds != commentOdds:
			odds = 1
		case b.hint&suspects != 0 && odds >= furnitureOdds:
			odds = furnitureOdds * furnitureOdds
		case b.hint&suspects&furniture != 0:
			odds = furnitureOdds
		case b.hint&suspects&comments != 0:
			odds = max(odds, commentOdds)
		case b.hint&suspects != 0:
			odds = max(odds, clutterOdds)
		default:
			regions[regionOf[i]].add(b.own)
			continue
		}
		regionOf[i] = int32(len(regions))
		regions = append(regions, region{i, odds, b.own})
	}
	best := regions[0]
	for _, r := range regions {
		isAside := r.odds >= furnitureOdds || o.boxes[r.at].node.DataAtom == atom.Aside
		if isAside && r.weight() < blankPage && regions[0].text > 0 {
			continue
		}
		if int(r.weight())*best.odds > int(best.weight())*r.odds {
			best = r
		}
	}
	return best.at
}

// isDiscussion reports whether the page is a thread, whose replies are what it is for.
func (o *outline) isDiscussion() bool {
	if namesDiscussion(o.doc.URL) {
		return true
	}
	for _, b := range o.within(0) {
		if kind := dom.Attr(b.node, "itemtype"); strings.HasSuffix(kind, "/DiscussionForumPosting") || strings.HasSuffix(kind, "/QAPage") {
			return true
		}
	}
	return false
}
