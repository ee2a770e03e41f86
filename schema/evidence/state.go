package evidence

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// Bounds on application state: the bytes read from one page, and the assignments tried in one script.
const maxStateBytes, maxAssignments = 4 << 20, 40

// readState returns the objects, in the JSON that scripts hold, that bear the
// headline as their name. The rest of an application's state is about other things.
func (p *Page) readState() []*Thing {
	name := squash(p.headline().text)
	if name == "" {
		name = squash(p.withoutSiteName(p.doc.Title()))
	}
	r := jsonReader{syntax: "state"}
	budget := maxStateBytes
	for _, script := range p.scripts {
		for _, source := range jsonIn(script) {
			if budget -= len(source); budget >= 0 {
				r.add(&Thing{}, "", gjson.Parse(source), 0)
			}
		}
	}
	var named []*Thing
	for _, t := range r.all {
		for _, prop := range t.props {
			key := strings.ToLower(prop.name)
			if (strings.HasSuffix(key, "name") || strings.HasSuffix(key, "title") || key == "headline") && len(prop.text) <= maxHeadlineBytes &&
				name != "" && squash(html.UnescapeString(prop.text)) == name && len(named) < maxOptions {
				named = append(named, t)
				break
			}
		}
	}
	return named
}

// jsonIn returns a JSON script's content, or the JSON objects that a program assigns or passes.
func jsonIn(script *html.Node) []string {
	source, kind := dom.RawText(script), dom.Attr(script, "type")
	if strings.Contains(kind, "ld+json") || len(source) > maxStateBytes {
		return nil
	}
	var found []string
	for range maxAssignments {
		start := objectStart(source)
		if start < 0 {
			break
		}
		var raw json.RawMessage
		if err := json.NewDecoder(strings.NewReader(source[start:])).Decode(&raw); err != nil {
			source = source[start+1:]
			continue
		}
		found, source = append(found, string(raw)), source[start+len(raw):]
	}
	return found
}

// objectStart returns the index of the first brace that a quoted key follows, or -1.
func objectStart(source string) int {
	for i := 0; ; i++ {
		next := strings.IndexByte(source[i:], '{')
		if next < 0 {
			return -1
		}
		if i += next; firstByte(source[i+1:]) == `"` {
			return i
		}
	}
}

func fromState(s *search) {
	if s.term.Kind == vocab.Title || s.term.Kind == vocab.Body {
		return
	}
	for _, t := range s.state() {
		trust := 0.68
		if s.term.Kind == vocab.Money && !strings.Contains(t.first("price"), ".") {
			trust = 0.55 // a whole number may be in cents, so the page's own text goes first
		}
		if s.offerThing(t, "script", trust) {
			return
		}
	}
}
