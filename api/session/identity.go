package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/render"
)

// saveTimeout bounds a write that must happen although its caller has gone.
const saveTimeout = 10 * time.Second

// contextOptions describes the browser context of the agent's present identity.
// The caller holds s.switching, and must close the Route.
func (s *Session) contextOptions(ctx context.Context) (options render.ContextOptions, err error) {
	config := s.manager.config
	if space := s.Space(); space != "" {
		if options.Identity, err = config.Spaces.Get(ctx, space); err != nil {
			return options, err
		}
		options.OnLogin = func(login identity.Login) {
			ctx, cancel := context.WithTimeout(context.Background(), saveTimeout)
			defer cancel()
			if err := config.Spaces.SaveLogin(ctx, space, login); err != nil {
				config.Log.Error("could not save a login", "agent", s.Name, "error", err)
			}
		}
	}
	options.Identity.UserAgent = config.Settings.Get().UserAgent
	options.Route, err = config.Guard.Route(s.Permits.Network, options.Identity.Proxy)
	return options, err
}

// visitor is the agent with its browser's present login: saved to its space, or
// else handed over. The caller holds s.switching.
func (s *Session) visitor(ctx context.Context) queue.Agent {
	agent, open := s.Holder(), s.Browser.Context()
	if open == nil {
		return agent
	}
	if agent.Space != "" {
		open.FlushLogin(ctx)
	} else if login, err := open.Login(ctx); err == nil { // a browser that died has no login
		agent.Login = func() identity.Login { return login }
	}
	return agent
}

// SaveLogin returns once the space holds what the browser does, so that a crash cannot lose it.
func (s *Session) SaveLogin(ctx context.Context) {
	if open := s.Browser.Context(); open != nil {
		open.FlushLogin(ctx)
	}
}

// Cookies returns the cookies of the agent's present identity.
func (s *Session) Cookies(ctx context.Context) ([]identity.Cookie, error) {
	open, err := s.Browser.EnsureContext(ctx)
	if err != nil {
		return nil, err
	}
	return open.Cookies(ctx)
}

// AddCookies adds or replaces cookies, and saves them if the agent holds a space.
func (s *Session) AddCookies(ctx context.Context, cookies []identity.Cookie) error {
	open, err := s.Browser.EnsureContext(ctx)
	if err != nil {
		return err
	}
	defer open.FlushLogin(ctx)
	return open.SetCookies(ctx, cookies)
}

// Conceal marks one of the agent's files as holding secrets that no reply may show.
func (s *Session) Conceal(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.concealed = append(s.concealed, name)
}

// Concealed reports whether path names such a file.
func (s *Session) Concealed(path string) bool {
	name, _ := s.Files.Name(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	// Some file systems ignore case.
	return slices.ContainsFunc(s.concealed, func(secret string) bool { return strings.EqualFold(secret, name) })
}
