package state

import (
	"strconv"
	"strings"
)

// A table is a flattened tree, in which objects and arrays hold the positions of their members. Nuxt 3 writes one with
// devalue, and Remix and React Router with turbo-stream. A negative position is undefined, null or not a number.
type table struct {
	rows     []Member
	turbo    bool        // keys are positions too, as "_3"
	promised map[int]int // the position of each promise's value
	nodes    map[int]*Node
	unfilled []func() // the members of containers are read later, so that nesting needs no stack
}

func readDevalue(rows *Node) *Node {
	if !rows.Is(Array) {
		return rows
	}
	return (&table{rows: rows.Members}).root()
}

// readTurboStream reads a first line with the table, and lines "P7:[...]" that continue it with the value of a promise.
func readTurboStream(stream string) *Node {
	t := &table{turbo: true, promised: map[int]int{}}
	for line := range strings.Lines(stream) {
		if head, rest, _ := strings.Cut(line, ":"); line[0] == 'P' || line[0] == 'E' {
			if id, err := strconv.Atoi(head[1:]); err == nil && line[0] == 'P' && strings.HasPrefix(rest, "[") {
				t.promised[id] = len(t.rows)
			}
			line = rest
		}
		if rows := parseJSON(line); rows.Is(Array) {
			t.rows = append(t.rows, rows.Members...)
		} else if rows == nil && strings.TrimSpace(line) != "" {
			break // the positions of later rows are unknown
		}
	}
	return t.root()
}

func (t *table) root() *Node {
	t.nodes = map[int]*Node{}
	root := t.at(0, 0)
	for i := 0; i < len(t.unfilled); i++ {
		t.unfilled[i]()
	}
	return root
}

func (t *table) at(position, chain int) *Node {
	if position < 0 || position >= len(t.rows) || chain > maxChain {
		return nil
	}
	row := t.rows[position].Node
	if !row.HasMembers() {
		return row
	}
	if n, known := t.nodes[position]; known {
		return n
	}
	t.nodes[position] = nil
	var n *Node
	switch tag := row.item(0); {
	case tag.Is(Text):
		n = t.tagged(tag.Text, row, chain)
	case !t.turbo && tag.String() == "-7": // a sparse array: its length, then each index with its item
		n = t.pairs(Array, row.Members[min(2, len(row.Members)):], func(*Node) string { return "" })
	default:
		n = t.container(row.Kind, row.Members)
	}
	t.nodes[position] = n
	return n
}

// tagged reads a row such as ["Date", "2026-01-02"] or ["Reactive", 4].
func (t *table) tagged(tag string, row *Node, chain int) *Node {
	first, rest := row.item(1), row.Members[1:]
	switch tag {
	case "Date", "D":
		return dateNode(first)
	case "Set", "S":
		return t.container(Array, rest)
	case "Map", "M":
		return t.pairs(Object, rest, func(key *Node) string { return t.at(key.integer(), 0).String() })
	case "null":
		return t.pairs(Object, rest, (*Node).String)
	case "N":
		if first.Is(Object) {
			return t.container(Object, first.Members)
		}
	case "P":
		if position, ok := t.promised[first.integer()]; ok {
			return t.at(position, chain+1)
		}
	case "EmptyRef", "EmptyShallowRef": // Nuxt writes a false or empty value as JSON
		if v := parseJSON(shortName(t.at(first.integer(), chain+1))); v.Is(Literal) {
			return v
		}
	case "BigInt", "B", "URL", "U":
		return textNode(first.String())
	default: // a wrapper, such as Reactive or Ref
		return t.at(first.integer(), chain+1)
	}
	return nil
}

func (t *table) container(kind Kind, members []Member) *Node {
	n := &Node{Kind: kind}
	t.unfilled = append(t.unfilled, func() {
		for _, m := range members {
			if position, err := strconv.Atoi(strings.TrimPrefix(m.Key, "_")); t.turbo && err == nil {
				m.Key = t.at(position, 0).String()
			}
			n.add(m.Key, t.at(m.integer(), 0))
		}
	})
	return n
}

func (t *table) pairs(kind Kind, members []Member, key func(*Node) string) *Node {
	n := &Node{Kind: kind}
	t.unfilled = append(t.unfilled, func() {
		for i := 0; i+1 < len(members); i += 2 {
			n.add(key(members[i].Node), t.at(members[i+1].integer(), 0))
		}
	})
	return n
}

// readAstro reads the properties of an Astro island, where every value is a pair of its type's number and itself.
func readAstro(n *Node) *Node {
	if n != nil {
		for i, m := range n.Members {
			n.Members[i].Node = readAstro(m.item(1))
		}
	}
	return n
}
