package evidence

import (
	"slices"
	"unicode"

	"github.com/swarmtab/swarmtab/schema/state"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// asArray returns the place of an array as it is, that of a map from ID to object as an array, and otherwise nil.
func asArray(at *statePlace) *statePlace {
	if at.Is(state.Array) {
		return at
	}
	if at.parent == nil || !isMapByID(at.Node) {
		return nil
	}
	list := *at
	list.Node = &state.Node{Kind: state.Array, Members: at.Members}
	if vocab.Words("id-map")[stateKey(at.name)] { // the key above it says what it holds
		list.name, list.parent = at.parent.name, at.parent.parent
	}
	if ids := listedIDs(at.parent.Node, at.Node); ids != nil {
		list.Members = ids
	}
	return &list
}

// isMapByID reports whether n holds nothing but objects, each under a key that ends in a digit or is one of its values.
func isMapByID(n *state.Node) bool {
	if !n.Is(state.Object) || len(n.Members) < 2 {
		return false
	}
	for _, m := range n.Members {
		if !m.Is(state.Object) || m.Stored || m.Key == "" || len(m.Key) > maxStateKeyBytes {
			return false
		}
		isKey := func(own state.Member) bool { return own.String() == m.Key && !isNameKey(own.Key) }
		if !unicode.IsDigit(lastRune(m.Key)) && !slices.ContainsFunc(m.Members[:min(len(m.Members), maxNamedProps)], isKey) {
			return false
		}
	}
	return true
}

// listedIDs returns the objects of a map in the order of the array of IDs beside it, or nil if there is none. A store
// may hold more objects than its page lists.
func listedIDs(store, byID *state.Node) (objects []state.Member) {
	for _, m := range store.Members[:min(len(store.Members), maxNamedProps)] {
		if !m.Is(state.Array) || !m.HasMembers() || !vocab.Words("id-list")[stateKey(m.Key)] {
			continue
		}
		known := make(map[string]state.Member, len(byID.Members))
		for _, object := range byID.Members {
			known[object.Key] = object
		}
		for _, id := range m.Members[:min(len(m.Members), 2*len(byID.Members))] {
			if key := id.String(); len(key) <= maxStateKeyBytes && known[key].Node != nil {
				objects = append(objects, known[key])
			}
		}
		return objects
	}
	return nil
}
