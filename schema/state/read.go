package state

import (
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// maxBytes bounds the scripts and attributes that are read from one page. One that does not fit is passed over.
const maxBytes = 16 << 20

// State is all that one page embeds, apart from its JSON-LD scripts.
type State struct {
	Blobs []Blob // in the page's order
	bytes int    // of their source
}

// A Blob is one object or array. Its name is "#id" or "script" for a JSON script, "/path" for a reply that SvelteKit
// fetched, "[name]" for an attribute, and otherwise what a program assigns it to or passes it to. It may be empty.
type Blob struct {
	Name string
	Root *Node
}

// A reader gathers what may be spread over several scripts.
type reader struct {
	State
	flight, turbo strings.Builder
	promises      map[string]*Node // SvelteKit's, by ID
	hasReferences bool
}

// Read decodes the state in the scripts and attributes under root.
func Read(root *html.Node) *State {
	r := &reader{promises: map[string]*Node{}}
	var attributes []Blob
	for n := range dom.Elements(root) {
		if n.DataAtom == atom.Script {
			r.readScript(n)
		}
		for _, a := range n.Attr {
			if !opensData(a.Val) || !r.admit(a.Val) {
				continue
			}
			v := parseJSON(a.Val)
			if n.Data == "astro-island" && a.Key == "props" {
				v = readAstro(v)
			}
			attributes = append(attributes, Blob{"[" + a.Key + "]", v})
		}
	}
	r.Blobs = append(r.Blobs, Blob{flightName, readFlight(r.flight.String())}, Blob{"streamController", readTurboStream(r.turbo.String())})
	r.Blobs = slices.DeleteFunc(append(r.Blobs, attributes...), func(b Blob) bool { return !b.Root.HasMembers() })
	if r.hasReferences {
		linkCaches(r.Blobs)
	}
	return &r.State
}

// Mentions reports whether a word stands in a source of state under root. It costs far less than Read.
func Mentions(root *html.Node, word string) bool {
	for n := range dom.Elements(root) {
		if n.DataAtom == atom.Script && !strings.Contains(dom.Attr(n, "type"), "ld+json") && strings.Contains(dom.RawText(n), word) ||
			slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return opensData(a.Val) && strings.Contains(a.Val, word) }) {
			return true
		}
	}
	return false
}

// admit counts a source against the page's limit, and reports whether it fits.
func (r *reader) admit(source string) bool {
	if r.bytes+len(source) > maxBytes {
		return false
	}
	r.bytes += len(source)
	r.hasReferences = r.hasReferences || strings.Contains(source, "__ref") || strings.Contains(source, "ROOT_QUERY")
	return true
}

func (r *reader) readScript(n *html.Node) {
	source, kind := strings.TrimSpace(dom.RawText(n)), strings.ToLower(dom.Attr(n, "type"))
	if source == "" || strings.Contains(kind, "ld+json") || !r.admit(source) {
		return
	}
	if strings.Contains(kind, "json") {
		if v := jsonScript(n, source); v != nil {
			r.Blobs = append(r.Blobs, Blob{scriptName(n), v})
			return
		}
	}
	if !mayHoldState(source) || !r.readProgram(source) {
		r.Blobs = append(r.Blobs, scanJSON(source)...)
	}
}

func jsonScript(n *html.Node, source string) *Node {
	if strings.HasPrefix(source, "{&q;") { // Angular's transfer state before version 16
		source = strings.NewReplacer("&q;", `"`, "&s;", "'", "&l;", "<", "&g;", ">", "&a;", "&").Replace(source)
	}
	v := parseJSON(source)
	switch {
	case dom.Attr(n, "id") == "__NUXT_DATA__" || dom.HasAttr(n, "data-nuxt-data"):
		return readDevalue(v)
	case dom.HasAttr(n, "data-sveltekit-fetched"):
		body := v.Get("body").String()
		if dom.HasAttr(n, "data-b64") {
			body = fromBase64(body)
		}
		return parseJSON(body)
	}
	return v
}

func scriptName(n *html.Node) string {
	if id := dom.Attr(n, "id"); id != "" {
		return "#" + id
	}
	if path, _, _ := strings.Cut(dom.Attr(n, "data-url"), "?"); path != "" && dom.HasAttr(n, "data-sveltekit-fetched") {
		return "/" + strings.TrimPrefix(path, "/")
	}
	return "script"
}

// fromBase64 returns "" for a text that is not Base64.
func fromBase64(text string) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return ""
	}
	return string(decoded)
}

func rootsOf(blobs []Blob) []*Node {
	roots := make([]*Node, len(blobs))
	for i, b := range blobs {
		roots[i] = b.Root
	}
	return roots
}
