package session

import (
	"context"
	"time"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// EnterFront admits a call to the session that all of the Firecrawl front's clients share, and starts that if need be.
// It may return a *CapError.
func (m *Manager) EnterFront() (s *Session, leave func(), err error) {
	m.opening.Lock()
	defer m.opening.Unlock()
	if s = m.front; s != nil && (s.ctx.Err() != nil || time.Now().After(s.Expires())) {
		s.Close() // waits until its place among the agents is free
		s = nil
	}
	if s == nil {
		if s, err = m.Start(Firecrawl, policy.Given{}); err != nil {
			return nil, nil, err
		}
		m.front = s
	}
	leave, err = s.Enter()
	return s, leave, err
}

// FrontAgent returns the front as an agent in its space, which it makes if need be. It has no browser to save a login
// from, so it does not hold the space.
func (s *Session) FrontAgent(ctx context.Context) (queue.Agent, error) {
	config := s.manager.config
	info, err := config.Spaces.EnsureFront(ctx, config.Settings.Get().FirecrawlSpace)
	if err != nil {
		return queue.Agent{}, err
	}
	if !info.Front {
		return queue.Agent{}, errcode.Errorf(errcode.SpaceBusy, "The setting firecrawl_space names the space %q, which the Firecrawl front did not make and will not use. "+
			"The owner can choose an unused name with `swarmtab config firecrawl_space NAME`, or delete that space.", info.Name)
	}
	if info.Login {
		if err := s.Permits.Check(ctx, policy.SavedLogin, info.Name); err != nil {
			return queue.Agent{}, err
		}
	}
	now := config.Settings.Permissions()
	grants := s.Permits.OwnNetwork(now)
	if !s.Permits.Owns(now, policy.Grant{Gate: policy.SavedLogin, Target: info.Name}) {
		grants.Login = egress.LoginWhileOpen
	}
	return queue.Agent{ID: s.Name, Space: info.Name, Grants: grants}, nil
}

// WorksIn is the space that the agent holds or, for the front, keeps its jobs in. It is empty for a private agent.
func (s *Session) WorksIn() string {
	if s.Transport == Firecrawl {
		return s.manager.config.Settings.Get().FirecrawlSpace
	}
	return s.Space()
}
