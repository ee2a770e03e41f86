package point

import (
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
)

const (
	// MaxItemsMarked bounds the items of each list that are marked.
	MaxItemsMarked = 200
	// maxSkipped is how many elements in a row may be built like records without being one.
	maxSkipped = 50
)

// A Mark says which runs, from First to Last, have the value at a JSON pointer.
type Mark struct {
	Pointer string `json:"pointer"`
	First   int    `json:"first"`
	Last    int    `json:"last"`
	// Part is the value, if it is only a part of one run's text.
	Part string `json:"part,omitempty"`
	// Echo says that the page shows the value here, while its source is somewhere else.
	Echo bool `json:"echo,omitempty"`
}

// Marks finds each value of an envelope at its source. reader gave the envelope, and the sheet is of its Scoped page.
func (s *Sheet) Marks(reader *schema.Reader, envelope *schema.Envelope) []Mark {
	m := &marker{Sheet: s, marks: []Mark{}}
	data, taught := decode(envelope.Data), reader.TaughtPlaces(s.doc)
	for pointer, f := range reader.Shape().Answered() {
		v, source := valueAt(data, pointer), envelope.Sources[pointer]
		if v == nil {
			continue
		}
		holders := s.holdersOf(source)
		if source.Kind == schema.KindTaught {
			holders = taught(f, pointer, source.At)
		}
		if m.echo = false; !m.markAt(f, pointer, v, holders) {
			m.markInData(f, pointer, v, source)
			m.echo = true
			m.mark(f, pointer, v, s.shown)
		}
	}
	return m.marks
}

// holdersOf returns the elements that a source may mean.
func (s *Sheet) holdersOf(source schema.Source) (holders []*html.Node) {
	switch source.Kind {
	case "json-ld", "state", "meta", "title", "url", schema.KindTaught:
	case "microdata", "rdfa":
		for n := range dom.Elements(s.doc.Root) {
			if name := lastStep(source.At); dom.HasToken(n, "itemprop", name) || lastStep(dom.Attr(n, "property")) == name {
				holders = append(holders, n)
			}
		}
	default:
		if selector, err := cascadia.ParseGroup(source.At); err == nil { // some sources name no element
			holders = cascadia.QueryAll(s.doc.Root, selector)
		}
	}
	return holders
}

func lastStep(path string) string {
	path = strings.TrimRight(path, ".0123456789[]")
	return path[strings.LastIndexAny(path, ".:/")+1:]
}

type marker struct {
	*Sheet
	marks []Mark
	echo  bool
}

// markAt looks for a value in each holder, and then in what follows it. If one holder is all that the source can mean,
// that is marked even if its text differs from the value.
func (m *marker) markAt(f *shape.Field, pointer string, v any, holders []*html.Node) bool {
	if records, isList := v.([]any); isList && f.IsRecords() && len(holders) > 0 {
		return m.markRecords(f.Item, pointer, records, m.stretchesLike(holders[0]))
	}
	_, isList := v.([]any)
	for _, onward := range []bool{isList, true} {
		for _, n := range holders {
			in := m.spans[n]
			if onward {
				in.to = max(in.to, m.spans[n.Parent].to)
			}
			if isList { // each item may have a holder of its own
				in.to = max(in.to, m.spans[holders[len(holders)-1]].to)
			}
			if _, ok := m.mark(f, pointer, v, in); ok {
				return true
			}
		}
	}
	if len(holders) != 1 || m.spans[holders[0]].from == m.spans[holders[0]].to {
		return false
	}
	m.add(pointer, v, m.spans[holders[0]])
	return true
}

// stretchesLike divides the page at the elements that are built like a list's first record, from that one on.
func (m *marker) stretchesLike(first *html.Node) (stretches []span) {
	class, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(first, "class")), " ")
	for n := first; n != nil; {
		isLike := n.Parent == first.Parent || n.Parent.Data == first.Parent.Data && (class == "" || dom.HasToken(n, "class", class))
		at, shown := m.spans[n]
		if !shown || !isLike || n.Data != first.Data {
			n = dom.Next(n, m.doc.Root)
			continue
		}
		if last := len(stretches) - 1; last >= 0 {
			stretches[last].to = min(stretches[last].to, at.from)
		}
		stretches = append(stretches, span{at.from, max(at.to, m.spans[n.Parent].to)})
		n = dom.After(n, m.doc.Root)
	}
	return stretches
}

// markRecords gives each record the next stretch that has its longest text.
func (m *marker) markRecords(f *shape.Field, pointer string, records []any, stretches []span) (marked bool) {
	for i, record := range records[:min(len(records), MaxItemsMarked)] {
		field, v := plainest(f, record)
		at := slices.IndexFunc(stretches[:min(len(stretches), maxSkipped)], func(in span) bool { _, ok := m.find(field, v, in); return ok })
		if at >= 0 {
			m.mark(f, pointer+"/"+strconv.Itoa(i), record, stretches[at])
			marked, stretches = true, stretches[at+1:]
		}
	}
	return marked
}

// plainest returns the value that tells a record best from others: its first text, or else its first plain value.
func plainest(f *shape.Field, record any) (field *shape.Field, v any) {
	field = f
	for pointer, leaf := range f.Answered() {
		member := valueAt(record, pointer)
		if _, isText := member.(string); isText {
			return leaf, member
		}
		if v == nil && member != nil && leaf.IsScalar() {
			field, v = leaf, member
		}
	}
	return field, v
}

// markInData prefers a value whose name ends as the source's does.
func (m *marker) markInData(f *shape.Field, pointer string, v any, source schema.Source) {
	all := span{len(m.runs), m.shown.to}
	for i := m.shown.to; i < len(m.runs); i++ {
		r := m.runs[i]
		if r.group != source.Kind && (source.Kind != schema.KindTaught || r.group == "url") {
			continue
		}
		all = span{min(all.from, i), i + 1}
		if f.IsScalar() && strings.EqualFold(lastStep(r.name), lastStep(source.At)) {
			if _, ok := m.mark(f, pointer, v, span{i, i + 1}); ok {
				return
			}
		}
	}
	if all.from < all.to {
		m.mark(f, pointer, v, all)
	}
}

// mark marks the plain values in v, a list's items in order, and returns the first run that it has marked.
func (m *marker) mark(f *shape.Field, pointer string, v any, in span) (first int, marked bool) {
	first = in.to
	switch v := v.(type) {
	case nil:
	case map[string]any:
		for _, child := range f.Members(v) {
			if at, ok := m.mark(child, shape.Pointer(pointer, child.Name), v[child.Name], in); ok {
				first, marked = min(first, at), true
			}
		}
	case []any:
		for i, item := range v[:min(len(v), MaxItemsMarked)] {
			at, ok := m.mark(f.ItemOrAny(), pointer+"/"+strconv.Itoa(i), item, in)
			if !ok && !marked {
				break
			}
			if ok {
				first, marked = min(first, at), true
				in.from = min(at+stepAfter(item), in.to)
			}
		}
	default:
		find := m.find
		if m.echo {
			find = m.whole
		}
		if at, ok := find(f, v, in); ok && (!m.echo || !isVague(v)) {
			m.add(pointer, v, at)
			return at.from, true
		}
	}
	return first, marked
}

// stepAfter is zero for a plain value, since the next may be in the same run.
func stepAfter(item any) int {
	if _, isRecord := item.(map[string]any); isRecord {
		return 1
	}
	return 0
}

// isVague reports whether so many texts give v that the first of them would be a guess.
func isVague(v any) bool {
	_, isBool := v.(bool)
	return isBool || len(textOf(v)) < 2
}

func (m *marker) add(pointer string, v any, at span) {
	mark := Mark{Pointer: pointer, First: at.from + 1, Last: at.to, Echo: m.echo}
	if text, whole := textOf(v), m.runs[at.from].Text; at.to == at.from+1 && strings.Contains(whole, text) && len(keyOf(whole)) > len(keyOf(text)) {
		mark.Part = text
	}
	m.marks = append(m.marks, mark)
}
