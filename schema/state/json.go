package state

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tdewolff/parse/v2"
	tokens "github.com/tdewolff/parse/v2/json"
	"github.com/tidwall/gjson"
)

// parseJSON returns nil for a source that is not JSON, or is nested deeper than the 10,000 levels of package json.
func parseJSON(source string) *Node {
	raw := append(make([]byte, 0, len(source)+1), source...) // the parser appends a byte
	if !json.Valid(raw) {
		return nil
	}
	top := &Node{Kind: Array}
	open, key, hasKey := []*Node{top}, "", false
	for p := tokens.NewParser(parse.NewInputBytes(raw)); ; {
		token, data := p.Next()
		parent := open[len(open)-1]
		var n *Node
		switch token {
		case tokens.ErrorGrammar:
			return top.item(0)
		case tokens.EndObjectGrammar, tokens.EndArrayGrammar:
			open = open[:len(open)-1]
			continue
		case tokens.StartObjectGrammar:
			n = &Node{Kind: Object}
			open = append(open, n)
		case tokens.StartArrayGrammar:
			n = &Node{Kind: Array}
			open = append(open, n)
		case tokens.StringGrammar:
			text := gjson.Parse(string(data)).Str
			if parent.Kind == Object && !hasKey {
				key, hasKey = text, true
				continue
			}
			n = textNode(text)
		default:
			if data[0] != 'n' {
				n = &Node{Kind: Literal, Text: string(data)}
			}
		}
		parent.add(key, n)
		key, hasKey = "", false
	}
}

// scanJSON finds the JSON that a program assigns or passes, without parsing the program.
func scanJSON(source string) (blobs []Blob) {
	// A failed attempt may have read far, so failures may read the source only a few times over.
	for at, budget := 0, 8*len(source); budget > 0; {
		next := strings.IndexAny(source[at:], "{[")
		if next < 0 {
			break
		}
		before, rest := source[at:at+next], source[at+next:]
		at += next + 1
		name := assignedName(before)
		if inner := strings.TrimLeft(rest[1:], space); !opensData(rest) && (name == "" || rest[0] == '{' || strings.HasPrefix(inner, "]")) {
			continue
		}
		var raw json.RawMessage
		var fault *json.SyntaxError
		if err := json.NewDecoder(strings.NewReader(rest)).Decode(&raw); err == nil {
			blobs, at = append(blobs, Blob{name, parseJSON(rest[:len(raw)])}), at+len(raw)-1
		} else if errors.As(err, &fault) {
			budget -= int(fault.Offset)
		} else {
			budget -= len(rest)
		}
	}
	return blobs
}

const space = " \t\r\n"

// opensData reports whether source begins as a JSON object does, or an array of objects.
func opensData(source string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(source, "["), space), "{")
	return ok && strings.HasPrefix(strings.TrimLeft(rest, space), `"`)
}

// assignedName returns the name in code that ends with "name =", or "".
func assignedName(code string) string {
	left, ok := strings.CutSuffix(strings.TrimRight(code, space), "=")
	if !ok {
		return ""
	}
	left = strings.TrimSpace(left)
	return left[strings.LastIndexAny(left, space+";,({")+1:]
}
