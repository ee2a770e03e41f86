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
	heart := o.heaviestRegion(suspects)
	for i, b := range o.within(0) {
		switch {
		case o.holds(i, heart), b.hint&landmark != 0:
		case title > 0 && o.holds(i, title) && b.hint&furniture == 0:
		case b.hint&suspects != 0:
			b.dropped = b.exhibits == 0 || b.hint&(furniture|comments) != 0 || b.mostlyLinks()
		case b.hint&reviews != 0 && b.prose > shortReviews && !strings.Contains(o.doc.URL, "review"):
			b.dropped = true
		case b.hint&controls != 0 && b.prose*4 < b.text && b.exhibits+b.images == 0 && b.weight()*2 < o.boxes[0].weight():
			b.dropped = true
		case b.hint&navigation != 0 && b.mostlyLinks() && b.exhibits == 0:
			b.dropped = b.weight()*2 < o.boxes[0].weight() && !isLoneLink(b)
		case b.hint&masthead != 0 && b.links > 1 && b.mostlyLinks() && b.exhibits == 0:
			b.dropped = b.headings == 0 || i < title
		case b.hint&control != 0:
			b.dropped = !o.isDisclosure(b)
		case b.node.DataAtom == atom.Form:
			b.dropped = b.weight()*10 < o.boxes[0].weight() && b.exhibits == 0
		}
	}
	o.recount()
	return title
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

// findTitle returns the heading that names the page, or 0: the longest that the title element
// repeats, or else the first h1 that is not the site's logo.
func (o *outline) findTitle() int {
	const longest = 300 // bytes
	pageTitle := o.doc.Title()
	pageTitle = strings.ToLower(pageTitle[:min(len(pageTitle), longest)])
	best, bestScore := 0, 0
	for i, b := range o.within(0) {
		if level := dom.HeadingLevel(b.node); level == 0 || level > 2 || b.text == 0 || b.text > longest {
			continue
		}
		score := 0
		if text := strings.ToLower(dom.Text(b.node)); strings.Contains(pageTitle, text) && len(text)*3 > len(pageTitle) {
			score = len(text)
		}
		if b.node.DataAtom == atom.H1 && !o.isLogo(b) {
			score += longest / 10
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// isLogo reports whether a heading is a link to the site's front page.
func (o *outline) isLogo(b *box) bool {
	if b.linked == 0 {
		return false
	}
	link := dom.Find(b.node, atom.A)
	if link == nil {
		link = b.node.Parent
	}
	url, _ := o.doc.Resolve(dom.Attr(link, "href"))
	return strings.Count(strings.TrimSuffix(url, "/"), "/") <= len("//")
}

// isDiscussion reports whether the page is a thread, whose replies are what it is for.
func (o *outline) isDiscussion() bool {
	url := strings.ToLower(o.doc.URL)
	for _, word := range []string{"forum", "/thread", "/topic/", "viewtopic", "/discuss", "//community.", "/questions/", "/comments/", "/issues/"} {
		if strings.Contains(url, word) {
			return true
		}
	}
	for _, b := range o.within(0) {
		if kind := dom.Attr(b.node, "itemtype"); strings.HasSuffix(kind, "/DiscussionForumPosting") || strings.HasSuffix(kind, "/QAPage") {
			return true
		}
	}
	return false
}
