package dom

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxReopened bounds the elements that the parser may have to add. It reopens every unclosed
	// formatting element in each later block, so a small page can ask for a vast tree.
	maxReopened = MaxTags
	// maxAttributes bounds the cost of looking one up. A stray quote can turn a paragraph's words into attributes.
	maxAttributes = 5000
	// The parser reads some 30 MB a second, but a few repairs cost time with the square of the
	// input. It is stopped once it falls behind this pace, which no busy machine explains.
	repairGrace   = 3 * time.Second
	repairPerByte = time.Microsecond
)

var errTangled = &TooLargeError{"has more broken markup than can be repaired"}

// repair runs the full parser, which mends any markup as a browser does, within bounds.
func repair(source string) (*html.Node, error) {
	if reopenedElements(source) > maxReopened {
		return nil, errTangled
	}
	root, err := html.Parse(&pacedReader{source: strings.NewReader(source), due: time.Now().Add(repairGrace)})
	switch {
	case errors.Is(err, errTangled):
		return nil, err
	case err != nil: // the parser's only error of its own
		return nil, &TooLargeError{fmt.Sprintf("is nested more than %d elements deep", MaxDepth)}
	case FindFunc(root, func(n *html.Node) bool { return len(n.Attr) > maxAttributes }) != nil:
		return nil, &TooLargeError{fmt.Sprintf("has an element with more than %d attributes", maxAttributes)}
	}
	return root, nil
}

// pacedReader fails when its consumer comes back for more too late.
type pacedReader struct {
	source *strings.Reader
	due    time.Time
}

func (r *pacedReader) Read(p []byte) (int, error) {
	const chunk = 4 << 10 // bytes; small, so that the clock is read often
	if time.Now().After(r.due) {
		return 0, errTangled
	}
	n, err := r.source.Read(p[:min(len(p), chunk)])
	r.due = r.due.Add(time.Duration(n) * repairPerByte)
	return n, err
}

// reopenedElements estimates from the tags alone how many elements the parser will add. It keeps
// at most three unclosed elements that are alike, and forgets them at the end of a table's cell.
func reopenedElements(source string) int {
	const keptAlike = 3
	var unclosed []string
	reopened := 0
	for rest := source; reopened <= maxReopened; {
		var found bool
		if _, rest, found = strings.Cut(rest, "<"); !found {
			break
		}
		tag := rest
		if end := strings.IndexAny(rest, "<>"); end >= 0 {
			tag = rest[:end]
		}
		switch name, isEnd := tagName(tag); name {
		case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small,
			atom.Strike, atom.Strong, atom.Tt, atom.U:
			if isEnd {
				unclosed = unclosed[:max(0, len(unclosed)-1)]
			} else if len(unclosed) < MaxDepth && countOf(unclosed, tag) < keptAlike {
				unclosed = append(unclosed, tag)
			}
		case atom.Td, atom.Th:
			unclosed = unclosed[:0]
		default:
			if !isEnd && IsBlock(&html.Node{DataAtom: name}) {
				reopened += len(unclosed)
			}
		}
	}
	return reopened
}

func tagName(tag string) (name atom.Atom, isEnd bool) {
	tag, isEnd = strings.CutPrefix(tag, "/")
	end := 0
	for end < len(tag) && isAlphanumeric(tag[end]) {
		end++
	}
	return atom.Lookup([]byte(strings.ToLower(tag[:end]))), isEnd
}

func countOf(tags []string, tag string) (count int) {
	for _, other := range tags {
		if other == tag {
			count++
		}
	}
	return count
}
