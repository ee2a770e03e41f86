package evidence

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Bounds on a byline or dateline: its length, and its distance from the headline in runs.
const maxBylineBytes, maxBylineDistance = 140, 30

// fromByline offers "By Ann Lee" and links to an author's page.
func fromByline(s *search) {
	if s.term.Concept.ID != "author" {
		return
	}
	o := s.Outline()
	for i, r := range o.Runs {
		if len(r.Text) > maxBylineBytes {
			continue
		}
		near := s.isByHeadline(i)
		if link := r.Box.Within(2, atom.A); link != nil && link.From == i && isProfileLink(link.Attr("href")) && !vocab.Words("profile")[vocab.Key(r.Text)] {
			s.offerAt(i, "link", weigh.Of("source.profile-link").If(near, "byline.near"), o.Text(i, s.namesEnd(i)))
		}
		rest, ok := afterBy(r.Text)
		if !ok || r.Text[0] == '(' && !strings.Contains(r.Text[:len(r.Text)-len(rest)], ")") || o.Size(o.LineStart(i), o.LineEnd(i)) > 2*maxBylineBytes || s.isDefinedTerm(i) {
			continue
		}
		features := weigh.Of("source.byline").If(near, "byline.near")
		if rest == "" && i+1 < len(o.Runs) {
			s.offerAt(i+1, "byline", features, o.Text(i+1, s.namesEnd(i+1)))
		} else if rest == "" || unicode.IsLower([]rune(rest)[0]) && strings.Contains(rest, " ") {
			continue
		} else if near || len(r.Text)-len(rest) > len("von ") || hasAnyPrefix(r.Text, "By", "Von") {
			s.offerAt(i, "byline", features, rest)
		}
	}
}

// isByHeadline reports whether a run stands where bylines and datelines do.
func (p *Page) isByHeadline(i int) bool {
	distance := i - p.headline().at
	return distance > -maxBylineDistance/3 && distance < maxBylineDistance
}

// namesEnd returns the end of the linked names "A, B and C" that begin at a run.
func (s *search) namesEnd(i int) int {
	o := s.Outline()
	end := i + 1
	for end+1 < o.LineEnd(i) && isConjunction(o.Runs[end].Text) && o.Runs[end+1].Box.Tag() == o.Runs[i].Box.Tag() {
		end += 2
	}
	return end
}

func isConjunction(word string) bool {
	switch word {
	case ",", "&", "and", ", and", "und", "et", "y", "e":
		return true
	}
	return false
}

func isProfileLink(href string) bool {
	for segment := range strings.SplitSeq(strings.ToLower(href), "/") {
		if name, query, _ := strings.Cut(segment, "?"); len(name) < 16 && vocab.Words("profile")[strings.TrimSuffix(strings.TrimSuffix(name, ".php"), "s")] && (query != "" || !strings.HasSuffix(strings.TrimSuffix(href, "/"), name)) {
			return true
		}
	}
	return false
}

// afterBy returns what follows "by" in a byline, which may begin with a date.
func afterBy(text string) (string, bool) {
	words := strings.Fields(text)
	for start := range words {
		if start > 0 && !value.HasDigit(words[start-1]) && !strings.ContainsAny(words[start-1], "|·•–-") && words[start-1] != "Uhr" {
			continue
		}
		for end := min(len(words), start+3); end > start; end-- {
			if vocab.Words("byline")[vocab.Key(strings.Join(words[start:end], " "))] && vocab.Key(words[end-1]) != "" {
				return strings.Join(words[end:], " "), true
			}
		}
	}
	return "", false
}

var afterName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s[|·•–—/-]\s|\s?[|·•»(@<]|\s(?i:on|am|le|vom|at|in|for|für|updated|published|posted)(?:\s|:|$)|[\s,]+\d`)
})

// maxNameWords bounds one person's or desk's name.
const maxNameWords = 5

// personName trims a byline to its names. Text that is not names gives "".
func personName(text string, machine bool) string {
	if rest, ok := afterBy(text); ok && rest != "" {
		text = rest
	}
	if deed, name, ok := strings.Cut(text, " by "); ok && strings.Count(deed, " ") < 3 && (!strings.Contains(deed, " ") || deed[1:] == strings.ToLower(deed[1:])) && !machine {
		text = name // "Program by Ann Lee"
	}
	if strings.Contains(text, "://") || strings.HasPrefix(text, "/") || len(text) > maxBylineBytes {
		return ""
	}
	if machine {
		return text
	}
	text = roleBetweenNames().ReplaceAllString(text, "$1")
	if d, ok := value.FindDate(text, value.Locale{}); ok {
		text = text[:d.Start]
	}
	if at := afterName().FindStringIndex(text); at != nil && at[0] > 0 {
		text = text[:at[0]]
	}
	text = strings.Trim(text, " ,:;|–-")
	if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
		text = text[1 : len(text)-1]
	}
	if name, ok := strings.CutSuffix(text, "."); ok && len(name)-strings.LastIndexAny(name, " .") > len(" Jr") && !strings.HasSuffix(name, "Inc") {
		text = name // the end of a sentence
	}
	text = withoutRole(text)
	words, lower := 0, 0
	for word := range strings.FieldsSeq(text) {
		if words++; isConjunction(word) || strings.HasSuffix(word, ",") {
			words = 0
		} else if unicode.IsLower([]rune(word)[0]) {
			lower++
		}
		if words > maxNameWords || lower > 2 {
			return ""
		}
	}
	key := vocab.Key(text)
	if len(text) < 2 || !strings.ContainsFunc(text, unicode.IsLetter) || value.HasDigit(text[:1]) && words > 1 || vocab.Words("byline")[key] || vocab.Words("not-name").In(key) {
		return ""
	}
	return text
}

// withoutRole cuts "Ann Lee, head of sales" after the last part that is a name.
func withoutRole(text string) string {
	parts := strings.Split(text, ", ")
	for i := 1; i < len(parts) && strings.Contains(parts[0], " "); i++ {
		if !strings.Contains(parts[i], " ") || unicode.IsLower([]rune(parts[i])[0]) && !strings.HasPrefix(parts[i], "and ") || vocab.Words("role").In(vocab.Key(parts[i])) {
			return strings.Join(parts[:i], ", ")
		}
	}
	return text
}

// roleBetweenNames matches the remark in "Ann Lee (text), Bo Dahl".
var roleBetweenNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \([^()]*\)((?:,| and| &) \p{Lu})`) })
