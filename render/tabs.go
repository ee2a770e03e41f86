package render

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/swarmtab/swarmtab/render/activity"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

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
	session, err := c.Browser().OpenPage(ctx, c.id)
	if err != nil {
		return nil, err
	}
	tab := c.tab(session.Info.TargetID)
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

func (c *Context) owns(s *chrome.Session) bool {
	for s.Parent != c.Browser() {
		s = s.Parent
	}
	return s.Info.BrowserContextID == c.id
}

// adopt configures a page, frame or worker of this context while it is still paused.
func (c *Context) adopt(s *chrome.Session) {
	if !c.owns(s) {
		return
	}
	c.intercept(s)
	chrome.Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(keptBodyBytes))})
	if agent := *c.userAgent.Load(); agent != "" {
		overrideUserAgent(s, agent)
	}
	if s.HasDocument() {
		chrome.Send(s, page.Enable, page.EnableParams{})
	}
	if s.Info.Type == "page" {
		c.addTab(s)
	}
}

func (c *Context) addTab(s *chrome.Session) {
	tab := &Tab{Session: s, Opener: c.tab(s.Info.OpenerID), Screen: live.NewScreen(s), context: c}
	if open := len(c.Tabs()); open >= MaxTabs || open > 0 && c.use != forAgent {
		tab.dismiss()
		return
	}
	if c.use == forAgent {
		c.keeper.Watch(s)
	}
	tab.Tracker = activity.Track(s)
	tab.opened = tab.Mark()
	chrome.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	chrome.Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: ViewportWidth, Height: ViewportHeight, DeviceScaleFactor: 1})

	c.mu.Lock()
	c.tabs = append(c.tabs, tab)
	c.mu.Unlock()
	s.OnEnd(func(ended *chrome.Session) {
		if ended != s {
			return
		}
		tab.dismiss() // a crashed tab would stay open
		c.mu.Lock()
		defer c.mu.Unlock()
		c.tabs = slices.DeleteFunc(c.tabs, func(t *Tab) bool { return t == tab })
	})
	if c.opts.OnTab != nil {
		c.opts.OnTab(tab)
	}
}
