package render

import (
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/chrome"
)

// Download is the state of one download.
type Download struct {
	GUID string
	URL  string
	// Frame is the frame that started the download.
	Frame cdp.FrameID
	// Name is the site's suggestion, and untrusted.
	Name string
	// Path is where the file is once State is completed.
	Path     string
	State    browser.DownloadProgressState
	Received int64
}

// CancelDownload stops a download. It may be called from OnDownload.
func (c *Context) CancelDownload(guid string) {
	chrome.Send(c.Browser(), browser.CancelDownload, browser.CancelDownloadParams{GUID: guid, BrowserContextID: c.id})
}

// followDownloads picks this context's downloads from the browser's, which name only their frame.
func (c *Context) followDownloads() {
	if c.opts.OnDownload == nil {
		return
	}
	frames := map[cdp.FrameID]bool{}
	running := map[string]Download{}
	c.atClose(c.Browser().OnStart(func(t *chrome.Target) {
		if c.owns(t) && t.HasDocument() {
			frames[cdp.FrameID(t.Info.TargetID)] = true
			chrome.On(t, page.FrameAttached, func(ev page.EventFrameAttached) { frames[ev.FrameID] = true })
		}
	}))
	c.atClose(chrome.On(c.Browser(), browser.DownloadWillBegin, func(ev browser.EventDownloadWillBegin) {
		if !frames[ev.FrameID] {
			return
		}
		running[ev.GUID] = Download{
			GUID: ev.GUID, URL: ev.URL, Frame: ev.FrameID, Name: ev.SuggestedFilename,
			Path: filepath.Join(c.opts.DownloadDir, ev.GUID), State: browser.DownloadProgressStateInProgress,
		}
		c.opts.OnDownload(running[ev.GUID])
	}))
	c.atClose(chrome.On(c.Browser(), browser.DownloadProgress, func(ev browser.EventDownloadProgress) {
		download, ours := running[ev.GUID]
		if !ours {
			return
		}
		if ev.State != browser.DownloadProgressStateInProgress {
			delete(running, ev.GUID)
		}
		download.State, download.Received = ev.State, int64(ev.ReceivedBytes)
		c.opts.OnDownload(download)
	}))
}
