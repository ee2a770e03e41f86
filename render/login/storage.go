// Package login moves what keeps a visitor signed in (cookies, localStorage and
// IndexedDB) between an identity.Login and a browser context.
package login

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render/chrome"
)

// maxDatabaseChars bounds one origin's saved IndexedDB. Sign-in libraries keep
// a few kilobytes there; what is larger is a cache.
const maxDatabaseChars = 4 << 20

var (
	//go:embed read.js
	readScript string
	//go:embed write.js
	writeScript string
)

// Storage reads and writes any origin's storage in one browser context. It uses
// a tab of its own, whose pages are blank and never come from the network, so it
// works while the site is down or the agent's tabs are stuck, closed or elsewhere.
// That tab opens on first need and closes with the context.
type Storage struct {
	Jar

	mu     sync.Mutex
	tab    *chrome.Target
	origin string
}

// Restore puts a login into a context that holds nothing yet.
func (s *Storage) Restore(ctx context.Context, saved identity.Login) error {
	if err := s.SetCookies(ctx, saved.Cookies); err != nil {
		return err
	}
	for origin, stored := range saved.Storage {
		if err := s.Write(ctx, origin, stored); err != nil {
			return err
		}
	}
	return nil
}

// Write fills an origin's empty storage.
func (s *Storage) Write(ctx context.Context, origin string, stored identity.Storage) error {
	local := make([][2]string, 0, len(stored.Local))
	for key, value := range stored.Local {
		local = append(local, [2]string{key, value})
	}
	_, err := evalAt[any](ctx, s, origin, writeScript, local, string(stored.IndexedDB))
	return err
}

// Read returns an origin's storage, and a description of each part that had to be left out.
func (s *Storage) Read(ctx context.Context, origin string) (stored identity.Storage, skipped []string, err error) {
	read, err := evalAt[struct {
		Local   [][2]string
		Dump    string
		Skipped []string
	}](ctx, s, origin, readScript, origin, maxDatabaseChars)
	if len(read.Local) > 0 {
		stored.Local = make(map[string]string, len(read.Local))
	}
	for _, entry := range read.Local {
		stored.Local[entry[0]] = entry[1]
	}
	if read.Dump != "" {
		stored.IndexedDB = []byte(read.Dump)
	}
	return stored, read.Skipped, err
}

func evalAt[T any](ctx context.Context, s *Storage, origin, script string, args ...any) (value T, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err = s.visit(ctx, origin); err == nil {
		value, err = chrome.Eval[T](ctx, s.tab, script, args...)
	}
	if err != nil {
		s.origin = ""
		return value, fmt.Errorf("storage of %s: %w", origin, err)
	}
	return value, nil
}

func (s *Storage) visit(ctx context.Context, origin string) error {
	if !IsWebOrigin(origin) {
		return fmt.Errorf("%q is not an http or https origin", origin)
	}
	if s.tab == nil || s.tab.Err() != nil {
		if err := s.openTab(ctx); err != nil {
			return err
		}
	}
	if s.origin == origin {
		return nil
	}
	reply, err := cdp.Call(ctx, s.tab, page.Navigate, page.NavigateParams{URL: origin})
	if err != nil {
		return err
	}
	if reply.ErrorText != "" {
		return fmt.Errorf("the browser answered %s", reply.ErrorText)
	}
	s.origin = origin
	return nil
}

func (s *Storage) openTab(ctx context.Context) error {
	tab, err := s.Browser.OpenAside(ctx, s.Context)
	if err != nil {
		return err
	}
	chrome.On(tab, fetch.RequestPaused, func(ev fetch.EventRequestPaused) {
		chrome.Send(tab, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: ev.RequestID, ResponseCode: 200, Body: []byte("<title>Swarmtab keeps the login here</title>"),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	chrome.Send(tab, network.Enable, network.EnableParams{})
	chrome.Send(tab, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	chrome.Send(tab, fetch.Enable, fetch.EnableParams{})
	s.tab, s.origin = tab, ""
	return nil
}

// IsWebOrigin tells an origin that can hold a login from an opaque or internal one.
func IsWebOrigin(origin string) bool {
	return strings.HasPrefix(origin, "http://") || strings.HasPrefix(origin, "https://")
}
