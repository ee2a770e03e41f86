package dom

import (
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxBaseBytes bounds a base element's URL, which every link repeats. Servers refuse longer ones.
const maxBaseBytes = 8 << 10

// base is what a page's links are relative to.
type base struct {
	url    *whatwg.Url // nil when the page's address is unknown
	href   string      // the URL without its fragment
	origin string      // up to the path; empty unless the URL is http or https
	dir    string      // up to the path's last slash, inclusive
}

// Base returns the URL that the page's links are relative to: its base element's, or its own.
func (d *Document) Base() string { return d.resolver().href }

// Resolve makes ref absolute as a browser does, whatever its scheme, and keeps its fragment.
// When ref is malformed, or relative in a page of unknown address, it returns ref and false.
func (d *Document) Resolve(ref string) (string, bool) {
	b := d.resolver()
	if abs, ok := b.join(ref); ok {
		return abs, true
	}
	u, err := d.parseRef(b.url, ref)
	if err != nil {
		return strings.TrimSpace(ref), false
	}
	return u.Href(false), true
}

// IsAddress reports whether url refers to a resource, unlike a script or inline data.
func IsAddress(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	switch strings.ToLower(scheme) {
	case "", "javascript", "vbscript", "data", "blob", "about":
		return false
	}
	return true
}

func (d *Document) resolver() *base {
	if d.base != nil {
		return d.base
	}
	u, _ := whatwg.Parse(d.URL) // an unknown address leaves relative links unresolved
	isBase := func(n *html.Node) bool { return n.DataAtom == atom.Base && HasAttr(n, "href") }
	if n := FindFunc(d.Root, isBase); n != nil && len(Attr(n, "href")) <= maxBaseBytes {
		if declared, err := d.parseRef(u, Attr(n, "href")); err == nil && declared.IsSpecialScheme() {
			u = declared
		}
	}
	d.base = newBase(u)
	return d.base
}

func newBase(u *whatwg.Url) *base {
	if u == nil {
		return &base{}
	}
	b := &base{url: u, href: u.Href(true)}
	if u.Scheme() == "http" || u.Scheme() == "https" {
		page, _, _ := strings.Cut(b.href, "?")
		b.origin = strings.TrimSuffix(page, u.Pathname())
		b.dir = page[:strings.LastIndexByte(page, '/')+1]
	}
	return b
}

// parseRef writes the query in the page's encoding, and the rest of the URL in UTF-8, as the URL standard says.
func (d *Document) parseRef(base *whatwg.Url, ref string) (*whatwg.Url, error) {
	u, err := parseUTF8(base, ref)
	if err != nil || d.linkEncoding == nil || isASCII(ref) || !u.IsSpecialScheme() || strings.HasPrefix(u.Scheme(), "ws") {
		return u, err
	}
	return parseUTF8(base, withEncodedQuery(ref, d.linkEncoding()))
}

func parseUTF8(base *whatwg.Url, ref string) (*whatwg.Url, error) {
	if base == nil {
		return whatwg.Parse(ref)
	}
	return base.Parse(ref)
}

// join resolves the ordinary links within a site, which need no escaping or normalising, by
// concatenation. That is some thirty times cheaper than the URL parser, and pages have many links.
func (b *base) join(ref string) (string, bool) {
	if b.origin == "" || ref == "" {
		return "", false
	}
	if path, ok := strings.CutPrefix(ref, b.origin); ok && strings.HasPrefix(path, "/") {
		return ref, isPlain(path)
	}
	prefix := b.dir
	switch ref[0] {
	case '/':
		prefix = b.origin
	case '#':
		prefix = b.href
	case '?':
		return "", false
	}
	for strings.HasPrefix(ref, "../") && len(prefix) > len(b.origin)+1 {
		prefix, ref = prefix[:strings.LastIndexByte(prefix[:len(prefix)-1], '/')+1], ref[len("../"):]
	}
	if !isPlain(ref) {
		return "", false
	}
	return prefix + ref, true
}

// isPlain reports whether the URL parser would copy ref, a path with its query and fragment, as it is.
func isPlain(ref string) bool {
	for i := range len(ref) {
		switch c := ref[i]; c {
		case '.': // may begin a dot segment
			if i == 0 || ref[i-1] == '/' {
				return false
			}
		case '/':
			if i > 0 && ref[i-1] == '/' {
				return false
			}
		case '?', '#':
			if i == len(ref)-1 || ref[i+1] == '#' {
				return false
			}
		case '-', '_', '~', '=', '&', '+', ',', '(', ')':
		default:
			if !isAlphanumeric(c) {
				return false
			}
		}
	}
	return true
}

func isAlphanumeric(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
