package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render/browse"
)

// repeatWithin is how long an agent may go on with other calls after the owner's answer, and still collect it.
const repeatWithin = 5 * time.Minute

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
	if s.LastCall().At.Sub(s.answered) > repeatWithin {
		s.Permits.TakeAnswer()
	}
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
	first := s.Browser.Takeover() == nil
	if first {
		s.holdLogin(ctx)
	}
	takeover, err := s.Browser.TakeOver(ctx)
	if err != nil {
		if first {
			s.keepOwnersWork()
		}
		return nil, err
	}
	if s.resumeReplay == nil {
		s.resumeReplay = s.Replay.Pause("the owner has the browser")
	}
	if s.manager.config.Settings.Get().Headed {
		s.Browser.AssumeOwnerTyped()
		s.NoteOwnerAction()
	}
	return takeover, nil
}

// holdLogin keeps the agent's login as it is now for its calls and its space, until the owner gives the browser back.
func (s *Session) holdLogin(ctx context.Context) {
	s.switching.RLock()
	defer s.switching.RUnlock()
	var earlier identity.Login
	if agent := s.visitor(context.WithoutCancel(ctx)); agent.Login != nil {
		earlier = agent.Login()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.undecided, s.ownerActed, s.earlierLogin = true, false, earlier
}

// loginBeforeTakeover returns a private agent's earlier login, if any, and whether the owner has yet to decide.
func (s *Session) loginBeforeTakeover() (earlier identity.Login, undecided bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.earlierLogin, s.undecided
}

// NoteOwnerAction records that the owner is using the browser that they took. Even a click may log in.
func (s *Session) NoteOwnerAction() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ownerActed = true
}

func (s *Session) keepOwnersWork() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.undecided, s.earlierLogin = false, identity.Login{}
}

// discardOwnersWork closes the browser unsaved if the owner used it, and reports whether it did. Open pages could
// otherwise still hold the login.
func (s *Session) discardOwnersWork() (closed bool) {
	s.mu.Lock()
	acted := s.ownerActed
	s.mu.Unlock()
	if !acted {
		s.keepOwnersWork()
		return false
	}
	s.Browser.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.undecided = false
	return true
}

// HandBack returns the browser to the agent, and gives the decision to its request for help if one is open. An approval
// saves any new login, and a refusal restores the login from before the takeover.
func (s *Session) HandBack(ctx context.Context, decision policy.Decision) {
	s.handover.Lock()
	defer s.handover.Unlock()
	if takeover := s.Browser.Takeover(); takeover != nil {
		ctx := context.WithoutCancel(ctx) // stopping half-way would leave typed text visible
		if decision.Approve {
			s.keepOwnersWork()
		} else if s.discardOwnersWork() {
			decision.Answer = strings.TrimSpace("Your tabs are closed, and no login that the owner made is kept. " + decision.Answer)
		}
		takeover.Release(ctx)
		s.SaveLogin(ctx)
		s.resumeReplay()
		s.resumeReplay = nil
	}
	if s.Permits.AwaitsHuman() {
		s.answered = time.Now()
	}
	s.Permits.Answer(decision)
}

// followSettings applies the owner's grants, user agent and replay switch as they change, until the session ends.
func (s *Session) followSettings() {
	store := s.manager.config.Settings
	for s.ctx.Err() == nil {
		changed, current := store.Changed(), store.Get()
		s.enforceLogin()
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
