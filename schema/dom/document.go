// Package dom decodes and parses a page once, as a browser would, and reads the resulting tree.
// Nothing here changes the tree, and neither may any caller.
package dom

import (
	"fmt"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom/regular"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// MaxBytes bounds a page's source. It is far above any body limit that an owner would set.
	MaxBytes = 256 << 20
	// MaxTags bounds the tree's memory: a tag and its text cost about 300 bytes. It is what
	// 32 MiB of dense markup holds.
	MaxTags = 2_000_000
	// MaxDepth is the nesting, in elements, that the HTML parser accepts. Browsers stop there too.
	MaxDepth = 512
)

// TooLargeError reports a page that is beyond one of the parser's limits.
type TooLargeError struct {
	Problem string // completes "the page ..."
}

func (e *TooLargeError) Error() string {
	return "the page " + e.Problem + ", so it cannot be read; use a smaller or simpler page"
}

// ErrorCode implements errcode.Coded.
func (*TooLargeError) ErrorCode() errcode.Code { return errcode.TooLarge }

var errTooManyTags = &TooLargeError{fmt.Sprintf("has more than %d tags", MaxTags)}

// Document is a parsed page. Its tree is read-only, and its methods serve one goroutine at a time.
type Document struct {
	Root *html.Node
	URL  string // where the page was found, after redirects; may be empty
	// AllContent says that the page has no menus or other clutter, as one that was made from a PDF.
	AllContent bool
	// Partial says that there is more of the page than its tree holds.
	Partial bool
	// HasFrames says that the tree may hold the content of frames.
	HasFrames bool

	base *base // set on first use
	// linkEncoding is nil for a page that came as text. It is a function because few links need it.
	linkEncoding func() string
}

// Parse decodes and parses an HTML body. contentType is the Content-Type header, or empty.
func Parse(body []byte, contentType, pageURL string) (*Document, error) {
	source, err := DecodeHTML(body, contentType)
	if err != nil {
		return nil, err
	}
	if isXHTML(body, contentType) {
		source = withEndTags(source)
	}
	doc, err := ParseString(source, pageURL)
	if err == nil {
		doc.linkEncoding = sync.OnceValue(func() string { return linkEncoding(body, contentType) })
	}
	return doc, err
}

// ParseString parses HTML that is already text, such as a rendered DOM.
func ParseString(source, pageURL string) (*Document, error) {
	if len(source) > MaxBytes {
		return nil, &TooLargeError{fmt.Sprintf("is larger than %d MiB", MaxBytes>>20)}
	}
	tags := strings.Count(source, "<")
	if tags > MaxTags {
		return nil, errTooManyTags
	}
	root, err := parseTree(source)
	inlineFrames := strings.Contains(source, "srcdoc") || strings.Contains(source, "srcDoc")
	if err == nil && inlineFrames {
		err = placeInlineFrames(root, 0, &tags)
	}
	if err != nil {
		return nil, err
	}
	if strings.Contains(source, `<div hidden id="S:`) {
		placeStreamed(root)
	}
	return &Document{Root: root, URL: pageURL, HasFrames: inlineFrames || strings.Contains(source, FrameAttr)}, nil
}

func parseTree(source string) (*html.Node, error) {
	if root, ok := regular.Parse(source); ok {
		return root, nil
	}
	return repair(source)
}

// Head returns the head element.
func (d *Document) Head() *html.Node { return Child(Child(d.Root, atom.Html), atom.Head) }

// Body returns the body element, or the html element of a page that has frames instead.
func (d *Document) Body() *html.Node {
	root := Child(d.Root, atom.Html)
	if body := Child(root, atom.Body); body != nil {
		return body
	}
	return root
}

// Title returns the text of the page's title element.
func (d *Document) Title() string {
	if title := Find(d.Root, atom.Title); title != nil {
		return Collapse(RawText(title))
	}
	return ""
}

// Lang returns the language tag that the page declares, such as "de-CH", or "".
func (d *Document) Lang() string {
	root := Child(d.Root, atom.Html)
	for _, name := range []string{"lang", "xml:lang"} {
		if lang := strings.TrimSpace(Attr(root, name)); lang != "" {
			return lang
		}
	}
	for n := range d.Head().ChildNodes() {
		if n.DataAtom == atom.Meta && strings.EqualFold(Attr(n, "http-equiv"), "content-language") {
			first, _, _ := strings.Cut(Attr(n, "content"), ",")
			return strings.TrimSpace(first)
		}
	}
	return ""
}
