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
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// maxTaughtRecords is how many records of each example are looked for on the page, and learnt from at first.
	maxTaughtRecords = 8
	// maxRecordLevels is how far above a value its record's element may be.
	maxRecordLevels = 8
	// maxSpan is the most siblings that a record may include after its first element.
	maxSpan = 12
	// maxSifted is how many of the best divisions are tried again without look-alikes, and maxLacks how many traits may mark those.
	maxSifted, maxLacks = 24, 3
	// spareRecords is how far a list is followed beyond the examples' records.
	spareRecords = 40
)

// A division is one way of splitting the samples' scopes into records.
type division struct {
	items Items
	// features adds what the examples showed to those that it was proposed with.
	proposed, features weigh.Features
	score              weigh.Score
	// others are the scopes among the examples' that hold none of their records.
	others  []scope
	records []sample // the examples' records, each in its own scope
	blocks  int      // between a value and its record's first element
	found   int      // how many records it finds, as far as it was followed
	values  int      // how many of their values are in those scopes
}

// A clue is one plain value of an example's record, with the places where the page shows it.
type clue struct {
	field *shape.Field
	want  any
	nodes []sighting
}

// divide returns the divisions under which the examples' values fall into separate records, best first.
func divide(f *shape.Field, samples []sample) []division {
	clues := make([][][]clue, len(samples)) // by sample and record
	var proposed, divisions []division
	for i, s := range samples {
		list, _ := s.want.([]any)
		for _, record := range list[:min(len(list), maxTaughtRecords)] {
			clues[i] = append(clues[i], s.cluesOf(f.Item, record))
		}
		for _, record := range clues[i][:min(len(clues[i]), 2)] {
			proposed = append(proposed, s.divisionsFor(f, record)...)
		}
	}
	tried := map[Items]bool{}
	for _, d := range proposed {
		if tried[d.items] || samples[0].stopped() {
			continue
		}
		tried[d.items] = true
		var err error
		if d.items.matcher, err = parseCSS(d.items.CSS); err == nil && d.try(samples, clues) {
			divisions = append(divisions, d)
		}
	}
	slices.SortStableFunc(divisions, better)
	for _, d := range divisions[:min(len(divisions), maxSifted)] {
		if sifted, ok := d.sifted(); ok && sifted.try(samples, clues) {
			divisions = append(divisions, sifted)
		}
	}
	slices.SortStableFunc(divisions, better)
	return divisions
}

func better(a, b division) int {
	return cmp.Or(cmp.Compare(b.values, a.values), cmp.Compare(b.score, a.score))
}

// try divides every sample, and reports whether any value fell into a record.
func (d *division) try(samples []sample, clues [][][]clue) bool {
	d.proposed = d.features
	hits, several := 0, false
	for i, s := range samples {
		before := d.values
		if several = d.assign(s, clues[i], areWhole(samples)) > 1 || several; d.values > before {
			hits++
		}
	}
	d.features = d.features.And(sharing(d.features, hits)).If(hasStrayID(d.items.CSS, samples), "rule.stray-id").If(!several && !d.items.Named && !d.features.Has("rule.record-tag"), "rule.lone-record")
	d.features = d.features.If(hits == 1 && d.fitsNoPeer(samples), "rule.no-peer")
	if !several {
		d.features = d.features.By("rule.lone-wrapper", d.blocks, 1)
	}
	d.score = d.features.Score()
	return d.values > 0
}

// sifted returns the division with the traits that tell the examples' records from the others, if there are any.
func (d division) sifted() (division, bool) {
	if len(d.others) == 0 || d.items.matcher == nil {
		return d, false
	}
	count := func(scopes []scope) map[string]int {
		counts := map[string]int{}
		for _, s := range scopes {
			for _, trait := range slices.Compact(slices.Sorted(s.traits)) {
				counts[trait]++
			}
		}
		return counts
	}
	var wanted []scope
	for _, r := range d.records {
		wanted = append(wanted, r.scope)
	}
	sifted, ours, theirs := division{items: d.items, blocks: d.blocks, features: d.proposed.With("rule.sifted")}, count(wanted), count(d.others)
	for trait := range wanted[0].traits {
		if ours[trait] == len(wanted) && theirs[trait] == 0 {
			sifted.items.Has = trait
			return sifted, true
		}
	}
	var lacks []string
	for _, other := range d.others {
		best := ""
		for trait := range other.traits {
			if ours[trait] == 0 && theirs[trait] > theirs[best] && (theirs[trait] > 1 || trait[0] != '"') {
				best = trait
			}
		}
		if sifted.items.Lacks == "" || other.isLike(&sifted.items) {
			if lacks = append(lacks, best); best == "" || len(lacks) > maxLacks {
				return d, false
			}
			sifted.items.Lacks = strings.Join(lacks, " ")
		}
	}
	return sifted, true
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
func (s scope) divisionsFor(f *shape.Field, clues []clue) []division {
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
					divisions = append(divisions, division{items: Items{Script: at.script, JSON: path}, features: weigh.Of("rule.data", "rule.position")})
				}
			}
			n := at.node
			for level := 0; level < maxRecordLevels && n != nil && n != s.root && n.DataAtom != atom.Body && n.DataAtom != atom.Html; level, n = level+1, n.Parent {
				divisions = append(divisions, s.divisionsAt(f, n, at.node, level)...)
			}
		}
	}
	return divisions
}

// divisionsAt proposes records that begin with n, on the whole page and in each section around it.
func (s scope) divisionsAt(f *shape.Field, n, value *html.Node, level int) []division {
	var divisions []division
	add := func(root *html.Node, home homeOffer) {
		for _, sel := range selectorsFor(n, root) {
			if strings.HasSuffix(sel.css, ")") || sel.css == tagStep(n)+"#"+dom.Attr(n, "id") || !home.suits(sel.features) { // those two pick one record alone
				continue
			}
			features := sel.features.And(home.features).And(naming(f, sel.names()...)).By("rule.step", level, 1)
			for _, d := range s.spansFor(n, value, sel.css) {
				d.items.Home, d.items.Named, d.items.Label, d.items.Reach = home.Home, home.named, home.label.Label, home.label.Reach
				d.blocks = s.extents[value].blocks - s.extents[n].blocks
				d.features = d.features.And(features)
				divisions = append(divisions, d)
			}
		}
	}
	add(s.root, homeOffer{})
	for _, home := range append(s.homesOf(f, s.extents[n].texts), s.labelledHomes(f, n)...) {
		if top := s.topIn(home.section, n); top != nil {
			add(top, home)
		}
	}
	return divisions
}

// spansFor proposes how far a record extends from its first element n.
func (s scope) spansFor(n, value *html.Node, css string) []division {
	if n.DataAtom == atom.Tr {
		css += ":has(td)"
	}
	var spans []division
	add := func(items Items, features weigh.Features) {
		spans = append(spans, division{items: items, features: features})
	}
	add(Items{CSS: css}, weigh.Features{}.If(n.DataAtom == atom.Li || n.DataAtom == atom.Tr, "rule.record-tag").If(isPlainInline(n) && n.DataAtom != atom.A, "rule.inline-record"))
	if !dom.IsBlock(n) && n.DataAtom != atom.A && s.extents[n].texts.from != s.extents[n.Parent].texts.from || n.DataAtom == atom.Td {
		return spans
	}
	if s.sections().byHead[n] != nil {
		add(Items{CSS: css, Section: true}, weigh.Of("rule.record-tag"))
		add(Items{CSS: css, Section: true, Nested: true}, weigh.Of("rule.nested"))
	} else if dom.FindFunc(n, func(inner *html.Node) bool { return inner != n && inner.Data == n.Data }) != nil {
		add(Items{CSS: css, Nested: true}, weigh.Of("rule.nested"))
	}
	add(Items{CSS: css, Span: maxSpan}, weigh.Of("rule.span"))
	if n != value {
		add(Items{CSS: css + ":has(" + classStep(value) + ")", Span: maxSpan}, weigh.Of("rule.span", "rule.descendant"))
	}
	for span := 1; span < 3; span++ {
		add(Items{CSS: css, Span: span, Fixed: true}, weigh.Of("rule.position").By("rule.step", span, 1))
	}
	return spans
}

// assign gives each of a sample's records the scope that holds most of its values, and returns how many scopes there are.
// whole says that the sample lists every record.
func (d *division) assign(s sample, records [][]clue, whole bool) int {
	list, _ := s.want.([]any)
	scopes := s.firstRecords(&d.items, len(list), records)
	d.found += len(scopes)
	taken, last := map[int]bool{}, -1
	for r, clues := range records {
		best, most := 0, 0
		votes := map[int]int{}
		for _, c := range clues {
			for _, i := range c.holders(scopes) {
				if votes[i]++; !taken[i] && (votes[i] > most || votes[i] == most && (best <= last && i > last || i < best && i > last)) {
					best, most = i, votes[i]
				}
			}
		}
		if most > 0 {
			taken[best], last = true, max(last, best)
			d.values += most
			d.records = append(d.records, sample{scope: scopes[best], want: list[r], example: s.example})
			d.features = d.features.By("rule.displaced", min(abs(best-r), 3), 1)
		}
	}
	for i, other := range scopes {
		if !taken[i] && (i < last || len(list) == len(records) && !s.unstated && (whole || list == nil)) {
			d.others = append(d.others, other)
		}
	}
	d.features = d.features.If(len(scopes) == len(list) && list != nil && (len(list) != 1 || whole || d.features.Has("rule.record-tag")), "rule.counted").
		If(len(scopes) < len(list), "rule.too-few").
		If(len(scopes) > 0 && list == nil && (!s.unstated || !d.items.Named), "rule.unstated")
	return len(scopes)
}

// firstRecords returns the records up to a little after those of the example, so that a long list costs no more than a short one.
func (s scope) firstRecords(items *Items, listed int, records [][]clue) (scopes []scope) {
	horizon := 0
	for _, c := range slices.Concat(records...) {
		if len(c.nodes) > 0 {
			horizon = max(horizon, c.nodes[0].texts.from)
		}
	}
	spare := listed + spareRecords
	for record := range s.records(items) {
		if scopes = append(scopes, record); record.extent.texts.from >= horizon {
			if spare--; spare == 0 {
				break
			}
		}
	}
	return scopes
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
		for i := sort.Search(len(scopes), func(i int) bool { return within(i).to > position }); i < len(scopes) && within(i).from <= position; i++ {
			if at.texts.to <= scopes[i].extent.texts.to || at.attribute != "" {
				holders = append(holders, i)
			}
		}
	}
	slices.Sort(holders)
	return slices.Compact(holders)
}
