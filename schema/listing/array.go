package listing

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// An array is a field with what tells its list from the others on a page.
type array struct {
	*Page
	term     *vocab.Term
	role     Role
	wants    []want
	synonyms vocab.Set // other headings for its list
	mentions map[*outline.Section]bool
	// doubts counts the signs that the list would have a heading if it were there: the array is named as a
	// manual's section is, and the page has such sections.
	doubts int
}

func (p *Page) arrayOf(f *shape.Field, role Role) *array {
	a := &array{Page: p, term: f.Term, role: role, wants: wantsOf(f, role), mentions: map[*outline.Section]bool{}}
	for _, name := range []string{"parameters", "options", "methods", "fields", "errors", "constants"} {
		if set := vocab.Words("heads-" + name); set[f.Term.Key] {
			a.synonyms = set
		}
	}
	if isStockHeading(f.Term.Key) {
		a.doubts++
	}
	stock := map[string]bool{}
	for _, s := range p.Sections() {
		if key := vocab.Key(s.Title); !p.IsTitle(s) && s.Level < outline.Minor && isStockHeading(key) {
			stock[key] = true
		}
	}
	if len(stock) > 1 && !a.isGeneric() {
		a.doubts++
	}
	return a
}

func (a *array) isGeneric() bool { return a.term.Key == "" || vocab.Words("any-list")[a.term.Key] }

// isStockHeading recognises the headings that reference pages are divided by, such as "Examples" and "Public Functions".
func isStockHeading(key string) bool {
	return strings.Count(key, " ") < 4 && vocab.Words("stock-heading").In(key)
}

// heads says how well a heading names the array.
func (a *array) heads(title string) vocab.Fit {
	if sortOf(title) != "" { // it heads one entry
		return vocab.NoFit
	}
	fit := a.term.Heads(title)
	if fit < vocab.Longer && a.synonyms != nil && a.synonyms[vocab.Key(vocab.Unnumbered(title))] {
		return vocab.Longer
	}
	return fit
}

// maxSectionGroups bounds the places where one array's name is followed up.
const maxSectionGroups = 6

// sections returns the sections that the array's name heads. Those that stand side by side and fit alike are read together.
// Of a heading that recurs, as "Parameters" does under each method, only the first counts.
func (a *array) sections() (groups [][]*outline.Section) {
	for _, s := range a.Sections() {
		if s.Empty() || a.IsTitle(s) || a.isGeneric() || a.heads(s.Title) < vocab.Longer {
			continue
		}
		i := slices.IndexFunc(groups, func(group []*outline.Section) bool {
			return group[0].Level == s.Level && (group[0].Title == s.Title || group[0].Outer == s.Outer && a.heads(group[0].Title) == a.heads(s.Title))
		})
		if i < 0 && len(groups) < maxSectionGroups {
			groups = append(groups, []*outline.Section{s})
		} else if i >= 0 && groups[i][0].Outer == s.Outer && groups[i][len(groups[i])-1].To <= s.From {
			groups[i] = append(groups[i], s)
		}
	}
	return groups
}

// under describes a list that was found in sections that the array's name heads.
func (a *array) under(sections []*outline.Section, l *records.List) weigh.Features {
	size, spelt := a.Size(sections[0].From, sections[0].To), a.heads(sections[0].Title) >= vocab.SynonymQualified
	if l.Standing != records.Content && a.role != Part { // a side bar often has the subject's name too
		return weigh.Of("list.named-aside")
	}
	return weigh.Of().If(spelt, "list.in-section").If(!spelt, "list.in-longer-section").By("list.fills-section", min(l.Bytes, size), size)
}

// namingLevels is how many elements, from a record upward, may name its list.
const namingLevels = 4

// naming describes how the page names a list after the array: by a word of a heading, a lead-in or a class. If only some
// records have the array's name for a class, as functions among classes do, it returns the list of those.
func (a *array) naming(l *records.List) (*records.List, weigh.Features) {
	names := func(text string) bool {
		key := vocab.Key(text)
		return a.term.Key != "" && sortOf(text) == "" && (a.term.Match(key) >= vocab.Near || vocab.Set{a.term.Key: true}.In(key))
	}
	named := false
	if !a.isGeneric() {
		classed := l.Only(func(r records.Record) bool {
			return slices.ContainsFunc(slices.Concat(a.Classes(r.Box()), a.Classes(cmp.Or(r.Box().Parent, r.Box()))), func(class string) bool { return vocab.Key(class) == a.term.Key })
		})
		if classed != nil && (a.doubts > 0 || len(classed.Records) == len(l.Records)) {
			l, named = classed, true
		}
	}
	isHeaded := func(r records.Record) bool {
		for s := r.Section; s != nil; s = s.Outer {
			if _, known := a.mentions[s]; !known {
				a.mentions[s] = (a.role != Part || !a.IsTitle(s)) && names(s.Title)
			}
			if a.mentions[s] || (a.role == Part || a.doubts > 0) && s.Level != records.LeadIn {
				return a.mentions[s]
			}
		}
		return false
	}
	isOfSort := func(r records.Record) bool {
		return !r.Box().Empty() && !a.isGeneric() && sortOf(a.Runs[r.Box().From].Text) == a.term.Key
	}
	if sorted := l.Only(isOfSort); sorted != nil { // "Function: stir" among "Macro: POT"
		return sorted, weigh.Of("list.in-section")
	}
	isLed := func(r records.Record) bool {
		return r.Section != nil && r.Section.Level == records.LeadIn && len(r.Section.Title) <= shortBytes && names(r.Section.Title)
	}
	if led := l.Only(isLed); led != nil && !a.isGeneric() {
		return led, weigh.Of("list.in-longer-section")
	}
	if !named && isHeaded(l.Records[0]) {
		if named = true; a.doubts > 1 {
			l = l.Only(isHeaded)
		}
	}
	for b, level := l.Records[0].Box(), 0; level < namingLevels && b != nil && !named && !a.isGeneric(); b, level = b.Parent, level+1 {
		named = names(b.Attr("class") + " " + b.Attr("id"))
	}
	named = named || a.doubts == 0 && l.Standing == records.Content && !a.isGeneric() && a.linksToItem(l.Records[0]) && a.linksToItem(l.Records[len(l.Records)-1]) && len(a.wants) > 1
	switch {
	case !named:
		return l, nil
	case l.Standing != records.Content && a.role != Part:
		return l, weigh.Of("list.named-aside")
	}
	return l, weigh.Of("list.named")
}

// linksToItem reports whether a record has a link whose one word is what the array calls an item, such as "commit".
func (a *array) linksToItem(r records.Record) bool {
	const mostRuns = 32
	for i := r.Box().From; i < r.Box().From+mostRuns && r.Holds(i); i++ {
		if run := a.Runs[i]; run.Box.Tag() == atom.A && strings.EqualFold(run.Text, lastWord(a.term.Key)) {
			return true
		}
	}
	return false
}

// isUnderOther reports whether the nearest heading over a list is a stock one that does not name the array.
func (a *array) isUnderOther(l *records.List) bool {
	s := l.Records[0].Section
	if s != nil && s.Level == records.LeadIn {
		s = s.Outer
	}
	return a.doubts > 0 && s != nil && !a.IsTitle(s) && isStockHeading(vocab.Key(s.Title)) && a.heads(s.Title) < vocab.Longer && !vocab.Set{a.term.Key: true}.In(vocab.Key(s.Title))
}

// accepts reports whether a list is the wanted one, rather than merely the best that the page has.
func (a *array) accepts(m *mapping, named bool) bool {
	l, mapped, wanted := m.list, m.mapped(), len(m.wants)
	if mapped == 0 || a.doubts > 0 && (mapped == 1 && wanted > 1 && a.isRunIn(l) || a.isOfStockHeadings(l)) {
		return false
	}
	if named || len(l.Records) > 1 && a.isRecognised(m) || m.count(func(c choice) bool { return c.header != "" && c.header == a.term.Key }) > 0 {
		return 2*mapped >= wanted || mapped > 1
	}
	if len(l.Records) == 1 && l.Form == records.Cards || a.isUnderOther(l) {
		return false
	}
	if fields := m.count(func(c choice) bool { return c.named }); fields > 1 && 2*fields > wanted {
		return true
	}
	mapped = m.count(func(c choice) bool { return c.coverage > half/2 || len(m.choices[c.want]) > 1 })
	switch {
	case a.role == Part || a.doubts > 1:
		return false
	case a.role == Beside && len(l.Records) == 2 && l.Form == records.Cards && mapped < wanted: // the page's two columns
		return false
	case a.role == Beside || a.doubts > 0:
		return 3*mapped >= 2*wanted && (5-2*a.doubts)*l.Bytes > a.ContentBytes
	}
	return 2*mapped >= wanted || mapped > 2
}

// isOfStockHeadings reports whether most records are a manual's own divisions, such as "Returns:" and "Methods inherited from".
func (a *array) isOfStockHeadings(l *records.List) bool {
	stock := l.Only(func(r records.Record) bool {
		b := r.Box()
		if b.Empty() {
			return false
		}
		text := a.Runs[b.From].Text
		first, _, _ := strings.Cut(vocab.Key(text), " ")
		isHeading := a.Runs[b.From].Box.Within(1, atom.H2, atom.H3, atom.H4, atom.H5) != nil && sortOf(text) == ""
		return unicode.IsUpper(rune(text[0])) && (isHeading && vocab.Words("stock-heading")[first] || strings.HasSuffix(text, ":") && isStockHeading(vocab.Key(text)))
	})
	return stock != nil && 2*len(stock.Records) > len(l.Records)
}

// isRunIn reports whether a list's records are mere words on one line.
func (a *array) isRunIn(l *records.List) bool {
	return len(l.Records) > 1 && l.Records[1].Box().From < a.LineEnd(l.Records[0].Box().From)
}

// isRecognised reports whether the records need no name: they are questions, a command's options, calls or signed posts.
func (a *array) isRecognised(m *mapping) bool {
	has := func(kinds ...vocab.Kind) bool {
		return m.count(func(c choice) bool { return slices.Contains(kinds, m.wants[c.want].kind) }) > 0
	}
	opens := func(test func(string) bool) bool { return m.choices[0] != nil && m.choices[0][0].mostly(test) }
	switch key := a.term.Key; {
	case a.term.Concept.ID == "questions":
		return opens(func(text string) bool { return strings.HasSuffix(text, "?") })
	case vocab.Words("heads-options").In(key):
		return opens(func(text string) bool { return strings.HasPrefix(strings.TrimLeft(text, "‘'`["), "-") })
	case vocab.Words("callable").In(key) && !a.isUnderOther(m.list):
		return m.count(func(c choice) bool { return c.cut == callee || c.Role == records.Term && c.mostly(isCall) }) > 0
	}
	return a.term.Concept.ID == "comments" && has(vocab.Person) && has(vocab.Body, vocab.Prose)
}
