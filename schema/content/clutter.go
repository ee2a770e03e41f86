package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// shortReviews is the most prose, in bytes, that a product's reviews may have and still be kept as content.
const shortReviews = 600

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
	heaviest := o.heaviestRegion(suspects)
	for i, b := range o.within(0) {
		holdsTitle := title > 0 && o.holds(i, title) && (b.hint&furniture == 0 || b.prose > 0 && !b.mostlyLinks())
		switch {
		case holdsTitle, o.holds(i, heaviest), b.hint&landmark != 0:
		case b.hint&suspects != 0: // code or a table is stronger evidence than a class name
			b.dropped = b.exhibits == 0 || b.mostlyLinks() && (!b.inMain || o.discussion) || b.hint&suspects&^(clutter|concealed) != 0
		default:
			b.dropped = o.confirmsHint(b, i < title)
		}
	}
	o.recount()
	return title
}

// confirmsHint reports whether b holds what its hint suggests, for the hints that mean little alone.
func (o *outline) confirmsHint(b *box, beforeTitle bool) bool {
	whole := o.boxes[0].weight()
	isMinor := b.exhibits == 0 && b.weight()*2 < whole
	switch {
	case b.hint&reviews != 0 && b.prose > shortReviews:
		return !strings.Contains(o.doc.URL, "review")
	case b.hint&filters != 0 && isMinor && b.images == 0 && b.prose*4 < b.text:
		return true
	case b.hint&contents != 0 && b.mostlyLinks():
		return strings.HasPrefix(dom.Attr(dom.Find(b.node, atom.A), "href"), "#") // it repeats the headings
	case b.hint&navigation != 0 && b.mostlyLinks():
		return isMinor && (b.links > 1 || dom.IsBlock(b.node))
	case b.hint&masthead != 0 && b.mostlyLinks():
		return b.exhibits == 0 && b.links > 1 && (b.headings == 0 || beforeTitle)
	case b.hint&control != 0:
		return !o.isDisclosure(b)
	case b.node.DataAtom == atom.Form:
		return isMinor && b.weight()*10 < whole && dom.FindFunc(b.node, asksReader) != nil
	}
	return false
}

// asksReader reports whether a field belongs to a sign-in, search or contact form. A product's
// form has other fields, and may hold its price.
func asksReader(n *html.Node) bool {
	kind := dom.Attr(n, "type")
	return n.DataAtom == atom.Textarea || kind == "email" || kind == "password" || kind == "search"
}

// isDisclosure reports whether a button is the title of a part that it opens, such as a question.
func (o *outline) isDisclosure(b *box) bool {
	return b.node.DataAtom == atom.Button && (b.text >= shortestTitle || b.headings > 0 || o.boxes[b.parent].own.headings > 0)
}

// isDiscussion reports whether the page is a thread, in which the replies are the content.
func (o *outline) isDiscussion() bool {
	if namesDiscussion(o.doc.URL) || declares(o.doc, `"DiscussionForumPosting"`, `"QAPage"`) {
		return true
	}
	for _, b := range o.within(0) {
		if kind := dom.Attr(b.node, "itemtype"); strings.HasSuffix(kind, "/DiscussionForumPosting") || strings.HasSuffix(kind, "/QAPage") {
			return true
		}
	}
	return false
}
