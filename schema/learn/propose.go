package learn

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// maxLabelBytes is the length of the longest text that is taken for a label.
	maxLabelBytes = 48
	// maxSkip is the most texts that may stand between a label and its value.
	maxSkip = 2
	// maxWrappers is how many elements around a value are tried as its holder.
	maxWrappers = 4
)

// A proposal is a candidate rule.
type proposal struct {
	Rule
	features weigh.Features
	node     *html.Node // where the value was seen
	wrappers int        // how far above that the selected element is
}

func (p proposal) marked(features ...weigh.Feature) proposal {
	p.features = p.features.With(features...)
	return p
}

func (p proposal) isPositional() bool { return p.features.Has("rule.position", "rule.skip") }

// placesFor proposes places that cover a sighting. For a list, the sighting is of the first item.
func (s scope) placesFor(f *shape.Field, at sighting) []proposal {
	if at.node == nil {
		return jsonPlaces(f, at)
	}
	worded := s.labelPlaces(f, at)
	if at.attribute == "" {
		for _, extent := range []string{oneText, oneLine} {
			place := Place{Phrase: "?", Extent: extent, Home: s.homeAt(s.page.texts[at.texts.from].node.Parent, "")}
			worded = append(worded, proposal{Rule: Rule{Place: place}, features: weigh.Features{}.If(extent == oneText, "rule.step")})
		}
	}
	places := slices.Concat(worded, s.columnPlaces(at), s.cssPlaces(f, at, s.root))
	for _, home := range s.homesOf(f, at.texts) {
		for _, p := range worded {
			if p.Home = home.Home; p.Skip == 0 && !home.features.Has("rule.section-opening") {
				places = append(places, p.marked("rule.narrowed"))
			}
		}
		for _, p := range s.sectionPlaces(f, at, home) {
			p.Home, p.Named, p.features = home.Home, home.named && !p.isPositional(), p.features.And(home.features)
			if home.suits(p.features) {
				places = append(places, p)
			}
		}
	}
	for i := range places {
		p := &places[i]
		p.node, p.Attribute, p.Aside = at.node, at.attribute, s.root == nil && s.aside(at.node)
		p.features = p.features.If(p.Aside, "rule.aside")
		if at.attribute != "" && at.attribute != "href" && at.attribute != "src" && at.attribute != "datetime" {
			p.features = p.features.With("rule.attribute").And(naming(f, at.attribute))
		}
	}
	if f.Type == shape.Array {
		return withItems(places, at.node)
	}
	return places
}

func jsonPlaces(f *shape.Field, at sighting) []proposal {
	path, positional := jsonPath(at.path, f.Type == shape.Array)
	features := weigh.Of("rule.data").By("rule.step", len(at.path), 1).If(positional, "rule.position")
	if len(at.path) > 0 {
		features = features.And(naming(f, at.path[len(at.path)-1].key))
	}
	return []proposal{{Rule: Rule{Place: Place{Script: at.script, JSON: path}}, features: features}}
}

// sectionPlaces proposes a section's text, its opening, and elements in it.
func (s scope) sectionPlaces(f *shape.Field, at sighting, home homeOffer) []proposal {
	var places []proposal
	if top := s.topIn(home.section, at.node); top != nil {
		places = s.cssPlaces(f, at, top)
	}
	extents := []string{"", onePassage, oneBlock}
	if wantsOpening(f) {
		slices.Reverse(extents)
	}
	for i, extent := range extents {
		if at.attribute == "" || f.Type == shape.Array {
			features := weigh.Of("rule.section-text").If(home.level == outline.Minor, "rule.section-text-minor").By("rule.extent", i, 1)
			places = append(places, proposal{Rule: Rule{Place: Place{Extent: extent}}, features: features})
		}
	}
	return places
}

// wantsOpening reports whether a field asks for the start of a text, which examples of one paragraph cannot show.
func wantsOpening(f *shape.Field) bool {
	return vocab.Words("opening").In(f.Term.Key) || vocab.Words("opening").In(f.Term.Hint)
}

// labelPlaces anchors on the texts just before a value, and on the one after it.
func (s scope) labelPlaces(f *shape.Field, at sighting) []proposal {
	if at.texts.from == at.texts.to {
		return nil
	}
	var places []proposal
	add := func(label, skip int) {
		t := s.page.texts[label]
		text := bareLabel(t.value)
		if len(text) > maxLabelBytes || !strings.ContainsFunc(text, unicode.IsLetter) {
			return
		}
		holder, reach := s.around(stretch{min(label, at.texts.from), max(label, at.texts.from) + 1}, label)
		p := proposal{Rule: Rule{Place: Place{Label: text, Skip: skip, Reach: reach, Home: s.homeAt(t.node.Parent, "")}}, features: naming(f, text)}
		if p.Named = skip == 0 && (s.isLabel(label, reach) || p.features != nil && reach < 3); !p.Named {
			opens := skip == 0 && s.extents[holder].texts.from == label
			p.features = p.features.With("rule.neighbour").If(opens, "rule.pair").If(skip < 0, "rule.label-after").By("rule.skip", max(skip, 0), 1)
		}
		extents := []string{"", oneLine, oneText, oneRun, onePassage}
		if value := s.page.texts[at.texts.from]; f.Type == shape.Array {
			extents = []string{oneRun, "", oneLine}
		} else if value.line == t.line && (value.node.Parent == holder || isPlainInline(at.node)) && at.attribute == "" {
			extents[0], extents[1] = oneLine, ""
		}
		for _, p.Extent = range extents {
			places = append(places, p)
			p = p.marked("rule.step")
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

// isPlainInline reports whether n only styles or links some words, which on another page may be a part of the value.
func isPlainInline(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Code, atom.Em, atom.Var, atom.Tt, atom.Kbd:
		return true
	}
	return !dom.IsBlock(n) && !dom.HasAttr(n, "class") && !dom.HasAttr(n, "id") && !dom.HasAttr(n, "itemprop")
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

// cssPlaces selects the value's element, the wrappers around it, single texts or lines in it, and the elements that it
// runs on from. The selectors start no higher than root.
func (s scope) cssPlaces(f *shape.Field, at sighting, root *html.Node) []proposal {
	var places []proposal
	add := func(n *html.Node, p proposal, variants ...Place) {
		for _, sel := range selectorsFor(n, root) {
			q := p
			q.features = p.features.And(sel.features).And(naming(f, sel.names()...))
			for _, q.Place = range variants {
				if q.CSS = sel.css; f.IsScalar() {
					q.Home = s.homeAt(n, "")
				}
				places = append(places, q)
				q = q.marked("rule.step")
			}
		}
	}
	var passed weigh.Features
	for n, level := at.node, 0; level < maxWrappers && n.Type == html.ElementNode; level, n = level+1, n.Parent {
		// A value that fills a plain element, and the one around that too, is likelier to be all of the outer one.
		inner := n != root && at.attribute == "" && s.extents[n].texts == s.extents[n.Parent].texts &&
			(isPlainInline(n) || n.DataAtom == atom.P && !wantsOpening(f))
		add(n, proposal{features: passed.If(inner, "rule.inner"), wrappers: level}, Place{})
		if skip := at.texts.from - s.extents[n].texts.from; at.attribute == "" && s.extents[n].texts != at.texts && level < 2 {
			add(n, proposal{features: passed.With("rule.part").If(skip > 0, "rule.position"), wrappers: level},
				Place{Skip: skip, Extent: oneBlock}, Place{Skip: skip, Extent: oneLine}, Place{Skip: skip, Extent: oneText})
		}
		if at.attribute != "" || n == root {
			break
		}
		passed = passed.If(!inner, "rule.wrapper")
	}
	if at.attribute != "" || !f.IsScalar() || at.texts.from == at.texts.to {
		return places
	}
	first := s.firstPart(at.texts, root)
	if first.Type == html.ElementNode && dom.IsBlock(first) && (at.opens || s.extents[first].texts.to < at.texts.to) {
		add(first, proposal{features: weigh.Of("rule.onward")}, Place{Join: true}, Place{Onward: atElement, Extent: onePassage}, Place{Onward: atElement, Extent: oneRun})
	}
	if before := s.elementBefore(first); before != nil && first != root {
		add(before, proposal{features: weigh.Of("rule.after")}, Place{Onward: afterElement, Extent: onePassage},
			Place{Onward: afterElement, Extent: oneRun}, Place{Onward: afterElement, Extent: oneBlock})
	}
	return places
}

// firstPart returns the first of the paragraphs that some texts make up, or of their inline elements or text nodes.
func (s scope) firstPart(texts stretch, root *html.Node) *html.Node {
	n := s.page.texts[texts.from].node
	for ; n != root && n.Parent.Type == html.ElementNode; n = n.Parent {
		if around := s.extents[n.Parent].texts; around.from != texts.from || around.to > texts.to || around.to == texts.to && dom.IsBlock(n) {
			break
		}
	}
	return n
}

// elementBefore returns the sibling element with text that n follows, if at most a separator stands between them.
func (s scope) elementBefore(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil; n = n.PrevSibling {
		if texts := s.extents[n].texts; texts.from < texts.to && texts.from >= s.extent.texts.from {
			return n
		} else if n.Type == html.TextNode && !isFiller(dom.Collapse(n.Data)) {
			break
		}
	}
	return nil
}

// withItems adds, to places that may hold a whole list, the tags that its items may have.
func withItems(places []proposal, first *html.Node) []proposal {
	for _, p := range places {
		n := first
		for level := 0; level < maxWrappers && n.Type == html.ElementNode && p.Phrase == ""; level, n = level+1, n.Parent {
			q := p
			q.Each, q.features = n.Data, p.features.If(n.DataAtom == atom.A, "rule.each-link").If(n.DataAtom == atom.Li, "rule.each-item").
				If(!dom.IsBlock(n) && n.DataAtom != atom.A, "rule.each-inline")
			places = append(places, q)
			if dom.IsBlock(n) && n.DataAtom != atom.P {
				break
			}
		}
	}
	return places
}

// commasAndLastAnd is the separator of "a, b and c".
const commasAndLastAnd = ", and"

// separators returns the separators of lists that are written as one text.
func separators() []string {
	return []string{",", commasAndLastAnd, ";", "|", "·", "•", " / ", "/", ">", "›", "»", "\n", " "}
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
			r, ok := p.with(f, form, text)
			if !ok {
				continue
			}
			r.features = r.features.By("rule.form", rank, 1)
			if line := r.marked("rule.to-line-end"); r.After != "" && r.Until == "" && r.Phrase+r.JSON+r.Attribute == "" && !r.Lines {
				line.Lines, line.Until = true, "\n"
				rules = append(rules, line)
			}
			if rules = append(rules, r); r.JSON == "" && (len(texts) > 1 && r.Phrase == "" || r.Named && r.Phrase != "") {
				rules = append(rules, r.nth(i+1))
			}
			if i > 0 && i == len(texts)-1 && r.JSON == "" {
				rules = append(rules, r.nth(-1))
			}
		}
		if forms != nil {
			break
		}
	}
	return rules
}

// nth picks one of several matches. The first in a section, or at a label, does not depend on what else the page has.
func (p proposal) nth(n int) proposal {
	p.Nth, p.Named = n, false
	if n == 1 && p.Label+p.Phrase+p.Under != "" {
		return p.marked("rule.first")
	}
	p.features = p.features.With("rule.position").If(n == 1, "rule.position-first").If(n < 0, "rule.position-last")
	return p
}

// with applies a form to the proposal. For a phrase anchor, the phrase becomes the words that come before the value.
func (p proposal) with(f *shape.Field, form form, text string) (proposal, bool) {
	p.Cut, p.As, p.features = form.Cut, form.as, p.features.And(form.features())
	if p.Phrase == "" {
		return p, true
	}
	if label, _, ok := strings.Cut(text, ":"); p.After == "" && ok && len(label) <= maxLabelBytes && !value.HasDigit(label) {
		p.After = label + ":"
	}
	named := naming(f, p.After)
	p.Phrase, p.Named = dom.Collapse(p.After), strings.HasSuffix(strings.TrimSpace(p.After), ":") || named != nil
	if strings.HasSuffix(p.After, " ") {
		p.Phrase += " "
	}
	p.features = p.features.And(named).If(!p.Named, "rule.neighbour").If(!p.Named && strings.Count(p.Phrase, " ") > 1, "rule.pair")
	return p, strings.ContainsFunc(p.After, unicode.IsLetter)
}

func (s scope) listRules(f *shape.Field, p proposal, texts []string, want []any) []proposal {
	if len(texts) == 0 {
		return nil
	}
	var rules []proposal
	machine := p.JSON != "" || p.Attribute == "content"
	forms := s.formsOf(f.Item, want[0], texts[0], machine)
	for i := 1; i < min(len(texts), len(want)) && forms != nil; i++ {
		if texts[i] != want[i] { // only some items may need a cut
			forms = append(forms, s.formsOf(f.Item, want[i], texts[i], machine)...)
			break
		}
	}
	for _, form := range forms {
		r, ok := p.with(f, form, texts[0])
		if ok {
			rules = append(rules, r)
		}
		if len(texts) > 1 || p.Each != "" || p.Attribute == "href" || p.Attribute == "src" || form.Sentence {
			continue
		}
		untils := []string{""}
		if last, isText := want[len(want)-1].(string); isText && strings.Contains(texts[0], last) {
			untils = append(untils, endMarks(texts[0][strings.LastIndex(texts[0], last)+len(last):])...)
		}
		for _, form.Until = range untils {
			r, ok = p.with(f, form, texts[0])
			for i, separator := range separators() {
				r.Split, r.Lines = separator, p.Lines || separator == "\n"
				if ok && (i == 0 || r.Lines && i > 1 || strings.Contains(texts[0], strings.TrimLeft(separator, ","))) {
					q := r
					q.features = r.features.If(i == 0 && len(texts[0]) <= maxLabelBytes, "rule.commas").By("rule.form", i+1, 1)
					rules = append(rules, q)
				}
			}
		}
	}
	return rules
}
