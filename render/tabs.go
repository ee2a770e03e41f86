package render

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/swarmtab/swarmtab/render/activity"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// dismissDialogs answers a job's dialogs inside the page. Chromium lets only a tab's newest dialog be
// answered, so if two frames opened one at once, the first would wait for ever.
const dismissDialogs = `Object.assign(window, {alert() {}, confirm: () => false, prompt: () => null})`

// MaxTabs bounds one context's tabs. A popup beyond it is closed at once, as is any popup of a job.
const MaxTabs = 32

// A new tab's viewport, in CSS pixels.
const (
	ViewportWidth  = 1280
	ViewportHeight = 800
)

// keptBodyBytes bounds the response bodies that Chromium keeps for each target; its default is 200 MB.
const keptBodyBytes = 1 << 20

// TabLimitError refuses a tab beyond MaxTabs.
type TabLimitError struct{}

func (*TabLimitError) Error() string {
	return fmt.Sprintf("%d tabs are open, which is the limit; close one first", MaxTabs)
}

// ErrorCode implements errcode.Coded.
func (*TabLimitError) ErrorCode() errcode.Code { return errcode.TooLarge }

// Tabs returns the open tabs, oldest first.
func (c *Context) Tabs() []*Tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.tabs)
}

// NewTab opens a blank tab.
func (c *Context) NewTab(ctx context.Context) (*Tab, error) {
	if len(c.Tabs()) >= MaxTabs {
		return nil, &TabLimitError{}
	}
	opened, err := c.Browser().OpenPage(ctx, c.id)
	if err != nil {
		return nil, err
	}
	tab := c.tab(opened.Info.TargetID)
	if tab == nil {
		return nil, chrome.ErrClosed
	}
	if err := tab.Settle(ctx, tab.opened); err != nil {
		tab.Close()
		return nil, err
	}
	return tab, nil
}

func (c *Context) tab(id target.ID) *Tab {
	for _, tab := range c.Tabs() {
		if tab.Info.TargetID == id {
			return tab
		}
	}
	return nil
}

func (c *Context) owns(t *chrome.Target) bool {
	for t.Parent != c.Browser() {
		t = t.Parent
	}
	return t.Info.BrowserContextID == c.id
}

// adopt configures a page, frame or worker of this context while it is still paused.
func (c *Context) adopt(t *chrome.Target) {
	if !c.owns(t) {
		return
	}
	c.intercept(t)
	chrome.Send(t, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(keptBodyBytes))})
	if agent := *c.userAgent.Load(); agent != "" {
		overrideUserAgent(t, agent)
	}
	if t.HasDocument() {
		chrome.Send(t, page.Enable, page.EnableParams{})
		chrome.Send(t, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: control.InternalsScript})
		if c.use != forAgent {
			chrome.Send(t, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: dismissDialogs})
		}
		if c.guardsLogin() {
			chrome.Send(t, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: dropSpeculation})
		}
	}
	if t.Info.Type == "page" {
		c.addTab(t)
	}
}

func (c *Context) addTab(t *chrome.Target) {
	tab := &Tab{Target: t, Opener: c.tab(t.Info.OpenerID), Screen: live.NewScreen(t), context: c}
	if open := len(c.Tabs()); open >= MaxTabs || open > 0 && c.use != forAgent {
		// A popup that is closed while it is paused leaves its opener waiting in window.open.
		chrome.Send(t, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		tab.dismiss()
		return
	}
	if c.use == forAgent {
		c.keeper.Watch(t)
	}
	tab.Tracker = activity.Track(t)
	tab.opened = tab.Mark()
	chrome.Send(t, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	chrome.Send(t, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: ViewportWidth, Height: ViewportHeight, DeviceScaleFactor: 1})

	c.mu.Lock()
	c.tabs = append(c.tabs, tab)
	c.mu.Unlock()
	t.OnEnd(func(ended *chrome.Target) {
		if ended != t {
			return
		}
		tab.dismiss() // a crashed tab would stay open
		c.mu.Lock()
		defer c.mu.Unlock()
		c.tabs = slices.DeleteFunc(c.tabs, func(other *Tab) bool { return other == tab })
	})
	if c.opts.OnTab != nil {
		c.opts.OnTab(tab)
	}
}
