package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// FrameAttr marks the element that holds a frame's content. It follows the frame's own element.
const FrameAttr = "data-swarmtab-frame"

// maxInlineFrameDepth bounds the frames within frames that are put in place.
const maxInlineFrameDepth = 3

// IsFrameRead reports whether the tree holds the content of a frame element.
func IsFrameRead(frame *html.Node) bool {
	return frame.NextSibling != nil && HasAttr(frame.NextSibling, FrameAttr)
}

// placeInlineFrames puts the content of each srcdoc frame after it. It runs before the tree is returned to any caller.
// tags counts those of the page so far, since a frame's are escaped in the source.
func placeInlineFrames(root *html.Node, depth int, tags *int) error {
	for n := root; n != nil && depth < maxInlineFrameDepth; n = Next(n, root) {
		source := Attr(n, "srcdoc")
		if n.DataAtom != atom.Iframe || source == "" || IsFrameRead(n) || HiddenByAttributes(n) {
			continue
		}
		if *tags += strings.Count(source, "<"); *tags > MaxTags {
			return errTooManyTags
		}
		inner, err := parseTree(source)
		if err == nil {
			err = placeInlineFrames(inner, depth+1, tags)
		}
		if err != nil {
			return err
		}
		body := Child(Child(inner, atom.Html), atom.Body)
		if body == nil {
			continue
		}
		if main := Find(body, atom.Main); main != nil { // the page's own main content is around the frame
			main.DataAtom, main.Data = atom.Div, "div"
		}
		body.Parent.RemoveChild(body)
		body.DataAtom, body.Data, body.Attr = atom.Div, "div", []html.Attribute{{Key: FrameAttr}}
		n.Parent.InsertBefore(body, n.NextSibling)
		for n = body; n.LastChild != nil; {
			n = n.LastChild
		}
	}
	return nil
}
