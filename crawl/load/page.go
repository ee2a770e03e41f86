package load

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// maxTitleChars keeps an unclosed title element from filling the row.
const maxTitleChars = 500

// Page is what loading a URL gave. It is plain data that refers to no loader,
// so it can be stored, and read again with Loader.Reopen.
type Page struct {
	// URL is where redirects ended. After a failure it says where that happened.
	URL scope.URL
	// Response is the last reply. For a rendered page, its body is the browser's document.
	fetch.Response
	Rendered   bool
	Screenshot []byte
	// DataFailed says that a rendered page asked its site for data and got no answer, a 429 or a 5xx.
	DataFailed bool
	// Truncated says that there is more of the page than was read, and Unsettled that it was still changing.
	Truncated, Unsettled bool
	// forwarded says that the reply came in plain http from the space's proxy, which may have written it.
	forwarded bool
}

// Content is a Page with its body decoded. It takes up memory that all jobs
// share, so the caller must Release it.
type Content struct {
	Page
	// Cached says that the page came from those kept, because of MaxAge.
	Cached bool
	Title  string
	// Doc is an HTML page's tree, until Release.
	Doc *dom.Document
	// Text is the content of a page that IsText, or that came as text.
	Text string

	// converted is the tree of a PDF, an office document or CSV, until Release.
	converted  *dom.Document
	hold       fetch.Hold
	freeParser func()
	// spent is the time that the page has had for downloading and for waiting to be decoded.
	spent time.Duration
	// acted says that the browser took the steps of Options on the page.
	acted bool
	// spared says that the page needs scripts, and that Request.Suffices took it without them.
	spared bool
	// forwardsTo holds the result of forward, once there is one.
	forwardsTo *string
	// unreadable is the error that decoding gave.
	unreadable error
}

// contentOf lets fill make a page's content. If fill panics, no caller gets the
// content, so it is released here.
func contentOf(page Page, fill func(*Content) error) (filled *Content, err error) {
	c := &Content{Page: page}
	defer func() {
		if filled == nil {
			c.Release()
		}
	}()
	return c, fill(c)
}

// Release frees the parser slot and any places in the Bulk. It is safe to call more than once.
func (c *Content) Release() {
	c.ReleaseTree()
	c.hold.Release()
}

// ReleaseTree frees the parser slot alone, for a caller that still needs the body.
func (c *Content) ReleaseTree() {
	if c.freeParser != nil {
		c.freeParser()
	}
	c.Doc, c.converted = nil, nil
}

// address is empty for a saved file, which has no URL.
func (c *Content) address() string {
	if c.URL.Host == "" {
		return ""
	}
	return c.URL.String()
}

// IsText reports whether the page is plain text, which is given as it is.
func (c *Content) IsText() bool { return c.Doc == nil && c.converted == nil }

// AsWritten returns the page as it is without Options.Extracts, when CSV is text and not a table. It is released with c.
func (c *Content) AsWritten() *Content {
	if c.Kind != fetch.Text || c.IsText() {
		return c
	}
	return &Content{Page: c.Page, Text: c.Text}
}

// Document gives the page as a tree. That of a text has a paragraph for each line.
func (c *Content) Document() (*dom.Document, error) {
	if !c.IsText() {
		return cmp.Or(c.Doc, c.converted), nil
	}
	return c.treeOf("<p>" + strings.ReplaceAll(html.EscapeString(c.Text), "\n", "<p>"))
}

// setTitle makes a copy, since the title may be a slice of the whole page.
func (c *Content) setTitle(title string) { c.Title = fmt.Sprintf("%.*s", maxTitleChars, title) }
