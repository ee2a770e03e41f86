package learn

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Home is the part of a page, or of a record, in which the examples had a value. Its zero value is all of it.
type Home struct {
	// Under is the key of a section's heading. With a final "*", further words may follow.
	Under string `json:"under,omitempty"`
	// Depth counts the blocks, from 1, and Nesting the sections, around the heading or else around the anchor.
	// They tell a class's "Since" from those of its methods.
	Depth   int `json:"depth,omitempty"`
	Nesting int `json:"nesting,omitempty"`
}

// maxHomes is how many of the sections around a value are tried as its home.
const maxHomes = 3

// A section is one of the outline's, in the page's own indexes.
type section struct {
	extent
	head    *html.Node
	key     string
	level   int
	nesting int // the sections around its text, itself included
	outer   *section
}

type sections struct {
	byHead map[*html.Node]*section
	all    []*section
}

func (p *page) readSections() sections {
	o, index := outline.Of(p.doc.Body()), make(map[*html.Node]int, len(p.texts))
	for i, t := range p.texts {
		index[t.node] = i
	}
	found := sections{byHead: map[*html.Node]*section{}}
	for _, from := range o.Sections() {
		head := p.extents[from.Head.Node]
		s := &section{head: from.Head.Node, key: headingKey(from.Title), level: from.Level, nesting: 1}
		s.texts = stretch{head.texts.to, head.texts.to}
		if !from.Empty() {
			s.texts.from = max(s.texts.from, index[o.Runs[from.From].Node])
			s.texts.to = max(s.texts.from, index[o.Runs[from.To-1].Node]+1)
		}
		s.elements = stretch{max(head.elements.to, p.elementAt(s.texts.from)), p.elementAt(s.texts.to)}
		for s.elements.to = max(s.elements.from, s.elements.to); s.elements.to < len(p.covers) && p.covers[s.elements.to].texts.to == s.texts.to; {
			s.elements.to++ // it has no text, as an image has none
		}
		if from.Outer != nil {
			s.outer = found.byHead[from.Outer.Head.Node]
			s.nesting += s.outer.nesting
		}
		found.all, found.byHead[s.head] = append(found.all, s), s
	}
	return found
}

// elementAt returns the index of the first element that does not begin before text i.
func (p *page) elementAt(i int) int {
	return sort.Search(len(p.covers), func(e int) bool { return p.covers[e].texts.from >= i })
}

// headingKey leaves out the numbers in "4.2. Options" and "3 Comments".
func headingKey(title string) string {
	words := strings.Fields(vocab.Key(outline.WithoutAnchor(vocab.Unnumbered(title))))
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) }), " ")
}

// sectionsFrom returns the sections whose headings do not begin before text i.
func (p *page) sectionsFrom(i int) []*section {
	all := p.sections().all
	return all[sort.Search(len(all), func(s int) bool { return p.extents[all[s].head].texts.from >= i }):]
}

// sectionAt returns the innermost section that holds text i, or nil.
func (p *page) sectionAt(i int) (s *section) {
	if before := len(p.sections().all) - len(p.sectionsFrom(i)); before > 0 {
		s = p.sections().all[before-1]
	}
	for s != nil && (i < s.texts.from || i >= s.texts.to) {
		s = s.outer
	}
	return s
}

func (s scope) depthOf(n *html.Node) int { return 1 + s.extents[n].blocks - s.extents[s.root].blocks }

func (s scope) nestingOf(n *html.Node) (count int) {
	if inner := s.sectionAt(s.extents[n].texts.from); inner != nil {
		count = inner.nesting
	}
	if s.root != nil {
		count -= s.whole().nestingOf(s.root)
	}
	return count
}

// homeAt returns the home of an anchor or a heading.
func (s scope) homeAt(n *html.Node, under string) Home {
	return Home{under, max(1, s.depthOf(n)), s.nestingOf(n)}
}

// own yields the spots whose anchors lie at the home's depth. If there are none it yields the others, except those that
// lie deeper both in blocks and in sections, since they describe a part of the page's subject.
func (s scope) own(h Home, spots iter.Seq[spot]) iter.Seq[spot] {
	if h.Depth == 0 {
		return spots
	}
	return func(yield func(spot) bool) {
		var others []spot
		found := false
		for at := range spots {
			if s.depthOf(at.anchor) == h.Depth {
				if found = true; !yield(at) {
					return
				}
			} else if !found {
				others = append(others, at)
			}
		}
		for _, at := range others {
			if found || (s.depthOf(at.anchor) < h.Depth || s.nestingOf(at.anchor) <= h.Nesting) && !yield(at) {
				return
			}
		}
	}
}

// parts yields the sections of the scope that a home names, each with its heading, or else the scope itself.
func (s scope) parts(h Home) iter.Seq2[scope, *html.Node] {
	return func(yield func(scope, *html.Node) bool) {
		if h.Under == "" {
			yield(s, nil)
			return
		}
		done := 0
		for at := range s.own(h, s.headings(h)) {
			part, within := s, s.sections().byHead[at.anchor]
			part.extent.texts = stretch{within.texts.from, max(within.texts.from, min(within.texts.to, s.extent.texts.to))}
			part.extent.elements = stretch{within.elements.from, max(within.elements.from, min(within.elements.to, s.extent.elements.to))}
			if part.extent.texts.from >= done && !yield(part, at.anchor) {
				return
			}
			done = max(done, part.extent.texts.to)
		}
	}
}

// headings passes over those in menus and side bars, unless the examples had theirs at that very depth.
func (s scope) headings(h Home) iter.Seq[spot] {
	start, open := strings.CutSuffix(h.Under, "*")
	return func(yield func(spot) bool) {
		for _, section := range s.sectionsFrom(s.extent.texts.from) {
			if s.extents[section.head].texts.from >= s.extent.texts.to {
				return
			}
			named := section.key == h.Under || open && strings.HasPrefix(section.key+" ", start)
			if named && (s.root != nil || s.depthOf(section.head) == h.Depth || !s.aside(section.head)) && !yield(spot{anchor: section.head}) {
				return
			}
		}
	}
}

// A homeOffer is a section that may be proposed as a home.
type homeOffer struct {
	Home
	*section
	features weigh.Features
	label    Place // stands for the heading, for a list that follows a label
	named    bool  // its heading names the field
}

// suits reports whether the home adds to a selector. An id needs no heading that only happens to stand above it.
func (h homeOffer) suits(selector weigh.Features) bool {
	return h.section == nil || h.named || !selector.Has("rule.id")
}

// homesOf proposes the sections around some texts.
func (s scope) homesOf(f *shape.Field, at stretch) (homes []homeOffer) {
	const maxLeadingTexts = 4
	for within, n := s.sectionAt(at.from), 0; within != nil && n < maxHomes; within, n = within.outer, n+1 {
		if s.extents[within.head].texts.from < s.extent.texts.from {
			break
		}
		if within.key == "" || len(within.key) > maxLabelBytes || at.to > within.texts.to {
			continue
		}
		keys := []string{within.key}
		if words := strings.Fields(within.key); len(words) > 1 && len(words[0]) > 2 && within.level != outline.Minor {
			keys = append(keys, words[0]+" *", words[0]+" "+words[1]+" *")
		}
		for i, key := range keys {
			named := f.Term.Heads(strings.TrimSuffix(key, " *")) >= vocab.Longer
			features := weigh.Of("rule.section").If(named, "rule.section-named").If(i > 0, "rule.section-opening").
				If(within.level == outline.Minor && !named, "rule.section-minor").By("rule.section-outer", n, 1).
				If(!named && at.from > within.texts.from+maxLeadingTexts, "rule.section-far")
			// The page's own name is no part of the template, and its last lines are in its last section by chance.
			if named || !strings.Contains(s.titleKey(), " "+within.key+" ") && !s.isInFooter(at) {
				homes = append(homes, homeOffer{Home: s.homeAt(within.head, key), section: within, features: features, named: named})
			}
		}
	}
	return homes
}

// labelledHomes proposes the elements around n that follow a label.
func (s scope) labelledHomes(f *shape.Field, n *html.Node) (homes []homeOffer) {
	for level := 0; level < maxWrappers && n != s.root && n.Parent != nil; level, n = level+1, n.Parent {
		around := s.extents[n.Parent]
		if places := s.labelPlaces(f, sighting{node: n.Parent, texts: around.texts}); len(places) > 0 && places[0].Named {
			named := places[0].features.Has("rule.named")
			features := weigh.Of("rule.section", "rule.narrowed").If(named, "rule.section-named")
			homes = append(homes, homeOffer{Home: places[0].Home, section: &section{extent: around}, features: features, label: places[0].Place, named: named})
		}
	}
	return homes
}

// topIn returns the outermost element around n that lies in the section, or nil if n does not.
func (p *page) topIn(within *section, n *html.Node) (top *html.Node) {
	for ; n != nil && p.extents[n].elements.from >= within.elements.from && p.extents[n].texts.to <= within.texts.to; n = n.Parent {
		top = n
	}
	return top
}

func isHeading(n *html.Node) bool { return dom.HeadingLevel(n) > 0 }

// isInFooter reports whether some texts stand in the page's last lines, after a rule.
func (p *page) isInFooter(at stretch) bool {
	const maxTexts = 4
	if len(p.texts)-at.from > maxTexts {
		return false
	}
	for _, n := range slices.Backward(p.elements) {
		if from := p.extents[n].texts.from; from < len(p.texts)-maxTexts || n.DataAtom == atom.Hr && from <= at.from {
			return n.DataAtom == atom.Hr
		}
	}
	return false
}
