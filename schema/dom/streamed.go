package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// placeStreamed finishes a page that React rendered on the server as a stream. Late parts arrive in hidden elements at
// the page's end ("S:1"), and a script moves each to its slot ("B:1" or "P:1"). Doing the same here means that such
// pages need no browser. It runs before the tree is returned to any caller.
func placeStreamed(root *html.Node) {
	slots := map[string]*html.Node{}
	var moves [][2]*html.Node
	for n := range Elements(root) {
		kind, key, _ := strings.Cut(Attr(n, "id"), ":")
		switch {
		case n.DataAtom == atom.Template && (kind == "B" || kind == "P"):
			slots[key] = n
		case n.DataAtom == atom.Div && kind == "S" && HasAttr(n, "hidden") && slots[key] != nil:
			moves = append(moves, [2]*html.Node{n, slots[key]}) // the slot comes first, so it is not in the part
			delete(slots, key)
		}
	}
	for _, move := range moves {
		part, slot := move[0], move[1]
		if slot.Parent == nil || depthOf(slot) > MaxDepth || Contains(part, slot) {
			continue
		}
		if strings.HasPrefix(Attr(slot, "id"), "B") {
			removeFallback(slot)
		}
		for c := part.FirstChild; c != nil; c = part.FirstChild {
			part.RemoveChild(c)
			slot.Parent.InsertBefore(c, slot)
		}
	}
}

func depthOf(n *html.Node) (depth int) {
	for ; n != nil && depth <= MaxDepth; n = n.Parent {
		depth++
	}
	return depth
}

// removeFallback removes the spinner that follows a slot, up to the comment that closes its boundary.
func removeFallback(slot *html.Node) {
	if start := slot.PrevSibling; start == nil || start.Type != html.CommentNode || start.Data != "$?" {
		return
	}
	for depth := 0; slot.NextSibling != nil; slot.Parent.RemoveChild(slot.NextSibling) {
		switch n := slot.NextSibling; {
		case n.Type != html.CommentNode:
		case strings.HasPrefix(n.Data, "$"):
			depth++
		case n.Data == "/$" && depth == 0:
			return
		case n.Data == "/$":
			depth--
		}
	}
}
