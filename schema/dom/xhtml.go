package dom

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/charset"
)

var (
	xmlDeclaration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)`)
	})
	// HTML reads these self-closing tags as start tags, and all that follows as their text.
	emptyTextElement = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<(title|script|style|textarea|iframe|noscript)((?:\s[^<>]*?)?)/>`)
	})
)

// isXHTML reports whether a browser would read the body as XML. A saved file has no content type, so
// its XML declaration decides.
func isXHTML(body []byte, contentType string) bool {
	return strings.Contains(strings.ToLower(contentType), "xhtml+xml") ||
		contentType == "" && bytes.HasPrefix(bytes.TrimPrefix(body, []byte("\ufeff")), []byte("<?xml"))
}

// xmlEncoding returns the name of the encoding in an XML declaration, or "".
func xmlEncoding(body []byte) string {
	const declarationBytes = 200
	if !bytes.HasPrefix(body, []byte("<?xml")) {
		return ""
	}
	m := xmlDeclaration().FindSubmatch(body[:min(len(body), declarationBytes)])
	if m == nil {
		return ""
	}
	_, name := charset.Lookup(string(m[1]))
	if strings.HasPrefix(name, "utf-") { // it was readable as ASCII, so it cannot be UTF-16
		return ""
	}
	return name
}

// withEndTags spells out XML's empty elements where HTML would misread them.
func withEndTags(source string) string {
	return emptyTextElement().ReplaceAllString(source, "<$1$2></$1>")
}
