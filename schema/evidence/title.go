package evidence

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

func titleSeparators() []string {
	return []string{" | ", " – ", " — ", " - ", " :: ", " · ", " • ", " » ", " « ", " › ", " > ", " / ", " // ", " : ", "｜"}
}

func titleParts(title string) []string {
	for _, separator := range titleSeparators() {
		title = strings.ReplaceAll(title, separator, "\n")
	}
	return strings.Split(title, "\n")
}

// withoutSiteName trims the site's name from either end of a title.
func (p *Page) withoutSiteName(title string) string {
	for _, separator := range append(titleSeparators(), ": ") {
		if i := strings.LastIndex(title, separator); i > 0 && p.isSiteName(title[i+len(separator):]) {
			title = title[:i]
		}
		if first, rest, ok := strings.Cut(title, separator); ok && p.isSiteName(first) {
			title = rest
		}
	}
	return title
}

// isSiteName reports whether text is the name that the site gives itself, or spells its domain.
func (p *Page) isSiteName(text string) bool {
	if len(text) > maxClassBytes {
		return false
	}
	name := squash(text)
	if name == "" {
		return false
	}
	if name == squash(p.firstMeta("og:site_name")) {
		return true
	}
	u, err := url.Parse(p.doc.URL)
	if err != nil {
		return false
	}
	host := strings.TrimPrefix(u.Hostname(), "www.")
	labels := strings.Split(host, ".")
	return name == squash(host) || len(labels) > 1 && (name == squash(labels[0]) || name == squash(labels[len(labels)-2]))
}

// squash keeps only the letters and digits of text, in lower case.
func squash(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (r < 'a' || r > 'z') && (r < '0' || r > '9') {
			return -1
		}
		return r
	}, strings.ToLower(text))
}

// fromHeadline offers the headline, and the title element, as the subject's name.
func fromHeadline(s *search) {
	if s.field.Type == shape.Array {
		return
	}
	if h := s.headline(); h.box != nil && s.term.Concept.ID == "version" && (s.term.Key == "release" || strings.HasSuffix(s.term.Key, "version")) {
		s.offer(candidate{texts: []string{h.text}, features: weigh.Of("source.headline"), kind: "heading", node: h.box.Node})
	}
	if s.isSortOfSubject() {
		s.offer(candidate{texts: []string{cmp.Or(s.purpose().name, sectionNumber().ReplaceAllString(s.headline().text, ""))}, features: weigh.Of("source.headline-of-sort"), kind: "heading", node: s.headline().box.Node})
	}
	if s.offerHeadlineRest(); s.term.Kind != vocab.Title {
		return
	}
	if h := s.headline(); h.box != nil {
		const sure = 200
		features := weigh.Of("source.headline").By("source.sure-headline", min(int(h.score), sure), sure)
		s.offer(candidate{texts: []string{h.text}, features: features, kind: "heading", node: h.box.Node})
	}
	title := s.withoutSiteName(s.doc.Title())
	if first, _, ok := strings.Cut(title, " | "); ok {
		title = first
	}
	s.offer(candidate{texts: []string{title}, features: weigh.Of("source.title"), kind: "title", at: "title"})
}

// offerHeadlineRest reads a headline such as "Package java.util" or "Widget Class Reference" as a label and its value.
func (s *search) offerHeadlineRest() {
	h := s.headline()
	words := strings.Fields(h.text)
	if s.term.Concept.ID != "" && s.term.Concept.ID != "type" && s.term.Kind != vocab.Title || len(words) < 2 || len(words) > maxNameWords {
		return
	}
	var sorts, names []string
	isOwn := false
	for i, word := range words {
		key := vocab.Key(word)
		if len(names) == 1 && len(sorts) > 0 && (word == "from" || word == "in") {
			break
		}
		fits := s.term.Kind == vocab.Text && s.term.Concept.ID == "" && s.term.Is(key) >= vocab.Synonym
		switch {
		case fits && i == len(words)-2:
			names, isOwn = nil, true
		case fits || vocab.Words("sort-of-entry")[key]:
			sorts, isOwn = append(sorts, word), isOwn || fits
		case !vocab.Words("manual")[key] && (i > 0 || word[0] != '['):
			names = append(names, word)
		}
	}
	c := candidate{texts: names, features: weigh.Of("source.headline-rest"), kind: "heading", node: h.box.Node}
	switch {
	case len(names) != 1:
	case s.term.Concept.ID == "type" && len(sorts) > 0:
		c.texts, c.features = []string{strings.Join(sorts, " ")}, weigh.Of("source.headline-sort")
		s.offer(c)
	case isOwn || s.term.Kind == vocab.Title && len(sorts) > 0 && !vocab.Words("whole-title").In(s.term.Key) && !s.wants("price", "body"):
		s.offer(c)
	}
}

// isSortOfSubject reports whether the schema's first field is named after what the page is about, as "policy" or "species"
// may be. The page bears that out by its address, or by words such as "this policy".
func (s *search) isSortOfSubject() bool {
	h, key := s.headline(), s.term.Key
	if h.box == nil || len(s.wanted) == 0 || s.wanted[0] != s.field || !s.takesAnyText() || s.wants("title") || strings.Contains(key, " ") {
		return false
	}
	if vocab.Words("sort-of-entry")[key] || vocab.Words("sort-of-subject")[key] || (vocab.Set{key: true}).In(vocab.Key(s.doc.URL)) {
		return true
	}
	return slices.ContainsFunc(s.Outline().Runs[h.box.To:], func(r outline.Run) bool {
		return strings.Contains(r.Text, "his "+key) || strings.Contains(r.Text, h.text+" "+key) && headingLevelAt(r.Box) == 0
	})
}
