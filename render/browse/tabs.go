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

// Tabs lists the open tabs, oldest first. It asks no page, so a stuck one does not delay it.
func (s *Session) Tabs(ctx context.Context) ([]TabInfo, error) {
	if err := s.agentsTurn(); err != nil {
		return nil, err
	}
	if _, err := s.current(ctx); err != nil {
		return nil, err
	}
	return s.listTabs(ctx), nil
}

func (s *Session) listTabs(ctx context.Context) []TabInfo {
	s.mu.Lock()
	tabs := s.tabs
	s.mu.Unlock()
	infos := make([]TabInfo, len(tabs))
	for i, t := range tabs {
		infos[i] = s.describe(ctx, t)
	}
	return infos
}

func (s *Session) describe(ctx context.Context, t *tab) TabInfo {
	info := s.describePlainly(ctx, t)
	info.URL, info.Title = s.secrets.Hide(info.URL), s.secrets.Hide(info.Title)
	return info
}

func (s *Session) describePlainly(ctx context.Context, t *tab) TabInfo {
	s.mu.Lock()
	info := TabInfo{ID: t.id, URL: t.Document().URL, Active: t == s.active}
	s.mu.Unlock()
	// A tab that has just closed has no title.
	if found, err := cdp.Call(ctx, t.Parent, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.Info.TargetID}); err == nil {
		info.Title = found.TargetInfo.Title
	}
	return info
}

// NewTab opens url, or a blank page if it is empty, in a new active tab.
func (s *Session) NewTab(ctx context.Context, url string) (Receipt, error) {
	if err := s.agentsTurn(); err != nil {
		return Receipt{}, err
	}
	s.opening.Lock()
	_, err := s.addTab(ctx)
	s.opening.Unlock()
	if err != nil {
		return Receipt{}, err
	}
	if url == "" {
		return s.act(ctx, action{verb: "new tab", arrives: true, send: func(context.Context, *tab) (control.Hit, error) { return control.Hit{}, nil }})
	}
	return s.Open(ctx, url)
}

// SwitchTab makes a tab the active one.
func (s *Session) SwitchTab(id string) error {
	if err := s.agentsTurn(); err != nil {
		return err
	}
	if err := s.activate(id); err != nil {
		return err
	}
	s.announce("switch to tab " + id)
	return nil
}

func (s *Session) activate(id string) (err error) {
	s.update(func() {
		var t *tab
		if t, err = s.tabByID(id); err == nil {
			s.active = t
		}
	})
	return err
}

// CloseTab closes a tab, or the active one if id is empty. It refuses the last one.
func (s *Session) CloseTab(ctx context.Context, id string) error {
	if err := s.agentsTurn(); err != nil {
		return err
	}
	t, err := s.current(ctx)
	if err != nil {
		return err
	}
	s.update(func() {
		if id != "" {
			t, err = s.tabByID(id)
		}
		if err == nil && len(s.tabs) == 1 {
			err = errcode.Errorf(errcode.InvalidArguments, "id: %s is the last tab, and one always stays open; open another first, or end the session with settings close", t.id)
		}
	})
	if err != nil {
		return err
	}
	t.Close()
	s.update(func() { s.forget(t) })
	s.announce("close tab " + t.id)
	return nil
}

func (s *Session) tabByID(id string) (*tab, error) {
	var open []string
	for _, t := range s.tabs {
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
		chrome.Send(t.Session, emulation.SetDeviceMetricsOverride,
			emulation.SetDeviceMetricsOverrideParams{Width: int64(v.Width), Height: int64(v.Height), DeviceScaleFactor: 1})
	}
}

// Viewport returns the size of the session's pages.
func (s *Session) Viewport() Viewport {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.viewport, Viewport{render.ViewportWidth, render.ViewportHeight})
}

// SetViewport resizes every tab, present and future.
func (s *Session) SetViewport(v Viewport) error {
	if err := s.agentsTurn(); err != nil {
		return err
	}
	var tabs []*tab
	s.update(func() { s.viewport, tabs = v, slices.Clone(s.tabs) })
	for _, t := range tabs {
		v.apply(t)
	}
	return nil
}
