package session

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/schema/errcode"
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
		options.OnLogin = func(login identity.Login) error { return s.storeLogin(space, login) }
	} else {
		options.Identity.Login, _ = s.loginBeforeTakeover()
	}
	options.Identity.UserAgent = config.Settings.Get().UserAgent
	options.Route, err = config.Guard.Route(s.Permits.Network, options.Identity.Proxy)
	return options, err
}

var errUndecided = errors.New("the owner has not yet given the browser back")

// storeLogin returns an error only if a retry may help, as while the database restarts or the owner has the browser.
func (s *Session) storeLogin(name string, login identity.Login) error {
	if _, undecided := s.loginBeforeTakeover(); undecided {
		return errUndecided
	}
	ctx, cancel := context.WithTimeout(context.Background(), saveTimeout)
	defer cancel()
	err := s.manager.config.Spaces.SaveLogin(ctx, name, login)
	if err != nil {
		s.manager.config.Log.Error("could not save a login", "agent", s.Name, "error", err)
	}
	if errcode.Of(err) != "" {
		return nil
	}
	return err
}

// visitor returns the agent with its browser's current login. In a space the login is saved there; otherwise the result
// carries it. The caller holds s.switching.
func (s *Session) visitor(ctx context.Context) queue.Agent {
	agent, open := s.Holder(), s.Browser.Context()
	if earlier, undecided := s.loginBeforeTakeover(); open == nil || undecided {
		agent.Login = func() identity.Login { return earlier }
		return agent
	}
	if agent.Space != "" {
		open.FlushLogin(ctx)
	} else if login, err := open.Login(ctx); err == nil { // a browser that died has no login
		agent.Login = func() identity.Login { return login }
	}
	return agent
}

// SaveLogin returns once the browser's login is stored in the space, so that a crash cannot lose it.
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

// SaveConcealed saves a file among the agent's files, marked so that it can be neither read in a reply nor uploaded.
func (s *Session) SaveConcealed(suggested string, content []byte) (files.Entry, error) {
	// Held throughout, so that no other call finds the file before it is marked.
	s.concealing.Lock()
	defer s.concealing.Unlock()
	saved, err := s.Files.Save(suggested, bytes.NewReader(content))
	if err != nil {
		return saved, err
	}
	info, err := os.Stat(s.Files.Path(saved.Name))
	s.concealed = append(s.concealed, info)
	return saved, err
}

// RefuseConcealed fails for a file that SaveConcealed saved, whatever name it was opened by.
func (s *Session) RefuseConcealed(file os.FileInfo) error {
	s.concealing.Lock()
	defer s.concealing.Unlock()
	if slices.ContainsFunc(s.concealed, func(secret os.FileInfo) bool { return os.SameFile(secret, file) }) {
		return errcode.New(errcode.Denied, "That file holds cookies, so it cannot be read or uploaded. Import it with `space import_cookies`, or hand it to the owner with `files outbox`.")
	}
	return nil
}
