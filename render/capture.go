package render

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/login"
)

// screenshotQuality is a JPEG quality at which small text is still sharp.
const screenshotQuality = 80

// capture reads a settled page. If the tab navigates meanwhile, it reads the new page.
func capture(ctx context.Context, tab *Tab, controls *control.Controller, request load.RenderRequest) (load.Rendered, error) {
	for {
		mark, loader := tab.Mark(), tab.Document().LoaderID
		rendered, err := captureOnce(ctx, tab, controls, request)
		if tab.Document().LoaderID == loader {
			return rendered, err
		}
		if err := tab.Settle(ctx, mark); err != nil {
			return load.Rendered{}, err
		}
	}
}

func captureOnce(ctx context.Context, tab *Tab, controls *control.Controller, request load.RenderRequest) (rendered load.Rendered, err error) {
	if err := tab.LoadError(); err != nil {
		return rendered, err
	}
	document := tab.Document()
	rendered = load.Rendered{FinalURL: document.URL, Status: document.Status, Header: document.Header, ContentType: document.ContentType}
	// For an error status with no body, Chromium shows its own error page, which is not read.
	if document.Failure == "" {
		rendered.Unsettled = tab.Unsettled()
		if rendered.HTML, err = controls.Source(ctx, request.MaxBytes); errors.Is(err, control.ErrTooLong) {
			return rendered, load.RenderedTooLarge(request.MaxBytes)
		} else if err != nil {
			return rendered, err
		}
	}
	if request.Screenshot {
		image, err := cdp.Call(ctx, tab, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(screenshotQuality))})
		if err != nil {
			return rendered, err
		}
		rendered.Screenshot = image.Data
	}
	rendered.Cookies, err = login.CookiesFor(ctx, tab, document.URL)
	return rendered, err
}
