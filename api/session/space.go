package session

import (
	"context"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// UseSpace makes the agent the one holder of a space, which it creates if need be. A space with a login is behind the
// saved_login gate. If that refuses, the agent stays where it was.
func (s *Session) UseSpace(ctx context.Context, name string) (space.Info, error) {
	name, err := space.Normalize(name)
	if err != nil {
		return space.Info{}, err
	}
	if err := s.mayEnter(ctx, name); err != nil {
		return space.Info{}, err
	}
	s.choosing.Lock()
	defer s.choosing.Unlock()
	if s.Space() == name {
		return s.manager.config.Spaces.Ensure(ctx, name)
	}
	if err := s.manager.hold(name, s); err != nil {
		return space.Info{}, err
	}
	info, err := s.enter(ctx, name)
	if err != nil {
		s.manager.letGo(name)
		return info, err
	}
	_ = s.TakeEviction() // the agent has chosen afresh
	s.enforceLogin()     // the owner may have withdrawn the grant while the agent moved
	return info, s.TakeEviction()
}

// ShutOutOf reports whether a space is the owner's own, or the Firecrawl front's. A command on which the owner typed its
// name may still enter.
func (s *Session) ShutOutOf(info space.Info) bool {
	return (info.Name == space.Console || info.Front) && !s.Permits.Given(policy.Grant{Gate: policy.SavedLogin, Target: info.Name})
}

// mayEnter also reserves the name of the front's space, which the front could not use if another made it.
func (s *Session) mayEnter(ctx context.Context, name string) error {
	info, err := s.manager.config.Spaces.Find(ctx, name)
	missing := errcode.Of(err) == errcode.NotFound
	switch info.Name = name; {
	case err != nil && !missing:
		return err
	case s.ShutOutOf(info), missing && name == s.manager.config.Settings.Get().FirecrawlSpace:
		return shutOut(name)
	}
	return nil
}

func shutOut(name string) error {
	whose := "the Firecrawl front's"
	if name == space.Console {
		whose = "the owner's own"
	}
	return errcode.Errorf(errcode.Denied, "The space %q keeps %s jobs, and no agent may enter it. Choose another name.", name, whose)
}

// enter runs while the space is reserved, so no other agent can log in there meanwhile.
func (s *Session) enter(ctx context.Context, name string) (space.Info, error) {
	foundEmpty := s.manager.config.Settings.Permissions().Revision
	info, err := s.manager.config.Spaces.Ensure(ctx, name)
	if err == nil && s.ShutOutOf(info) { // the front has made it meanwhile
		return space.Info{}, shutOut(name)
	}
	if err == nil && info.Login {
		foundEmpty, err = 0, s.Permits.Check(ctx, policy.SavedLogin, name)
	}
	if err != nil {
		return info, err
	}
	return info, s.moveTo(ctx, name, foundEmpty)
}

// LeaveSpace makes the agent private again, and returns the space that it left. If it fails, the agent stays there.
func (s *Session) LeaveSpace(ctx context.Context) (left string, err error) {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	_ = s.TakeEviction() // the agent expects to be private
	if left = s.Space(); left == "" {
		return "", nil
	}
	return left, s.moveTo(ctx, "", 0)
}

// moveTo closes the browser first, so that its last login goes to the old space.
func (s *Session) moveTo(ctx context.Context, name string, foundEmpty int64) error {
	s.switching.Lock()
	defer s.switching.Unlock()
	s.Browser.Close()
	agents, old := s.manager.config.Queue.Agents, s.Holder()
	if old.Space != "" {
		if err := agents.LeaveSpace(ctx, old); err != nil {
			return err
		}
		defer s.manager.letGo(old.Space)
	}
	var err error
	if name != "" {
		if err = agents.EnterSpace(ctx, queue.Agent{ID: s.Name, Space: name}); err != nil {
			name = ""
		}
	}
	s.settle(name, foundEmpty)
	return err
}

// settle records the agent's new space, and drops what belonged to its last identity.
func (s *Session) settle(name string, foundEmpty int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.space, s.foundEmpty, s.earlierLogin = name, foundEmpty, identity.Login{}
	s.dropMap()
}

func (m *Manager) hold(space string, s *Session) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if holder, held := m.holders[space]; holder != nil {
		return &BusyError{space, holder.Expires()}
	} else if held {
		return &BusyError{space, time.Now().Add(time.Second)}
	}
	m.holders[space] = s
	return nil
}

// WhileFree runs change while no agent holds the space or can take it. If one holds it, the error is a *BusyError.
func (m *Manager) WhileFree(space string, change func() error) error {
	if err := m.hold(space, nil); err != nil {
		return err
	}
	defer m.letGo(space)
	return change()
}

func (m *Manager) letGo(space string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.holders, space)
}

// BusyError is a space that another agent holds.
type BusyError struct {
	Space   string
	Expires time.Time
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("Another agent holds the space %q. The hold expires in %d seconds, at %s, unless that agent calls again or leaves sooner. Wait, or use another space. If it is an earlier session of yours, close that.",
		e.Space, max(0, int(time.Until(e.Expires).Seconds())), e.Expires.UTC().Format(time.RFC3339))
}

// ErrorCode implements errcode.Coded.
func (*BusyError) ErrorCode() errcode.Code { return errcode.SpaceBusy }

// Holder returns the agent as the owner of its jobs, without a login. That is enough to read and control them.
func (s *Session) Holder() queue.Agent { return s.holderAt(s.manager.config.Settings.Permissions()) }

func (s *Session) holderAt(now settings.Permissions) queue.Agent {
	s.mu.Lock()
	name, foundEmpty := s.space, s.foundEmpty
	s.mu.Unlock()
	grants := s.Permits.OwnNetwork(now)
	madeLogin := foundEmpty > 0 && now.Stands(settings.GateSavedLogin, name, foundEmpty)
	if !madeLogin && !s.Permits.Owns(now, policy.Grant{Gate: policy.SavedLogin, Target: name}) {
		grants.Login = egress.LoginWhileOpen
	}
	return queue.Agent{ID: s.Name, Space: name, Grants: grants}
}

// Agent is like Holder, but includes the browser's current login, for work that visits pages.
func (s *Session) Agent(ctx context.Context) queue.Agent {
	s.switching.RLock()
	defer s.switching.RUnlock()
	return s.visitor(ctx)
}

// Stay runs do while the agent cannot change space, so that no job starts in a
// space that its agent has just left.
func (s *Session) Stay(ctx context.Context, do func(queue.Agent) error) error {
	s.switching.RLock()
	defer s.switching.RUnlock()
	return do(s.visitor(ctx))
}
