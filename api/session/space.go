package session

import (
	"context"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// UseSpace makes the agent the one holder of a space, given its normalised name.
// admit runs while the space is reserved, so what it sees cannot change. If it
// refuses, the agent stays where it was.
func (s *Session) UseSpace(ctx context.Context, name string, admit func(context.Context) error) error {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	if s.Space() == name {
		return nil
	}
	if err := s.manager.hold(name, s); err != nil {
		return err
	}
	err := admit(ctx)
	if err == nil {
		err = s.moveTo(ctx, name)
	}
	if err != nil {
		s.manager.letGo(name)
	}
	return err
}

// LeaveSpace makes the agent private again, and returns the space that it left.
func (s *Session) LeaveSpace(ctx context.Context) (left string, err error) {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	if left = s.Space(); left == "" {
		return "", nil
	}
	return left, s.moveTo(ctx, "")
}

// moveTo closes the browser first, so that its last login goes to the old space.
func (s *Session) moveTo(ctx context.Context, name string) error {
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
	s.mu.Lock()
	defer s.mu.Unlock()
	s.space = name
	s.dropMap()
	return err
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
func (s *Session) Holder() queue.Agent {
	return queue.Agent{ID: s.Name, Space: s.Space(), Grants: s.Permits.Network()}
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
