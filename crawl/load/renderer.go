package load

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Renderer loads a page in a browser. It is called from many goroutines. An
// error is that page's failure, unless it is ErrBrowserLost or ErrTabCrashed.
type Renderer interface {
	Render(ctx context.Context, request RenderRequest) (Rendered, error)
}

// RenderRequest is one page to load.
type RenderRequest struct {
	URL     string
	Actions []Action
	// Expand scrolls through the page after the actions, and presses whatever loads more of it.
	Expand     bool
	Screenshot bool
	// ReadsFiles is as in Options.
	ReadsFiles bool
	// Timeout starts once a tab is free.
	Timeout time.Duration
	// MaxBytes bounds the document as sent, after decompression, and after its scripts have run.
	MaxBytes int64
	// Cookies are the job's cookies for URL.
	Cookies []identity.Cookie
	// Forbids, if set, names the documents that an identity with a login must not request, by a redirect, a script or a frame.
	Forbids func(url string, topFrame bool) bool
}

// Action is a step that the browser takes before a page is read. Type is wait (MS, or until Selector shows), click
// (Selector), type (Text, in Selector or else at the focus), press (Key) or scroll (To: top, bottom, up or down).
// An Optional one is passed over if its element is missing or cannot be used.
type Action struct {
	Type     string `json:"type"`
	MS       int    `json:"ms,omitempty"`
	Selector string `json:"selector,omitempty"`
	Text     string `json:"text,omitempty"`
	Key      string `json:"key,omitempty"`
	To       string `json:"to,omitempty"`
	Optional bool   `json:"optional,omitempty"`
}

// Rendered is a page as the browser holds it once it has settled.
type Rendered struct {
	FinalURL    string
	Status      int
	Header      http.Header
	ContentType string
	HTML        string
	Screenshot  []byte
	// Cookies are the browser's cookies for FinalURL.
	Cookies []identity.Cookie
	// Acted says that the request's steps were taken, which they are not on anything but HTML.
	Acted bool
	// These are as in Page.
	DataFailed, Truncated, Unsettled bool
}

// RenderedTooLarge is the failure of a page that passes maxBytes in the browser.
func RenderedTooLarge(maxBytes int64) error {
	return errcode.Errorf(errcode.TooLarge, "the rendered page is larger than %d MiB; the owner can raise max_body_mib", maxBytes>>20)
}

var (
	// ErrNoBrowser means that Chromium is not installed.
	ErrNoBrowser = errcode.New(errcode.NotConfigured, "this page needs a browser and Chromium is not installed; `swarmtab doctor` says how to install it, or pass render: never")
	// ErrDownload means that the address itself is a file to download.
	ErrDownload = errcode.New(errcode.Network, "the browser was sent a download, not a page; try render: never")
	// ErrBrowserLost means that the whole browser died, through no known fault of the page.
	ErrBrowserLost = errors.New("the browser stopped while the page was loading")
	// ErrTabCrashed may be caused by the page, or by a system that is short of memory.
	ErrTabCrashed = errcode.New(errcode.Network, "the page crashed its browser tab; try render: never")
)
