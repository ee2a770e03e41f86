package survey

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// leastFramePixels is the width and the height below which a frame is a banner, a button or a tracker.
const leastFramePixels = 100

var styledSide = regexp.MustCompile(`(?:^|[;\s])(?:width|height)\s*:\s*(\d+)(?:px|\s*;|\s*$)`)

// UnreadFrames returns the addresses of the frames that show a page whose content is not in the tree. Players are
// left out, and so is what stands beside the content.
func UnreadFrames(doc *dom.Document) (addresses []string) {
	for n := range dom.Elements(doc.Root) {
		if n.DataAtom != atom.Iframe && n.DataAtom != atom.Frame || dom.IsFrameRead(n) || !showsPage(n) {
			continue
		}
		ref := cmp.Or(dom.Attr(n, "data-src"), dom.Attr(n, "src"))
		if address, _ := doc.Resolve(ref); ref != "" && strings.HasPrefix(address, "http") {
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
	sides := []string{dom.Attr(frame, "width"), dom.Attr(frame, "height")}
	for _, match := range styledSide.FindAllStringSubmatch(dom.Attr(frame, "style"), -1) {
		sides = append(sides, match[1])
	}
	for _, side := range sides {
		if pixels, err := strconv.Atoi(strings.TrimSuffix(side, "px")); err == nil && pixels < leastFramePixels {
			return false
		}
	}
	for n := range frame.Ancestors() {
		if n.DataAtom == atom.Aside || n.DataAtom == atom.Nav || n.DataAtom == atom.Header || n.DataAtom == atom.Footer {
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
