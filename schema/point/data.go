package point

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/learn"
	"github.com/swarmtab/swarmtab/schema/state"
)

const (
	// maxDataShown bounds the unmarked values that are listed of a page's data. Its state may have a million.
	maxDataShown = 1000
	maxDataDepth = 24
)

// A Datum is a value that a page states for programs. Its group is the kind of source that reads it.
type Datum struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	*Node
}

func (s *Sheet) addData() {
	s.addDatum("url", "address", s.doc.URL, 0)
	s.addDatum("title", "title", s.doc.Title(), s.places[dom.Find(s.doc.Root, atom.Title)])
	s.addDatum("meta", "lang", s.doc.Lang(), 0)
	var scripts []*html.Node
	for n := range dom.Elements(s.doc.Root) {
		switch {
		case n.DataAtom == atom.Script:
			scripts = append(scripts, n)
		case n.DataAtom == atom.Meta:
			s.addDatum("meta", cmp.Or(dom.Attr(n, "property"), dom.Attr(n, "name"), dom.Attr(n, "itemprop")), dom.Attr(n, "content"), s.places[n])
		case n.DataAtom == atom.Link && dom.HasToken(n, "rel", "canonical"):
			s.addDatum("meta", "canonical", dom.Attr(n, "href"), s.places[n])
		}
	}
	embedded := state.Read(s.doc.Root)
	for _, block := range state.LinkedData(scripts, func() *state.State { return embedded }) {
		s.addJSON("json-ld", "", gjson.Parse(block), 0)
	}
	for _, d := range embedded.Documents(maxDataDepth) {
		s.addJSON("state", d.Name, gjson.Parse(d.JSON), 0)
	}
}

func (s *Sheet) addJSON(group, name string, v gjson.Result, depth int) {
	if v.Type != gjson.JSON {
		s.addDatum(group, name, html.UnescapeString(v.String()), learn.InData)
		return
	}
	if kind := v.Get(`\@type`); v.IsObject() && kind.Type == gjson.String && strings.Trim(name, ".0123456789") == "" {
		name = kind.Str
	}
	index := 0
	v.ForEach(func(key, member gjson.Result) bool {
		switch step := cmp.Or(key.Str, strconv.Itoa(index)); step {
		case "@context", "@type":
		case "@graph":
			s.addJSON(group, "", member, depth+1)
		default:
			s.addJSON(group, strings.TrimPrefix(name+"."+step, "."), member, depth+1)
		}
		index++
		return depth < maxDataDepth
	})
}

func (s *Sheet) addDatum(group, name, text string, place int) {
	if name != "" && s.add(&Node{Text: text, Place: place, Machine: true}).Run > 0 {
		last := &s.runs[len(s.runs)-1]
		last.group, last.name = group, name
	}
}

// Data lists the first values of the page's data and all that are marked, and counts the others.
func (s *Sheet) Data(marks []Mark) (data []Datum, left int) {
	for i, r := range s.runs[s.shown.to:] {
		if i < maxDataShown || slices.ContainsFunc(marks, func(m Mark) bool { return m.First <= r.Run && r.Run <= m.Last }) {
			data = append(data, Datum{r.group, r.name, r.Node})
		} else {
			left++
		}
	}
	return data, left
}
