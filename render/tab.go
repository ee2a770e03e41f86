package render

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/render/activity"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// ErrDownload is Navigate's error for a URL that is a download. The tab keeps its page.
var ErrDownload = errors.New("the address is a download, not a page")

// NetworkError is a page that could not be loaded.
type NetworkError struct {
	URL    string
	Reason string
	// cause is what the context's proxy met, if that is the reason.
	cause error
}

func (e *NetworkError) Unwrap() error { return e.cause }

func (e *NetworkError) Error() string { return fmt.Sprintf("could not load %s: %s", e.URL, e.Reason) }

// ErrorCode implements errcode.Coded.
func (*NetworkError) ErrorCode() errcode.Code { return errcode.Network }

// Tab is one page of a Context, and a cdp.Session. The Page and Network domains
// are enabled in it and in its frames. It ends for good when it closes or crashes.
type Tab struct {
	*chrome.Target
	*activity.Tracker
	// Opener is the tab whose popup this is, or nil.
	Opener *Tab
	// Screen shows the tab to the owner, and takes the owner's input.
	Screen *live.Screen

	context *Context
	opened  activity.Mark
}

// Call runs a command on the target. In an agent's tab it also records the activity, so that jobs use fewer tabs.
func (t *Tab) Call(ctx context.Context, method string, params, result any) error {
	if t.context.use == forAgent {
		t.context.pool.turns.noteAgent()
	}
	return t.Target.Call(ctx, method, params, result)
}

// Opened is the moment before the tab's first page, from which to Settle a popup.
func (t *Tab) Opened() activity.Mark { return t.opened }

// Frames returns the targets of the out-of-process frames, each after its parent.
func (t *Tab) Frames() []*chrome.Target {
	targets := []*chrome.Target{t.Target}
	for i := 0; i < len(targets); i++ {
		for _, child := range targets[i].Children() {
			if child.HasDocument() {
				targets = append(targets, child)
			}
		}
	}
	return targets[1:]
}

// NewController returns a controller of the tab that can enter all of its frames.
func (t *Tab) NewController() *control.Controller {
	return control.New(t, func(id cdp.FrameID) cdp.Session {
		for _, frame := range t.Frames() {
			if cdp.FrameID(frame.Info.TargetID) == id {
				return frame
			}
		}
		return nil
	})
}

// Navigate loads an http or https URL and waits for the page to settle. An HTTP error status is not returned as an
// error: Document has the status and the final URL.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	if err := t.context.opts.Route.Check(ctx, url); err != nil {
		return err
	}
	mark := t.Mark()
	reply, err := cdp.Call(ctx, t, page.Navigate, page.NavigateParams{URL: url})
	switch {
	case err != nil:
		if ctx.Err() != nil {
			chrome.Send(t.Target, page.StopLoading, cdp.Empty{})
		}
		return err
	case reply.IsDownload:
		return ErrDownload
	case reply.ErrorText == "net::ERR_ABORTED":
		return &NetworkError{URL: url, Reason: "it sent no page to show, or the navigation was cancelled"}
	}
	if err := t.Settle(ctx, mark); err != nil {
		return err
	}
	return t.LoadError()
}

// LoadError tells why the tab shows Chromium's error page, and is nil if it does not.
func (t *Tab) LoadError() error {
	document := t.Document()
	if document.Failure == "" || document.Status >= 400 {
		return nil
	}
	cause := t.context.proxy.Failure(document.URL)
	if _, denied := errors.AsType[*egress.DeniedError](cause); denied {
		return cause
	}
	const untrusted = "the site's certificate is not trusted: "
	reason := document.Failure
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](cause); ok {
		reason = untrusted + invalid.Err.Error()
	} else if cause != nil {
		reason = cause.Error()
	} else if strings.HasPrefix(reason, "net::ERR_CERT_") {
		reason = untrusted + reason
	}
	return &NetworkError{URL: document.URL, Reason: reason, cause: cause}
}

// Close closes the tab, even if it is stuck or has a leave-page prompt, and waits until it has gone.
func (t *Tab) Close() {
	t.dismiss()
	select {
	case <-t.Done():
	case <-time.After(closeTimeout):
	}
}

func (t *Tab) dismiss() {
	chrome.Send(t.Parent, target.CloseTarget, target.CloseTargetParams{TargetID: t.Info.TargetID})
}
