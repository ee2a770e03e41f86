package render

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/login"
)

const (
	// maxHTMLChars matches the default bound on a fetched body.
	maxHTMLChars = 32 << 20
	// screenshotQuality is JPEG's, at which small text is still sharp.
	screenshotQuality = 80
)

//go:embed serialize.js
var serializeScript string

// HTML returns the page's present DOM, with open shadow roots in place.
func (t *Tab) HTML(ctx context.Context) (string, error) {
	html, err := chrome.EvalIsolated[*string](ctx, t.Session, serializeScript, maxHTMLChars)
	if err != nil {
		return "", err
	}
	if html == nil {
		return "", &crawl.RowError{Code: "too_large", Message: fmt.Sprintf("the page's scripts built more than %d MiB of HTML", maxHTMLChars>>20)}
	}
	return *html, nil
}

// capture reads a settled page. If the page moves on meanwhile, it reads the next one.
func capture(ctx context.Context, tab *Tab, screenshot bool) (crawl.Rendered, error) {
	for {
		mark, loader := tab.Mark(), tab.Document().LoaderID
		rendered, err := captureOnce(ctx, tab, screenshot)
		if tab.Document().LoaderID == loader {
			return rendered, err
		}
		if err := tab.Settle(ctx, mark); err != nil {
			return crawl.Rendered{}, err
		}
	}
}

func captureOnce(ctx context.Context, tab *Tab, screenshot bool) (rendered crawl.Rendered, err error) {
	if err := tab.LoadError(); err != nil {
		return rendered, err
	}
	document := tab.Document()
	rendered = crawl.Rendered{FinalURL: document.URL, Status: document.Status, Header: document.Header, ContentType: document.ContentType}
	// An error status with no body shows a page of Chromium's, not the site's.
	if document.Failure == "" {
		if rendered.HTML, err = tab.HTML(ctx); err != nil {
			return rendered, err
		}
	}
	if screenshot {
		image, err := cdp.Call(ctx, tab, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(screenshotQuality))})
		if err != nil {
			return rendered, err
		}
		rendered.Screenshot = image.Data
	}
	rendered.Cookies, err = login.CookiesFor(ctx, tab, document.URL)
	return rendered, err
}
