package robots

import (
	"regexp"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/scope"
)

type rule struct {
	parts    []string // the pattern's literal pieces, between its wildcards
	spelling spelling
	anchored bool
	length   int
	allow    bool
}

// spelling is the form to which a pattern and a path are both brought before they are compared.
type spelling int

const (
	// asPath makes a character and its escape equal (RFC 9309, 2.2.2), unless the character separates parts of a URL.
	asPath spelling = iota
	// asQuery is for a pattern with a query, where "/" and "?" separate nothing.
	asQuery
	// asWritten is for an Allow rule that escapes a letter or digit. Google does not match that to the plain
	// character, so a site cannot have relied on it to open a page.
	asWritten
	spellings
)

var (
	escapedAlphanumeric = regexp.MustCompile(`(?i)%(3[0-9]|[46][1-9a-f]|[57][0-9a])`)
	// A pattern matches * and $ literally as %2A and %24.
	wildcards    = strings.NewReplacer("*", "%2A", "$", "%24")
	punctuation  = strings.NewReplacer("%3A", ":", "%40", "@", "%21", "!", "%28", "(", "%29", ")", "%2C", ",")
	withinAQuery = strings.NewReplacer("%2F", "/", "%3F", "?")
)

func (s spelling) of(text string) string {
	if s == asWritten {
		return text
	}
	text = punctuation.Replace(scope.NormalizeEscapes(text))
	if path, query, found := strings.Cut(text, "?"); found && s == asQuery {
		text = path + "?" + withinAQuery.Replace(query)
	}
	return text
}

func newRule(pattern string, allow bool) rule {
	r := rule{allow: allow, spelling: asPath}
	switch {
	case allow && escapedAlphanumeric.MatchString(pattern):
		r.spelling = asWritten
	case strings.Contains(pattern, "?"):
		r.spelling = asQuery
	}
	pattern = r.spelling.of(pattern)
	r.length = len(pattern)
	pattern, r.anchored = strings.CutSuffix(pattern, "$")
	for part := range strings.SplitSeq(pattern, "*") {
		r.parts = append(r.parts, wildcards.Replace(part))
	}
	return r
}

// matches takes each piece at its first occurrence, so it never backtracks.
func (r rule) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.parts[0])
	if !ok || len(r.parts) == 1 {
		return ok && (!r.anchored || rest == "")
	}
	last := len(r.parts) - 1
	for _, part := range r.parts[1:last] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	if r.anchored {
		return strings.HasSuffix(rest, r.parts[last])
	}
	return strings.Contains(rest, r.parts[last])
}
