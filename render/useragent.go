package render

import (
	"github.com/chromedp/cdproto/emulation"

	"github.com/swarmtab/swarmtab/render/chrome"
)

// SetUserAgent changes the user agent of the context's tabs, open and future. Empty is the browser's own.
func (c *Context) SetUserAgent(agent string) {
	if *c.userAgent.Swap(&agent) == agent {
		return
	}
	for _, tab := range c.Tabs() {
		for _, s := range append(tab.Frames(), tab.Target) {
			overrideUserAgent(s, agent)
		}
	}
}

func overrideUserAgent(t *chrome.Target, agent string) {
	chrome.Send(t, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: agent})
}
