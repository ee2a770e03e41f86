package kept

import "strings"

// A record is found by its keys. A page's are its URL and, if it moved, a form of its final URL. An aside has its own,
// so that an example stays as it was when it was given, whatever the same page becomes. The prefixes are stored.
const (
	finalPrefix = "final "
	asidePrefix = "aside "
)

// Aside is what to give Find for the aside of that URL. The segments that hold any also have the key Aside("").
func Aside(url string) string { return asidePrefix + url }

// Keys are all those that Find may need for a URL, or for its aside.
func Keys(url string) []string { return []string{url, finalPrefix + url, Aside(url)} }

func (r *Record) keys() []string {
	switch {
	case r.Aside:
		return []string{Aside(r.URL), Aside("")}
	case r.FinalURL != r.URL:
		return []string{r.URL, finalPrefix + r.FinalURL}
	}
	return []string{r.URL}
}

// hasKey allocates nothing, since a whole segment is searched for each page.
func (r *Record) hasKey(key string) bool {
	if url, aside := strings.CutPrefix(key, asidePrefix); aside || r.Aside {
		return aside && r.Aside && url == r.URL
	}
	url, final := strings.CutPrefix(key, finalPrefix)
	return final && url == r.FinalURL || key == r.URL
}
