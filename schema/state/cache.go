package state

import (
	"slices"
	"strings"
)

// linkCaches replaces the references in Apollo's normalised caches with the entries that they name. An entry has a key
// such as "Product:7".
func linkCaches(blobs []Blob) {
	entries := map[string]*Member{}
	var holders []*Node
	each(rootsOf(blobs), func(n *Node) {
		for i, m := range n.Members {
			if m.Is(Object) && len(m.Key) <= maxLookupBytes && strings.ContainsAny(m.Key, ":.") && entries[m.Key] == nil {
				entries[m.Key] = &n.Members[i]
			}
		}
		if slices.ContainsFunc(n.Members, func(m Member) bool { return referenceIn(m.Node) != "" }) {
			holders = append(holders, n)
		}
	})
	for _, n := range holders {
		for i, m := range n.Members {
			if key := referenceIn(m.Node); len(key) <= maxLookupBytes && entries[key] != nil {
				n.Members[i].Node, entries[key].Stored = entries[key].Node, true
			}
		}
	}
}

// referenceIn reads {"__ref": key}, and Apollo 2's {"type": "id", "id": key, "generated": false, "typename": ...}.
func referenceIn(n *Node) string {
	switch {
	case !n.Is(Object) || len(n.Members) > 4:
		return ""
	case n.Get("type").String() == "id":
		return n.Get("id").String()
	}
	return n.Get("__ref").String()
}
