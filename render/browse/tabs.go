package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/target"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// TabInfo is a tab in a listing.
type TabInfo struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Active bool   `json:"active"`
}

// Tabs lists the open tabs, oldest first. It runs nothing in the pages, so a stuck one does not delay it.
func (d *Driver) Tabs(ctx context.Context) ([]TabInfo, error) {
	if err := d.agentsTurn(); err != nil {
		return nil, err
	}
	if _, err := d.current(ctx); err != nil {
		return nil, err
	}
	return d.listTabs(ctx), nil
}

func (d *Driver) listTabs(ctx context.Context) []TabInfo {
	d.mu.Lock()
	tabs := d.tabs
	d.mu.Unlock()
	infos := make([]TabInfo, len(tabs))
	for i, t := range tabs {
		infos[i] = d.describe(ctx, t)
	}
	return infos
}

func (d *Driver) describe(ctx context.Context, t *tab) TabInfo {
	info := d.describePlainly(ctx, t)
	info.URL, info.Title = d.secrets.Hide(info.URL), d.secrets.Hide(info.Title)
	return info
}

func (d *Driver) describePlainly(ctx context.Context, t *tab) TabInfo {
	d.mu.Lock()
	info := TabInfo{ID: t.id, URL: t.Document().URL, Active: t == d.active}
	d.mu.Unlock()
	// A tab that has just closed has no title.
	if found, err := cdp.Call(ctx, t.Parent, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.Info.TargetID}); err == nil {
		info.Title = found.TargetInfo.Title
	}
	return info
}

// NewTab opens url, or a blank page if it is empty, in a new active tab.
func (d *Driver) NewTab(ctx context.Context, url string) (Receipt, error) {
	if err := d.agentsTurn(); err != nil {
		return Receipt{}, err
	}
	d.opening.Lock()
	_, err := d.addTab(ctx)
	d.opening.Unlock()
	if err != nil {
		return Receipt{}, err
	}
	if url == "" {
		return d.act(ctx, action{verb: "new tab", arrives: true, send: func(context.Context, *tab) (control.Hit, error) { return control.Hit{}, nil }})
	}
	return d.Open(ctx, url)
}

// SwitchTab makes a tab the active one.
func (d *Driver) SwitchTab(id string) error {
	if err := d.agentsTurn(); err != nil {
		return err
	}
	announce := d.foretell()
	if err := d.activate(id); err != nil {
		return err
	}
	announce("switch to tab " + id)
	return nil
}

func (d *Driver) activate(id string) (err error) {
	d.update(func() {
		var t *tab
		if t, err = d.tabByID(id); err == nil {
			d.active = t
		}
	})
	return err
}

// CloseTab closes a tab, or the active one if id is empty. It refuses the last one.
func (d *Driver) CloseTab(ctx context.Context, id string) error {
	if err := d.agentsTurn(); err != nil {
		return err
	}
	t, err := d.current(ctx)
	if err != nil {
		return err
	}
	d.update(func() {
		if id != "" {
			t, err = d.tabByID(id)
		}
		if err == nil && len(d.tabs) == 1 {
			err = errcode.Errorf(errcode.InvalidArguments, "id: %s is the last tab, and one always stays open; open another first, or end the session with settings close", t.id)
		}
	})
	if err != nil {
		return err
	}
	announce := d.foretell()
	t.Close()
	d.update(func() { d.forget(t) })
	announce("close tab " + t.id)
	return nil
}

func (d *Driver) tabByID(id string) (*tab, error) {
	var open []string
	for _, t := range d.tabs {
		if strings.EqualFold(t.id, strings.TrimSpace(id)) {
			return t, nil
		}
		open = append(open, t.id)
	}
	return nil, errcode.Errorf(errcode.NotFound, "there is no tab %.20q; the open tabs are [%s]", id, strings.Join(open, ", "))
}

// Viewport is the size of a session's pages in CSS pixels. The zero value is the pool's default.
type Viewport struct{ Width, Height int }

func (v Viewport) String() string { return fmt.Sprintf("%dx%d", v.Width, v.Height) }

func (v Viewport) apply(t *tab) {
	if v != (Viewport{}) {
		chrome.Send(t.Target, emulation.SetDeviceMetricsOverride,
			emulation.SetDeviceMetricsOverrideParams{Width: int64(v.Width), Height: int64(v.Height), DeviceScaleFactor: 1})
	}
}

// Viewport returns the size of the session's pages.
func (d *Driver) Viewport() Viewport {
	d.mu.Lock()
	defer d.mu.Unlock()
	return cmp.Or(d.viewport, Viewport{render.ViewportWidth, render.ViewportHeight})
}

// SetViewport resizes every tab, present and future.
func (d *Driver) SetViewport(v Viewport) error {
	if err := d.agentsTurn(); err != nil {
		return err
	}
	var tabs []*tab
	d.update(func() { d.viewport, tabs = v, slices.Clone(d.tabs) })
	for _, t := range tabs {
		v.apply(t)
	}
	return nil
}
