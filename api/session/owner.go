package session

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/render/browse"
)

// Named returns the live session that the owner knows by name, or nil.
func (m *Manager) Named(name string) *Session {
	all := m.All()
	if at := slices.IndexFunc(all, func(s *Session) bool { return s.Name == name && s.ctx.Err() == nil }); at >= 0 {
		return all[at]
	}
	return nil
}

// WithOwner reports whether the owner has the browser, or has been asked to take it.
func (s *Session) WithOwner() bool { return s.Permits.AwaitsHuman() || s.Browser.Takeover() != nil }

// AskOwner opens a request for help, or rejoins the one that is open. A browser
// that has a tab passes to the owner at once, and only the owner gives it back.
func (s *Session) AskOwner(ctx context.Context, target, message string) (*policy.Question, error) {
	s.handover.Lock()
	defer s.handover.Unlock()
	question, err := s.Permits.Ask(target, message)
	if active, _ := s.Browser.ActiveTab(); err == nil && active != nil && s.Permits.AwaitsHuman() {
		_, err = s.takeOver(ctx)
	}
	return question, err
}

// TakeOver gives the browser to the owner, opening one if need be.
func (s *Session) TakeOver(ctx context.Context) (*browse.Takeover, error) {
	s.handover.Lock()
	defer s.handover.Unlock()
	return s.takeOver(ctx)
}

func (s *Session) takeOver(ctx context.Context) (*browse.Takeover, error) {
	takeover, err := s.Browser.TakeOver(ctx)
	if err != nil {
		return nil, err
	}
	if s.resumeReplay == nil {
		s.resumeReplay = s.Replay.Pause("the owner has the browser")
	}
	if s.manager.config.Settings.Get().Headed {
		s.Browser.AssumeOwnerTyped()
	}
	return takeover, nil
}

// HandBack returns the browser to the agent, with any new login saved, and gives
// the decision to the agent's request for help if one is open.
func (s *Session) HandBack(ctx context.Context, decision policy.Decision) {
	s.handover.Lock()
	defer s.handover.Unlock()
	if takeover := s.Browser.Takeover(); takeover != nil {
		ctx := context.WithoutCancel(ctx) // stopping half-way would leave typed text visible
		takeover.Release(ctx)
		s.SaveLogin(ctx)
		s.resumeReplay()
		s.resumeReplay = nil
	}
	s.Permits.Answer(decision)
}

// followSettings applies the owner's user agent and replay switch as they change, until the session ends.
func (s *Session) followSettings() {
	store := s.manager.config.Settings
	for s.ctx.Err() == nil {
		changed, current := store.Changed(), store.Get()
		if open := s.Browser.Context(); open != nil {
			open.SetUserAgent(current.UserAgent)
		}
		recording, stop := context.WithCancel(s.ctx)
		if current.Replay {
			go s.Replay.Record(s.pageFrames(recording))
		}
		select {
		case <-changed:
		case <-s.ctx.Done():
		}
		stop()
	}
}
