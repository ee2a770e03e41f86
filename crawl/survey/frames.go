package survey

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// leastFramePixels is the width and the height below which a frame is a button, a badge or a tracker.
const leastFramePixels = 60

// UnreadFrames returns the addresses of the frames that show a page whose content is not in the tree. Players are left out.
func UnreadFrames(doc *dom.Document) (addresses []string) {
	for n := range dom.Elements(doc.Root) {
		if n.DataAtom != atom.Iframe && n.DataAtom != atom.Frame || dom.IsFrameRead(n) || !showsPage(n) {
			continue
		}
		if address, _ := doc.Resolve(dom.Attr(n, "src")); dom.Attr(n, "src") != "" && strings.HasPrefix(address, "http") {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// LivesInFrames reports whether the page has an unread frame, and so little text that the frame may be its content.
func LivesInFrames(doc *dom.Document) bool {
	return UnreadFrames(doc) != nil && textOf(doc) < modestText
}

func showsPage(frame *html.Node) bool {
	for _, side := range []string{"width", "height"} {
		if pixels, err := strconv.Atoi(strings.TrimSuffix(dom.Attr(frame, side), "px")); err == nil && pixels < leastFramePixels {
			return false
		}
	}
	plays := containsAny(dom.Attr(frame, "allow"), "autoplay", "encrypted-media", "picture-in-picture") ||
		dom.HasAttr(frame, "allowfullscreen") && containsAny(dom.Attr(frame, "src"), "embed", "player", "video")
	return !plays && !dom.HiddenByAttributes(frame) && isShown(frame.Parent)
}

// isShown reports whether neither n nor an element around it is hidden.
func isShown(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if dom.Hidden(n) {
			return false
		}
	}
	return true
}
