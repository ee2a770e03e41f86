package evidence

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// looksOf names what a value's own looks say against it, or returns "".
func (s *search) looksOf(v any) weigh.Feature {
	text, _ := v.(string)
	switch kind, concept := s.term.Kind, s.term.Concept.ID; {
	case concept == "since" && !value.HasDigit(text):
		return "looks.no-version"
	case (kind == vocab.Person || kind == vocab.Organization) && text != "" && !strings.ContainsFunc(text, unicode.IsLetter):
		return "looks.no-name"
	case concept == "website":
		return s.looksOfWebsite(text)
	case kind == vocab.Body && len(text) <= maxHeadlineBytes && s.isHeadline(text):
		return "looks.only-headline"
	case concept == "ingredients":
		return looksOfIngredients(v)
	case concept == "servings" && fmt.Sprint(v) == "1":
		return "looks.one-serving"
	case kind == vocab.Date && (len(text) < len("3 Jan 26") || strings.HasSuffix(text, " ago")):
		return "looks.loose-date"
	case kind == vocab.Code && strings.Count(text, " ") > 1, kind == vocab.Place && strings.Count(text, " ") > 2*maxNameWords:
		return "looks.wordy"
	case kind == vocab.Text && isSentence(text) && (concept != "" && !s.term.Assumed && len(text) > maxBylineBytes || s.field.Fallback != nil && s.field.Fallback.Kind == vocab.Title):
		return "looks.paragraph"
	}
	return ""
}

// looksOfWebsite finds no fault with the front page of a site other than the current page's.
func (s *search) looksOfWebsite(address string) weigh.Feature {
	u, err := url.Parse(address)
	page, pageErr := url.Parse(s.doc.URL)
	switch {
	case err != nil || pageErr != nil:
	case u.Host == page.Host && len(u.Path) > 1:
		return "looks.same-site"
	case len(u.Path) > 1:
		return "looks.inner-page"
	case strings.Count(strings.TrimPrefix(u.Host, "www."), ".") > 1:
		return "looks.subdomain"
	}
	return ""
}
