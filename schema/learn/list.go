package learn

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
)

const (
	// maxTaughtRecords is how many records of each example are learnt from. More would take longer
	// without improving the rules.
	maxTaughtRecords = 8
	// maxRecordLevels is how far above a value its record's element may be.
	maxRecordLevels = 8
	// maxSpan is the most siblings that a record may include after its first element.
	maxSpan = 5
)

// A division is one way of splitting the samples' scopes into records.
type division struct {
	items   Items
	cost    float64
	records []sample // the examples' records, each in its own scope
	values  int      // how many of their values are in those scopes
}

// A clue is one plain value of an example's record, with the places where the page shows it.
type clue struct {
	field *shape.Field
	want  any
	nodes []sighting
}

// divide finds the division under which the examples' values fall into separate records.
func divide(f *shape.Field, samples []sample) (division, bool) {
	clues := make([][][]clue, len(samples)) // by sample and record
	var divisions []division
	for i, s := range samples {
		list, _ := s.want.([]any)
		for _, record := range list[:min(len(list), maxTaughtRecords)] {
			clues[i] = append(clues[i], s.cluesOf(f.Item, record))
		}
		for _, record := range clues[i][:min(len(clues[i]), 2)] {
			divisions = append(divisions, s.divisionsFor(record)...)
		}
	}
	var best division
	tried := map[Items]bool{}
	for _, d := range divisions {
		if tried[d.items] {
			continue
		}
		tried[d.items] = true
		var err error
		if d.items.matcher, err = parseCSS(d.items.CSS); err != nil {
			continue
		}
		for i, s := range samples {
			if !s.stopped() {
				d.assign(s, clues[i])
			}
		}
		if cmp.Or(cmp.Compare(d.values, best.values), cmp.Compare(best.cost, d.cost)) > 0 {
			best = d
		}
	}
	return best, best.values > 0
}

func (s scope) cluesOf(f *shape.Field, want any) []clue {
	switch want := want.(type) {
	case nil:
		return nil
	case map[string]any:
		var clues []clue
		for _, child := range f.Fields {
			clues = append(clues, s.cluesOf(child, want[child.Name])...)
		}
		return clues
	case []any:
		if len(want) == 0 || f.Item == nil {
			return nil
		}
		return s.cluesOf(f.Item, want[0])
	}
	return []clue{{f, want, slices.Concat(s.sightings(f, want))}}
}

// divisionsFor proposes records around a record's rarest values on the page, preferring the longest on a tie.
func (s scope) divisionsFor(clues []clue) []division {
	clues = slices.DeleteFunc(slices.Clone(clues), func(c clue) bool { return len(c.nodes) == 0 })
	slices.SortStableFunc(clues, func(a, b clue) int {
		return cmp.Or(len(a.nodes)-len(b.nodes), len(fmt.Sprint(b.want))-len(fmt.Sprint(a.want)))
	})
	var divisions []division
	for _, c := range clues[:min(len(clues), 4)] {
		for _, at := range c.nodes[:min(len(c.nodes), 3)] {
			for i, h := range at.path {
				if h.from.IsArray() {
					path, _ := jsonPath(at.path[:i], false)
					divisions = append(divisions, division{items: Items{Script: at.script, JSON: path}, cost: costData + costPosition})
				}
			}
			n := at.node
			for level := 0; level < maxRecordLevels && n != nil && n != s.root && n.DataAtom != atom.Body && n.DataAtom != atom.Html; level, n = level+1, n.Parent {
				divisions = append(divisions, s.divisionsAt(n, at.node, level)...)
			}
		}
	}
	return divisions
}

func (s scope) divisionsAt(n, value *html.Node, level int) []division {
	var divisions []division
	for _, sel := range selectorsFor(n, s.root) {
		if strings.HasSuffix(sel.css, ")") { // one record alone
			continue
		}
		if n.DataAtom == atom.Tr {
			sel.css += ":has(td)"
		}
		cost := sel.cost + costStep*float64(level)
		divisions = append(divisions, division{items: Items{CSS: sel.css}, cost: cost})
		if !dom.IsBlock(n) && n.DataAtom != atom.A || n.DataAtom == atom.Td {
			continue
		}
		divisions = append(divisions, division{items: Items{CSS: sel.css, Span: maxSpan}, cost: cost + costName})
		if n != value {
			divisions = append(divisions, division{items: Items{CSS: sel.css + ":has(" + classStep(value) + ")", Span: maxSpan}, cost: cost + costName + costLoose})
		}
		for span := 1; span < 3; span++ {
			divisions = append(divisions, division{items: Items{CSS: sel.css, Span: span, Fixed: true}, cost: cost + costPosition + costStep*float64(span)})
		}
	}
	return divisions
}

// assign gives each of a sample's records the scope that holds most of its values.
func (d *division) assign(s sample, records [][]clue) {
	scopes := s.records(&d.items)
	list, _ := s.want.([]any)
	taken := map[int]bool{}
	for r, clues := range records {
		best, most := 0, 0
		votes := map[int]int{}
		for _, c := range clues {
			for _, i := range c.holders(scopes) {
				if votes[i]++; !taken[i] && (votes[i] > most || votes[i] == most && i < best) {
					best, most = i, votes[i]
				}
			}
		}
		if most > 0 {
			taken[best] = true
			d.values += most
			d.records = append(d.records, sample{scopes[best], list[r], s.example})
			d.cost += costLoose * float64(min(abs(best-r), 3))
		}
	}
	switch {
	case len(scopes) == len(list) && len(list) > 1:
		d.cost -= costPosition
	case len(scopes) <= 1: // more likely the whole list than one record of it
		d.cost += 2 * costPosition
	}
}

func abs(n int) int { return max(n, -n) }

// holders returns the indexes of the scopes that show the clue's value.
func (c clue) holders(scopes []scope) []int {
	var holders []int
	if len(scopes) > 0 && scopes[0].data != nil {
		for i, s := range scopes {
			found := false
			walkJSON(s.data[0].json, nil, func(v gjson.Result, _ []hop) {
				found = found || v.Type != gjson.JSON && s.formsOf(c.field, c.want, jsonText(v), true) != nil
			})
			if found {
				holders = append(holders, i)
			}
		}
		return holders
	}
	for _, at := range c.nodes {
		if at.node == nil || len(scopes) == 0 {
			continue
		}
		position, within := at.texts.from, func(i int) stretch { return scopes[i].extent.texts }
		if at.attribute != "" {
			position, within = scopes[0].extents[at.node].elements.from, func(i int) stretch { return scopes[i].extent.elements }
		}
		i := sort.Search(len(scopes), func(i int) bool { return within(i).to > position })
		if i < len(scopes) && within(i).from <= position && at.texts.to <= scopes[i].extent.texts.to {
			holders = append(holders, i)
		}
	}
	slices.Sort(holders)
	return slices.Compact(holders)
}
