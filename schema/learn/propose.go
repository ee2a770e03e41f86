package learn

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A rule's cost says how likely it is to break on another page.
const (
	costLabel     = 0.0 // text that is marked as a label
	costName      = 1.0 // an id, an itemprop or the like
	costTag       = 2.0 // a tag that is rare in its scope
	costClass     = 2.0
	costData      = 2.0 // a path in embedded JSON
	costNeighbour = 3.5 // text that is only next to the value
	costPosition  = 3.0 // counting siblings, matches or texts
	costAttribute = 0.7
	costAside     = 1.0
	costLoose     = 0.3 // a descendant rather than a path
	costLater     = 0.3 // for each earlier sighting: a page's own values come before repeats and comparisons
	costStep      = 0.1 // each step of a path
	bonusTerm     = 1.0 // the anchor means what the field's name means
)

const (
	// maxLabelBytes is the length of the longest text that is taken for a label.
	maxLabelBytes = 48
	// maxSkip is the most texts that may stand between a label and its value.
	maxSkip = 2
	// maxWrappers is how many elements around a value are tried as its holder.
	maxWrappers = 3
)

// A proposal is a candidate rule.
type proposal struct {
	Rule
	cost       float64
	positional bool
	node       *html.Node // where the value was seen
}

// placesFor proposes places that cover a sighting. For a list, the sighting is of the first item.
func (s scope) placesFor(f *shape.Field, at sighting) []proposal {
	if at.node == nil {
		return jsonPlaces(f, at)
	}
	places := slices.Concat(s.labelPlaces(f, at), s.columnPlaces(at), s.cssPlaces(f, at))
	if at.attribute == "" {
		for _, extent := range []string{oneText, oneLine} {
			places = append(places, proposal{Rule: Rule{Place: Place{Phrase: "?", Extent: extent}}, cost: costNeighbour})
		}
	}
	for i := range places {
		p := &places[i]
		p.node, p.Attribute = at.node, at.attribute
		if p.Aside = s.root == nil && s.aside(at.node); p.Aside {
			p.cost += costAside
		}
		if at.attribute != "" && at.attribute != "href" && at.attribute != "src" && at.attribute != "datetime" {
			p.cost += costAttribute - bonus(f, at.attribute)
		}
	}
	if f.Type == shape.Array {
		return withItems(places, at.node)
	}
	return places
}

func bonus(f *shape.Field, name string) float64 {
	if fit := f.Term.Match(vocab.Key(name)).Share(); fit >= vocab.Near.Share() {
		return bonusTerm * fit
	}
	return 0
}

func jsonPlaces(f *shape.Field, at sighting) []proposal {
	path, positional := jsonPath(at.path, f.Type == shape.Array)
	p := proposal{Rule: Rule{Place: Place{Script: at.script, JSON: path}}, cost: costData, positional: positional}
	if len(at.path) > 0 {
		p.cost += costStep*float64(len(at.path)) - bonus(f, at.path[len(at.path)-1].key)
	}
	if positional {
		p.cost += costPosition
	}
	return []proposal{p}
}

// labelPlaces anchors on the texts just before a value, and on the one after it.
func (s scope) labelPlaces(f *shape.Field, at sighting) []proposal {
	if at.texts.from == at.texts.to {
		return nil
	}
	var places []proposal
	add := func(label, skip int) {
		text := bareLabel(s.page.texts[label].value)
		if len(text) > maxLabelBytes || !strings.ContainsFunc(text, unicode.IsLetter) {
			return
		}
		_, reach := s.around(stretch{min(label, at.texts.from), max(label, at.texts.from) + 1}, label)
		p := proposal{Rule: Rule{Place: Place{Label: text, Skip: skip, Reach: reach}}, cost: costNeighbour - bonus(f, text)}
		switch {
		case skip == 0 && (s.isLabel(label, reach) || bonus(f, text) > 0 && reach < 3):
			p.cost, p.Named = costLabel-bonus(f, text), true
		case skip > 0:
			p.cost, p.positional = p.cost+costPosition/2*float64(skip), true
		case skip < 0:
			p.cost += costAttribute
		}
		extents := []string{"", oneLine, oneText, oneRun}
		if f.Type == shape.Array {
			extents = []string{oneRun, "", oneLine}
		}
		for _, p.Extent = range extents {
			places = append(places, p)
			p.cost += costStep
		}
	}
	for i, skip := at.texts.from-1, 0; i >= s.extent.texts.from && skip <= maxSkip; i-- {
		if !isFiller(s.page.texts[i].value) {
			add(i, skip)
			skip++
		}
	}
	if at.texts.to == at.texts.from+1 && at.texts.to < s.extent.texts.to {
		add(at.texts.to, -1)
	}
	return places
}

// isLabel reports whether text i is written as the label of what follows, reach elements up.
func (s scope) isLabel(i, reach int) bool {
	t := s.page.texts[i]
	if strings.HasSuffix(t.value, ":") || strings.HasPrefix(s.page.texts[i+1].value, ":") {
		return true
	}
	n := t.node.Parent
	for range reach {
		if s.extents[n].texts != (stretch{i, i + 1}) {
			return false
		}
		switch class := strings.ToLower(dom.Attr(n, "class")); {
		case n.DataAtom == atom.Dt, n.DataAtom == atom.Label, strings.Contains(class, "label"), strings.Contains(class, "key"):
			return s.root == nil || n.DataAtom != atom.Dt || n != s.root
		case n.DataAtom == atom.Th, n.DataAtom == atom.Td && s.root == nil:
			if s.extents[n.Parent].texts.to > i+1 && len(slices.Collect(dom.Children(n.Parent)))%2 == 0 && !value.HasDigit(t.value) {
				return n.Parent != s.root
			}
		}
		n = n.Parent
	}
	return false
}

// columnPlaces anchors on the header above a value's cell.
func (s scope) columnPlaces(at sighting) []proposal {
	cell := at.node
	for cell != nil && cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
		cell = cell.Parent
	}
	if cell == nil || cell.Parent.DataAtom != atom.Tr || cell.Namespace != "" {
		return nil
	}
	h, cells := s.headerOf(cell.Parent), slices.Collect(dom.Children(cell.Parent))
	if h.row == cell.Parent || len(cells) != len(h.names) {
		return nil
	}
	name := h.names[slices.Index(cells, cell)]
	if name == "" || len(name) > maxLabelBytes {
		return nil
	}
	p := proposal{Rule: Rule{Place: Place{Column: name}}, cost: costNeighbour}
	if dom.Child(h.row, atom.Td) == nil || h.row.Parent.DataAtom == atom.Thead {
		p.cost, p.Named = costLabel, true
	}
	return []proposal{p}
}

// cssPlaces selects the value's element, the wrappers around it, and single texts or lines in it.
func (s scope) cssPlaces(f *shape.Field, at sighting) []proposal {
	var places []proposal
	n := at.node
	for level := 0; level < maxWrappers && n.Type == html.ElementNode; level, n = level+1, n.Parent {
		whole := s.extents[n].texts
		for _, sel := range selectorsFor(n, s.root) {
			p := proposal{Rule: Rule{Place: Place{CSS: sel.css}}, cost: sel.cost + costLoose*float64(level), positional: sel.positional}
			p.cost -= bonus(f, sel.css[strings.LastIndexAny(sel.css, " .#=")+1:])
			places = append(places, p)
			if whole == at.texts || at.attribute != "" || level > 0 {
				continue
			}
			if p.Skip = at.texts.from - whole.from; p.Skip > 0 {
				p.cost, p.positional = p.cost+costPosition, true
			}
			for _, p.Extent = range []string{oneText, oneLine} {
				p.cost += costStep
				places = append(places, p)
			}
		}
		if at.attribute != "" || n == s.root {
			break
		}
	}
	return places
}

// withItems adds, to places that may hold a whole list, the tags that its items may have.
func withItems(places []proposal, first *html.Node) []proposal {
	for _, p := range places {
		n := first
		for level := 0; level < maxWrappers && n.Type == html.ElementNode && p.Phrase == ""; level, n = level+1, n.Parent {
			p.Each = n.Data
			places = append(places, p)
		}
	}
	return places
}

// separators returns the separators of lists that are written as one text.
func separators() []string {
	return []string{",", ";", "|", "·", "•", " / ", "/", ">", "›", "»", "\n"}
}

// rulesAt completes a place with each way of getting want from its first texts.
func (s scope) rulesAt(f *shape.Field, p proposal, texts []string, want any) []proposal {
	if list, ok := want.([]any); ok {
		return s.listRules(f, p, texts, list)
	}
	var rules []proposal
	for i, text := range texts {
		forms := s.formsOf(f, want, text, p.JSON != "" || p.Attribute == "content")
		for rank, form := range forms {
			if r, ok := p.with(f, form, text); ok {
				r.cost += costStep / 10 * float64(rank)
				rules = append(rules, r)
				if len(texts) > 1 && r.JSON == "" && r.Phrase == "" {
					rules = append(rules, r.nth(i+1))
				}
			}
		}
		if forms != nil {
			break
		}
	}
	return rules
}

func (p proposal) nth(n int) proposal {
	p.Nth, p.Named = n, false
	if p.cost += costPosition / 2; n > 1 {
		p.cost += costPosition / 2
	}
	p.positional = p.positional || n > 1 || p.Label == ""
	return p
}

// with applies a form to the proposal. For a phrase anchor, the phrase becomes the words that come before the value.
func (p proposal) with(f *shape.Field, form form, text string) (proposal, bool) {
	p.Cut, p.As = form.Cut, form.as
	p.cost += form.cost()
	if p.Phrase == "" {
		return p, true
	}
	if label, _, ok := strings.Cut(text, ":"); p.After == "" && ok && len(label) <= maxLabelBytes && !value.HasDigit(label) {
		p.After = label + ":"
	}
	p.Phrase = p.After
	if strings.HasSuffix(strings.TrimSpace(p.After), ":") || bonus(f, p.After) > 0 {
		p.cost, p.Named = p.cost-costNeighbour+costLabel-bonus(f, p.After), true
	}
	return p, strings.ContainsFunc(p.After, unicode.IsLetter)
}

func (s scope) listRules(f *shape.Field, p proposal, texts []string, want []any) []proposal {
	if len(texts) == 0 {
		return nil
	}
	var rules []proposal
	machine := p.JSON != "" || p.Attribute == "content"
	for _, form := range s.formsOf(f.Item, want[0], texts[0], machine) {
		r, ok := p.with(f, form, texts[0])
		if ok {
			rules = append(rules, r)
		}
		form.Until = ""
		r, ok = p.with(f, form, texts[0])
		for _, r.Split = range separators() {
			if r.Lines = r.Split == "\n"; ok && len(texts) == 1 && p.Each == "" && p.Attribute != "href" && p.Attribute != "src" {
				r.cost += costStep / 10
				rules = append(rules, r)
			}
		}
	}
	return rules
}
