package records

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// linkOf returns the address that n leads to or plays, as written, or "".
func linkOf(n *html.Node) string {
	var ref string
	switch n.DataAtom {
	case atom.A:
		ref = dom.Attr(n, "href")
	case atom.Audio, atom.Video, atom.Source, atom.Embed:
		ref = dom.Attr(n, "src")
	}
	if ref = strings.TrimSpace(ref); ref == "" || ref[0] == '#' || !dom.IsAddress(ref) {
		return scriptedLink(n)
	}
	return ref
}

// scriptedLink returns the address that a click on n would have a script open, or "".
func scriptedLink(n *html.Node) string {
	for _, a := range n.Attr {
		switch {
		case a.Key == "data-href", n.DataAtom == atom.A && strings.HasPrefix(a.Key, "data-") && strings.Contains(a.Key, "download") && strings.Contains(a.Val, "/"):
			return strings.TrimSpace(a.Val)
		case a.Key == "onclick" || a.Key == "href" && strings.HasPrefix(a.Val, "javascript:"):
			if m := scriptedAddress().FindStringSubmatch(a.Val); m != nil && (m[1] != "" || n.DataAtom == atom.A && a.Key == "href" && IsFile(m[2])) {
				return m[2]
			}
		}
	}
	return ""
}

var scriptedAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:javascript:)?\s*(?:(window\.open\(|(?:\w+\.)?location(?:\.href)?\s*=)|\w+\()\s*["']([^"'\\]*[./][^"'\\]*)["']\s*(?:[,);]|$)`)
})

// IsFile reports whether an address names a document, an archive or a recording.
func IsFile(ref string) bool {
	ref, _, _ = strings.Cut(ref, "#")
	ref, query, _ := strings.Cut(strings.ToLower(ref), "?")
	return slices.ContainsFunc([]string{path.Ext(ref), path.Ext(query)}, func(extension string) bool {
		return vocab.Words("file-extension")[vocab.Key(extension)]
	})
}

// patternOf returns a key that is equal for similar addresses: all files, the pages of one folder, or one script with
// the same first parameter.
func patternOf(ref string) string {
	if IsFile(ref) {
		return "file"
	}
	if _, rest, absolute := strings.Cut(ref, "://"); absolute {
		ref = strings.TrimPrefix(rest, "www.")
	}
	ref, query, _ := strings.Cut(ref, "?")
	if name, _, ok := strings.Cut(query, "="); ok && path.Ext(ref) != "" {
		return ref + "?" + name
	}
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, path.Dir(strings.TrimSuffix(ref, "/")))
}
