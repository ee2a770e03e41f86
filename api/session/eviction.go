package session

import (
	"context"
	"sync"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// EnforceLogins returns once every agent that may no longer use its space's login is out of that space.
func (m *Manager) EnforceLogins() {
	var enforcing sync.WaitGroup
	for _, s := range m.All() {
		enforcing.Go(s.enforceLogin)
	}
	enforcing.Wait()
}

// enforceLogin puts the agent out of its space if that holds a login which the agent may no longer use.
func (s *Session) enforceLogin() {
	s.enforcing.Lock()
	defer s.enforcing.Unlock()
	now := s.manager.config.Settings.Permissions()
	holder := s.holderAt(now)
	if holder.Space == "" || s.ctx.Err() != nil || now.MayUseLogin(holder.Grants, holder.Space) {
		return
	}
	if holds, err := s.spaceHoldsLogin(s.ctx, holder.Space); err != nil || holds {
		s.evict(holder.Space)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.space == holder.Space {
		s.foundEmpty = now.Revision
	}
}

// evict ends the agent's calls, which may carry the login, and makes it private.
func (s *Session) evict(space string) {
	s.mu.Lock()
	s.eviction = errcode.Errorf(errcode.Denied, "The owner no longer allows the login of the space %q (saved_login). You are private again: its tabs are closed, "+
		"and its jobs are paused. Repeat this call to make it with no login, or ask again with `space use`.", space)
	s.endCalls()
	s.mu.Unlock()
	s.HandBack(s.ctx, policy.Decision{})

	s.switching.Lock()
	defer s.switching.Unlock()
	if old := s.Holder(); old.Space == space && s.ctx.Err() == nil {
		s.Browser.Close()
		ctx, cancel := context.WithTimeout(context.Background(), saveTimeout)
		defer cancel()
		if err := s.manager.config.Queue.Agents.LeaveSpace(ctx, old); err != nil { // the jobs that use the login stop by themselves
			s.manager.config.Log.Warn("could not pause an agent's saved jobs", "agent", s.Name, "error", err)
		}
		s.settle("", 0)
		s.manager.letGo(space)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.callsCtx, s.endCalls = context.WithCancel(s.ctx)
}

// TakeEviction returns, once, the error that tells an agent that it was put out of its space. Without it, the agent
// would go on as a different visitor and not know.
func (s *Session) TakeEviction() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	eviction := s.eviction
	s.eviction = nil
	return eviction
}
