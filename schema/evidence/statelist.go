package evidence

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/state"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A StateList is an array of objects in the page's state.
type StateList struct {
	Length int
	// Key is the nearest key that says more than "items" or "edges" does, or "". Keyed says that it is the array's own.
	Key   string
	Keyed bool
	// Apart is the key that sets it apart from the page's content, as a menu or a recommendation, or "".
	Apart     string
	Headlined bool // its key is the page's headline
	OfOther   bool // it belongs to an object that is not named as the page is
	Repeated  bool // it is within one of several members of another array
	Loose     bool // it is a script's literal

	place     *statePlace
	converter *converter
}

// maxKeySteps bounds the keys, from an array upward, that name it.
const maxKeySteps = 6

// StateLists returns the arrays in the page's state that mostly hold objects, and its maps from ID to object.
func (p *Page) StateLists() (lists []StateList) {
	places := p.statePlaces()
	if len(places) == 0 {
		return nil
	}
	converter, name, headline := newConverter(), p.subjectName(), vocab.Key(p.headline().text)
	ofOther := map[*state.Node]bool{nil: false}
	for _, at := range places {
		if at = asArray(at); at == nil {
			continue
		}
		l := StateList{Apart: at.apart, Repeated: at.repeated, place: at, converter: converter}
		members := l.members()
		if l.Length = len(members); l.Length == 0 || 2*l.Length < len(at.Members) {
			continue
		}
		if _, known := ofOther[at.owner]; !known {
			ofOther[at.owner] = !isSame(ownName(at.owner), name)
		}
		for step, up := 0, at; up != nil && step < maxKeySteps && l.Key == ""; step, up = step+1, up.parent {
			l.Key, l.Keyed = tellingKey(up), step == 0
		}
		l.OfOther, l.Loose, l.Headlined = ofOther[at.owner], members[0].Loose, l.Key == headline
		lists = append(lists, l)
	}
	return lists
}

// tellingKey returns the words of a place's key without those of a mere envelope. A blob's name counts only if it is
// one word, a script's ID only if it names a sort of thing. A row or cache entry is known by a number.
func tellingKey(at *statePlace) string {
	name, isID := strings.CutPrefix(at.name, "#")
	words := slices.DeleteFunc(strings.Fields(stateKey(name)), func(word string) bool { return vocab.Words("envelope")[word] || len(word) < 3 || word[0] <= '9' })
	if at.parent == nil && (len(words) > 1 || isID && len(words) == 1 && !vocab.Words("subject")[words[0]]) {
		return ""
	}
	return strings.Join(words, " ")
}

func (l StateList) members() (objects []*state.Node) {
	for _, m := range l.place.Members {
		if m.Is(state.Object) {
			objects = append(objects, m.Node)
		}
	}
	return objects
}

// Sample returns at most n members, from all parts of the list.
func (l StateList) Sample(n int) (sample []Entity) {
	members := l.members()
	source := Source{Kind: "state", At: l.path()}
	for i := range min(n, len(members)) {
		sample = append(sample, Entity{thing: l.converter.thing(members[i*len(members)/min(n, len(members))]), Source: source})
	}
	return sample
}

// Entities returns every member, or none if references make them too large to read.
func (l StateList) Entities() []Entity {
	l.converter = newConverter()
	entities, size := l.Sample(l.Length), 0
	for _, e := range entities { // one member may be there many times
		for _, p := range e.thing.props {
			if size += propBytes + len(p.text); size > maxConvertedBytes {
				return nil
			}
		}
	}
	if l.converter.room <= 0 {
		return nil
	}
	return entities
}

// path spells the last keys that lead to the list.
func (l StateList) path() string {
	path := ""
	for step, at := 0, l.place; at.parent != nil && step < maxKeySteps && !at.Element; step, at = step+1, at.parent {
		if name, _, _ := strings.Cut(at.name, "("); name != "" && len(name) <= maxLabelBytes {
			path = "." + name + path
		}
	}
	return "script" + path
}

// offerRecord offers a property of one member of a list in state. The page does not show it, so cannot speak against it.
func (s *search) offerRecord(e Entity) {
	for path, props := range e.thing.fitting(s.term) {
		if s.offer(candidate{texts: textsOf(props, s.term.Kind), kind: "state", at: e.Source.At + "." + path, machine: true, features: weigh.Of("source.state")}) {
			return
		}
	}
}
