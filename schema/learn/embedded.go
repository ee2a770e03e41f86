package learn

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/state"
)

// A blob is JSON that a page embeds, under a name that its other pages share.
type blob struct {
	name string
	json gjson.Result
}

const linkedData = "json-ld"

func (s scope) embedded() []blob {
	if s.root != nil || s.data != nil {
		return s.data
	}
	return s.blobs()
}

func (p *page) readBlobs() []blob {
	var scripts []*html.Node
	for _, n := range p.elements {
		if n.DataAtom == atom.Script {
			scripts = append(scripts, n)
		}
	}
	var blobs []blob
	embedded := state.Read(p.doc.Root)
	for _, block := range state.LinkedData(scripts, func() *state.State { return embedded }) {
		blobs = appendEntities(blobs, gjson.Parse(block), 0)
	}
	for _, d := range embedded.Documents(maxJSONDepth) {
		if id, ok := strings.CutPrefix(d.Name, "#"); ok && !isStable(id) || strings.HasPrefix(d.Name, "/") {
			d.Name = "script" // its name differs from page to page
		}
		if d.Name != "" {
			blobs = append(blobs, blob{d.Name, gjson.Parse(d.JSON)})
		}
	}
	return blobs
}

// appendEntities names each top-level entity of JSON-LD by its type.
func appendEntities(blobs []blob, v gjson.Result, depth int) []blob {
	if graph := v.Get(`\@graph`); v.IsObject() && graph.Exists() {
		v = graph
	}
	if !v.IsArray() {
		return append(blobs, blob{linkedData + " " + v.Get(`\@type`).String(), v})
	}
	if depth < 2 {
		for _, entity := range v.Array() {
			blobs = appendEntities(blobs, entity, depth+1)
		}
	}
	return blobs
}

// maxJSONDepth bounds the search of embedded data. Application state rarely passes fifteen levels.
const maxJSONDepth = 24

// A hop is one step of a path in JSON, with the value that the step starts from.
type hop struct {
	from  gjson.Result
	key   string
	index int
}

// walkJSON visits every value below v with the path to it, which is valid only during the call.
func walkJSON(v gjson.Result, path []hop, visit func(gjson.Result, []hop)) {
	visit(v, path)
	if v.Type != gjson.JSON || len(path) == maxJSONDepth {
		return
	}
	index := 0
	v.ForEach(func(key, member gjson.Result) bool {
		walkJSON(member, append(path, hop{v, key.Str, index}), visit)
		index++
		return true
	})
}

// jsonPath writes a path for GJSON. It selects an array's member by its name, if it has one; positional reports whether
// it had to use an index instead. With every, the last array on the path selects all of its members.
func jsonPath(path []hop, every bool) (spelt string, positional bool) {
	if len(path) == 0 {
		return "@this", false
	}
	steps := make([]string, len(path))
	for i := len(path) - 1; i >= 0; i-- {
		switch h := path[i]; {
		case !h.from.IsArray():
			steps[i] = keyPattern(h.key)
		case every:
			steps[i], every = "#", false
		case i+2 == len(path) && namedBy(path[i+1]) != "":
			steps[i] = namedBy(path[i+1])
		default:
			steps[i], positional = strconv.Itoa(h.index), positional || h.from.Get("1").Exists()
		}
	}
	return strings.TrimSuffix(strings.Join(steps, "."), ".#"), positional
}

// keyPattern matches keys such as "Product:1234" whatever their number.
func keyPattern(key string) string {
	if i := strings.IndexAny(key, "0123456789"); i >= 0 && !isStable(key) {
		return gjson.Escape(key[:i]) + "*"
	}
	return gjson.Escape(key)
}

// namedBy returns a query for an object such as {"name": "Maker", "value": "Lux"}, or "".
func namedBy(last hop) string {
	for _, key := range []string{"name", "label", "key", "title"} {
		if name := last.from.Get(key); name.Type == gjson.String && strings.Contains(strings.ToLower(last.key), "val") {
			return "#(" + key + "==" + strconv.Quote(name.Str) + ")"
		}
	}
	return ""
}

// jsonText returns a plain value as text, without the entities that publishers leave in it.
func jsonText(v gjson.Result) string {
	if v.Type == gjson.JSON {
		return ""
	}
	return dom.Collapse(html.UnescapeString(v.String()))
}
