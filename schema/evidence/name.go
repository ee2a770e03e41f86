package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// wants reports whether the schema asks for any of the concepts.
func (p *Page) wants(concepts ...string) bool {
	return slices.ContainsFunc(p.wanted, func(f *shape.Field) bool { return slices.Contains(concepts, f.PageTerm.Concept.ID) })
}

var (
	filmYear      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` ?\((?:19|20)\d\d\)$`) })
	issueNumber   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#(\d+):? | \(?#(\d+)\)?$`) })
	sectionNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\d{1,2}(?:\.\d{1,3})+\.?|(?:Chapter|Section|Appendix) \w{1,3}[.:]) `)
	})
	partNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:Chapter |Section )?((?:[A-Z]\.)?\d{1,3}(?:\.\d{1,3})*)[.:]? `)
	})
	shirtNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#\d{1,2} | #\d{1,2}$| \| .*`) })
)

// nameIn returns the subject's name in a title or a headline. An article is called all that its
// headline says, but a film or a place is not called "… Review".
func (s *search) nameIn(text string, c candidate) string {
	if c.kind != "heading" && strings.ContainsAny(text, "|-–—:·•»") {
		text = s.withoutSiteName(text)
	}
	if (c.kind == "heading" || c.kind == "title") && !vocab.Words("whole-title").In(s.term.Key) && !s.wants("price", "body") {
		text = sectionNumber().ReplaceAllString(text, "")
	}
	if m := issueNumber().FindStringSubmatchIndex(text); m != nil && c.kind == "heading" && slices.ContainsFunc(s.wanted, asksForNumber) {
		text = text[:m[0]] + text[m[1]:]
	}
	if c.kind != "heading" && c.kind != "title" && c.kind != "meta" || s.wants("body") {
		return text
	}
	if s.wants("engine", "fuel-economy", "director", "cast", "content-rating", "cuisine", "phone", "team") && !s.wants("sku", "department") {
		text = withoutPageType(text)
	}
	switch {
	case s.wants("director", "content-rating"):
		text = filmYear().ReplaceAllString(text, "")
	case s.wants("team") && s.wants("height", "weight"):
		text = shirtNumber().ReplaceAllString(text, "")
	case s.wants("isbn") && c.kind == "heading":
		text = s.beforeByline(text)
	}
	return text
}

// withoutPageType drops the last words of "Luigi: Reviews and Photos".
func withoutPageType(text string) string {
	words := strings.Fields(text)
	for n := min(len(words)-1, maxNameWords); n > 0; n-- {
		name, tail := strings.Join(words[:len(words)-n], " "), vocab.Key(strings.Join(words[len(words)-n:], " "))
		if vocab.Words("page-type").Covers(tail) && vocab.Words("page-type-noun").In(tail) && vocab.Key(name) != "" {
			return strings.TrimRight(name, " :-–—|,")
		}
	}
	return text
}

// beforeByline cuts a headline where an element of its own begins with "by". "Stand by Me" has none.
func (s *search) beforeByline(text string) string {
	o, h := s.Outline(), s.headline().box
	for i := h.From + 1; i < h.To; i++ {
		if _, ok := afterBy(o.Runs[i].Text); ok && vocab.Words("byline")[vocab.Key(strings.Fields(o.Runs[i].Text)[0])] {
			return o.Text(h.From, i)
		}
	}
	return text
}

func asksForNumber(f *shape.Field) bool {
	key := f.PageTerm.Key
	return f.IsScalar() && (f.PageTerm.Concept.ID == "id" || f.PageTerm.Concept.ID == "" && (strings.HasSuffix(key, " number") || strings.HasSuffix(key, " id")))
}

// fromHeadlineNumber offers the number of "#41: The gate sticks" or "4.1 Gates" for the first field that asks for one.
func fromHeadlineNumber(s *search) {
	if first := slices.IndexFunc(s.wanted, asksForNumber); first < 0 || s.wanted[first] != s.field {
		return
	}
	pattern := issueNumber()
	if hasAnyPrefix(s.term.Key, "chapter", "section") {
		pattern = partNumber()
	}
	if m := pattern.FindStringSubmatch(s.headline().text); m != nil {
		s.offer(candidate{texts: []string{strings.Join(m[1:], "")}, features: weigh.Of("source.headline"), kind: "heading", node: s.headline().box.Node})
	}
}
