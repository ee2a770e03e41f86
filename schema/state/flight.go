package state

import (
	"strconv"
	"strings"
)

// flightName is the queue to which the Next.js App Router pushes React's Flight stream.
const flightName = "__next_f"

// maxChain bounds the references that are followed to reach one value.
const maxChain = 100

// A flight is the rows of a stream, by their hexadecimal IDs.
type flight struct {
	rows     *Node
	index    index
	resolved map[*Node]*Node
	maps     map[*Node]*Node // by their arrays of pairs
}

// readFlight returns an object with a member for each row of text or JSON.
func readFlight(stream string) *Node {
	f := flight{rows: &Node{Kind: Object}, index: index{}, resolved: map[*Node]*Node{}, maps: map[*Node]*Node{}}
	for stream != "" {
		id, rest, _ := strings.Cut(stream, ":")
		if id = strings.TrimSpace(id); rest == "" {
			break
		}
		if strings.IndexByte("TAOoUSsLlGgMmV", rest[0]) < 0 {
			var line string
			line, stream, _ = strings.Cut(rest, "\n")
			f.rows.add(id, flightModel(parseJSON(line))) // rows with a tag, such as imports and hints, are not JSON
			continue
		}
		// Text and typed arrays state their length in bytes, and no line break follows them.
		hex, body, _ := strings.Cut(rest[1:], ",")
		size, err := strconv.ParseUint(hex, 16, 31)
		if err != nil || int(size) > len(body) {
			break
		}
		if stream = body[size:]; rest[0] == 'T' {
			f.rows.add(id, textNode(body[:size]))
		}
	}
	var elements []*Node
	each([]*Node{f.rows}, func(n *Node) {
		for i, m := range n.Members {
			n.Members[i].Node = f.resolve(m.Node, 0)
		}
		if n.Element && n.Text != "" && n.Text != "script" {
			elements = append(elements, n)
		}
	})
	for _, n := range elements { // an HTML element's attributes are markup, not data
		n.Text = strings.Join([]string{n.Text, shortName(n.Get("className")), shortName(n.Get("id"))}, " ")
		n.Members = []Member{{Key: "children", Node: n.Get("children")}}
	}
	return f.rows
}

// maxNameBytes bounds a text that helps to name a value.
const maxNameBytes = 200

func shortName(n *Node) string {
	if !n.Is(Text) || len(n.Text) > maxNameBytes {
		return ""
	}
	return n.Text
}

// flightModel reads the strings that begin with a dollar sign, and turns ["$", type, key, props] into its props.
func flightModel(n *Node) *Node {
	if n.Is(Text) {
		return flightString(n)
	}
	if tag, props := n.item(1).String(), n.item(3); n.item(0).String() == "$" && props.Is(Object) {
		if n, props.Element = props, true; !strings.HasPrefix(tag, "$") && len(tag) <= maxNameBytes {
			n.Text = tag
		}
	}
	if n != nil {
		for i, m := range n.Members {
			n.Members[i].Node = flightModel(m.Node)
		}
	}
	return n
}

func flightString(n *Node) *Node {
	code, ok := strings.CutPrefix(n.Text, "$")
	if !ok || code == "" {
		return n
	}
	switch code[0] {
	case '$':
		return textNode(code)
	case 'D', 'n': // a date, a big integer
		return textNode(code[1:])
	}
	return &Node{Kind: reference, Text: code}
}

// resolve follows a reference such as "L1f" or "5:props:items:0". Undefined, symbols and the like name no row.
func (f flight) resolve(n *Node, chain int) *Node {
	if !n.Is(reference) {
		return n
	}
	if target, known := f.resolved[n]; known || chain > maxChain {
		return target
	}
	f.resolved[n] = nil
	path := strings.Split(strings.TrimLeft(n.Text, "L@QW"), ":") // lazy, promised, a Map, a Set
	row := f.index.place(f.rows, path[0])
	if row < 0 {
		return nil
	}
	f.rows.Members[row].Stored = f.rows.Members[row].Stored || len(path) == 1
	target, inProps := f.resolve(f.rows.Members[row].Node, chain+1), false
	for _, key := range path[1:] {
		if inProps = !inProps && target != nil && target.Element && (key == "props" || key == "3"); !inProps {
			target = f.resolve(f.index.get(target, key), chain+1)
		}
	}
	if n.Text[0] == 'Q' {
		if f.maps[target] == nil {
			f.maps[target] = mapOf(target)
		}
		target = f.maps[target]
	}
	f.resolved[n] = target
	return target
}
