package evidence

import (
	"net/url"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/state"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A statePlace is an object or array in the page's state, with what the way to it says about it.
type statePlace struct {
	*state.Node
	parent *statePlace // nil for a blob
	name   string      // its key in the parent, or the blob's name
	// apart is the key, class or heading that sets it apart from the page's content, and aside says that this speaks of
	// other things of the page's own sort.
	apart string
	aside bool
	// owner is the nearest object around it that has a name, and repeated says that it is in one of several members of an array.
	owner    *state.Node
	repeated bool
}

// maxStateKeyBytes bounds a key whose words are read.
const maxStateKeyBytes = 400

// stateKey returns the words of a key, without the arguments of a GraphQL field or the folders of a path.
func stateKey(name string) string {
	if name, _, _ = strings.Cut(name[:min(len(name), 4*maxStateKeyBytes)], "("); len(name) > maxStateKeyBytes {
		return ""
	}
	return vocab.Key(name[strings.LastIndexByte(strings.TrimRight(name, "/"), '/')+1:])
}

// walkState returns every object and array once, by the shortest way that does not set it apart, if there is one.
func (p *Page) walkState() (places []*statePlace) {
	const inContent, setApart, setAside, stored = 0, 1, 2, 3
	var queues [stored + 1][]*statePlace
	var judge *stateJudge
	enqueue := func(at *statePlace, isStored bool) {
		judge.mark(at)
		switch {
		case isStored:
			queues[stored] = append(queues[stored], at)
		case at.aside:
			queues[setAside] = append(queues[setAside], at)
		case at.apart != "":
			queues[setApart] = append(queues[setApart], at)
		default:
			queues[inContent] = append(queues[inContent], at)
		}
	}
	for _, b := range p.embedded().Blobs {
		if judge == nil {
			judge = p.newStateJudge()
		}
		enqueue(&statePlace{Node: b.Root, name: b.Name}, false)
	}
	for seen := map[*state.Node]bool{}; ; {
		first := slices.IndexFunc(queues[:], func(queue []*statePlace) bool { return len(queue) > 0 })
		if first < 0 {
			return places
		}
		at := queues[first][0]
		if queues[first] = queues[first][1:]; seen[at.Node] {
			continue
		}
		seen[at.Node], places = true, append(places, at)
		inner := statePlace{parent: at, apart: at.apart, aside: at.aside, owner: at.owner, repeated: at.repeated && !at.Element || at.Is(state.Array) && len(at.Members) > 1}
		if ownName(at.Node) != "" {
			inner.owner = at.Node
		}
		for _, m := range at.Members {
			if m.HasMembers() && !seen[m.Node] {
				next := inner
				next.Node, next.name = m.Node, m.Key
				enqueue(&next, m.Stored)
			}
		}
	}
}

func ownName(n *state.Node) string {
	if name := n.Get("name").String(); name != "" {
		return name
	}
	return n.Get("title").String()
}

// A stateJudge tells the keys that set a value apart.
type stateJudge struct {
	own  vocab.Set // the words of the page's headline and path, which say nothing against a key
	keys map[string]string
}

func (p *Page) newStateJudge() *stateJudge {
	j := &stateJudge{own: vocab.Set{}, keys: map[string]string{}}
	words := p.headline().text
	if address, err := url.Parse(p.doc.URL); err == nil {
		words += " " + address.Path
	}
	for word := range strings.FieldsSeq(vocab.Key(words)) {
		j.own[word] = true
	}
	return j
}

// against returns the words of a name if they set a value apart, and otherwise "".
func (j *stateJudge) against(name string) string {
	name = name[:min(len(name), 4*maxStateKeyBytes)]
	key, known := j.keys[name]
	if !known {
		key = stateKey(name)
		foreign := strings.Join(slices.DeleteFunc(strings.Fields(key), func(word string) bool { return j.own[word] }), " ")
		if !vocab.Words("aside").In(foreign) && !vocab.Words("chrome").In(foreign) && !vocab.Words("setting")[foreign[strings.LastIndexByte(foreign, ' ')+1:]] {
			key = ""
		}
		j.keys[name] = key
	}
	return key
}

func (j *stateJudge) mark(at *statePlace) {
	if at.aside {
		return
	}
	key := j.against(at.name)
	if at.parent == nil && !vocab.Words("aside").In(key) && !vocab.Words("chrome").In(key) { // whole applications are called "config"
		key = ""
	}
	if at.Element {
		tag, _, _ := strings.Cut(at.Text, " ")
		// Classes that only style an element often spell a menu's words, so they can only set it aside.
		if words := j.against(strings.ReplaceAll(at.Text, "/", " ")) + " " + j.against(openingHeading(at.Node)); vocab.Words("aside").In(strings.TrimSpace(words)) {
			key = strings.TrimSpace(words)
		} else if tag == "nav" || tag == "footer" || tag == "aside" {
			key = tag
		}
	}
	if key != "" {
		at.apart, at.aside = key, vocab.Words("aside").In(key)
	}
}

// openingHeading returns the text of the subheading that a React element begins with, or "".
func openingHeading(n *state.Node) string {
	children := n.Get("children")
	if !children.Is(state.Array) || !children.HasMembers() {
		return ""
	}
	if first := children.Members[0].Node; first != nil && first.Element && slices.Contains([]string{"h2 ", "h3 ", "h4 "}, first.Text[:min(3, len(first.Text))]) {
		return first.Get("children").String()
	}
	return ""
}
