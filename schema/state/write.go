package state

import (
	"slices"

	"github.com/tidwall/gjson"
)

// Written out, a page's state may be growth times the size of its source, and spareBytes more.
const growth, spareBytes = 4, 256 << 10

// A Document is a blob, or the properties of one React component, as JSON.
type Document struct {
	Name, JSON string
}

// Documents writes the state as JSON, at most depth levels deep. A shared value is repeated wherever it is held, and
// one that holds itself is null there. If that grows too large, fewer levels are written.
func (s *State) Documents(depth int) []Document {
	var parts []Blob
	for _, b := range s.Blobs {
		if b.Name != flightName {
			parts = append(parts, b)
			continue
		}
		// The path to a component changes with the page's layout, so each stands alone.
		each([]*Node{b.Root}, func(n *Node) {
			if n.Element && n.Text == "" {
				parts = append(parts, Blob{b.Name, n})
			}
		})
	}
	for ; depth > 0; depth = depth * 3 / 4 {
		w := writer{depth: depth, room: growth*s.bytes + spareBytes}
		var documents []Document
		for _, part := range parts {
			w.write(part.Root)
			documents = append(documents, Document{part.Name, string(w.out)})
			w.room, w.out = w.room-len(w.out), w.out[:0]
		}
		if w.room > 0 {
			return documents
		}
	}
	return nil
}

type writer struct {
	out         []byte
	path        []*Node
	depth, room int
}

func (w *writer) write(n *Node) {
	switch {
	case len(w.out) > w.room:
	case n.Is(Text):
		w.out = gjson.AppendJSONString(w.out, n.Text)
	case n.Is(Literal):
		w.out = append(w.out, n.Text...)
	case n == nil || len(w.path) == w.depth || n.Element && len(w.path) > 0 || slices.Contains(w.path, n):
		w.out = append(w.out, "null"...)
	default:
		brackets := "[]"
		if n.Kind == Object {
			brackets = "{}"
		}
		w.out, w.path = append(w.out, brackets[0]), append(w.path, n)
		for i := 0; i < len(n.Members) && len(w.out) <= w.room; i++ {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			if n.Kind == Object {
				w.out = append(gjson.AppendJSONString(w.out, n.Members[i].Key), ':')
			}
			w.write(n.Members[i].Node)
		}
		w.out, w.path = append(w.out, brackets[1]), w.path[:len(w.path)-1]
	}
}
