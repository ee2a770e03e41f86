// Package session keeps the agents that are connected: how many there may be,
// how long each lives, and what each owns.
package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/replay"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Header carries a session's ID over HTTP.
const Header = "Swarmtab-Session-Id"

// HeaderAdvice is added to the errors that a caller would get after forgetting Header.
const HeaderAdvice = "Over REST, send the " + Header + " header of your first reply with every later call; a call without it starts a new session."

// These caps hold whatever the owner's max_agents is. They stop a client that
// forgets its session, or loops, before it crowds out the others.
const (
	maxRESTSessions     = 32
	maxRESTStartsMinute = 20
	maxPendingCalls     = 8
	// maxPendingFrontCalls is higher because all of the Firecrawl front's clients share one session.
	maxPendingFrontCalls = 1000
)

const sweepInterval = 250 * time.Millisecond

// Transport is how an agent is connected.
type Transport string

// The transports. Local is a command of the owner's: `swarmtab mcp`, or a crawl. Firecrawl is the one session of
// that front.
const (
	REST      Transport = "rest"
	MCP       Transport = "mcp"
	Local     Transport = "local"
	Firecrawl Transport = "firecrawl"
)

// Config holds the dependencies of sessions.
type Config struct {
	Settings *settings.Store
	Spaces   *space.Store
	Policy   *policy.Policy
	Files    *files.Store
	Guard    *egress.Guard
	Browsers *render.Pool
	Queue    *queue.Engine
	Log      *slog.Logger
}

// Manager starts, finds and expires sessions.
type Manager struct {
	config Config
	stop   context.CancelFunc

	// opening is held while the front's session is found or started.
	opening sync.Mutex
	front   *Session

	mu sync.Mutex
	// sessions keeps a closing session, which still counts against the caps, until it has released everything.
	sessions   map[string]*Session
	holders    map[string]*Session // by space; nil while the owner changes it
	replays    []PastReplay
	restStarts []time.Time // within the last minute
	lastSeen   time.Time   // when there last was a session
	closed     bool
}

// NewManager returns a Manager that expires sessions until Close.
func NewManager(config Config) *Manager {
	ctx, stop := context.WithCancel(context.Background())
	m := &Manager{config: config, stop: stop, sessions: map[string]*Session{}, holders: map[string]*Session{}, lastSeen: time.Now()}
	go m.sweep(ctx)
	return m
}

// Start begins a session, or returns a *CapError.
func (m *Manager) Start(transport Transport, given policy.Given) (*Session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	if err := m.admit(transport, m.config.Settings.Get().MaxAgents, now); err != nil {
		return nil, err
	}
	kind := "agent"
	if transport == Firecrawl {
		kind = string(Firecrawl)
	}
	name := kind + "-" + strings.ToLower(rand.Text()[:6])
	ctx, cancel := context.WithCancel(context.Background())
	s := &Session{
		ID:        "s_" + strings.ToLower(rand.Text()),
		Name:      name,
		Transport: transport,
		Started:   now,
		Permits:   m.config.Policy.Enroll(name, given),
		Files:     m.config.Files.ForAgent(name),
		manager:   m,
		ctx:       ctx,
		cancel:    cancel,
		lastUsed:  now,
	}
	s.callsCtx, s.endCalls = context.WithCancel(ctx)
	s.Browser, s.Replay = s.newBrowser(), new(replay.Recorder)
	s.Browser.OnAction(s.beginAction)
	go s.followSettings()
	m.sessions[s.ID] = s
	m.config.Log.Info("session started", "agent", name, "transport", transport)
	return s, nil
}

func (m *Manager) admit(transport Transport, maxAgents int, now time.Time) error {
	const advice = " Close one that you no longer need with DELETE /v1/session, or wait. " + HeaderAdvice
	if m.closed {
		return &CapError{"The server is shutting down.", time.Second}
	}
	if len(m.sessions) >= maxAgents {
		message := fmt.Sprintf("%d agents are connected, and the owner's max_agents is %d.", len(m.sessions), maxAgents)
		if transport == Firecrawl {
			return &CapError{message + " The Firecrawl front counts as one more. Wait, or ask the owner to raise that setting.", 5 * time.Second}
		}
		return &CapError{message + advice, 5 * time.Second}
	}
	if transport != REST {
		return nil
	}
	open := 0
	for _, s := range m.sessions {
		if s.Transport == REST {
			open++
		}
	}
	if open >= maxRESTSessions {
		return &CapError{fmt.Sprintf("%d REST sessions are open, which is the limit.", open) + advice, 5 * time.Second}
	}
	m.restStarts = slices.DeleteFunc(m.restStarts, func(at time.Time) bool { return now.Sub(at) >= time.Minute })
	if len(m.restStarts) >= maxRESTStartsMinute {
		message := fmt.Sprintf("%d REST sessions started within a minute, which is the limit. %s", maxRESTStartsMinute, HeaderAdvice)
		return &CapError{message, m.restStarts[0].Add(time.Minute).Sub(now)}
	}
	m.restStarts = append(m.restStarts, now)
	return nil
}

// Find returns the live session with that ID, or an *UnknownError.
func (m *Manager) Find(id string) (*Session, error) {
	m.mu.Lock()
	s := m.sessions[id]
	m.mu.Unlock()
	if s == nil || s.ctx.Err() != nil || time.Now().After(s.Expires()) {
		return nil, &UnknownError{}
	}
	return s, nil
}

// All returns the sessions, oldest first.
func (m *Manager) All() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Values(m.sessions), func(a, b *Session) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Name, b.Name))
	})
}

// Holder returns the session that holds a space, or nil.
func (m *Manager) Holder(space string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.holders[space]
}

// IdleFor is how long there has been no session.
func (m *Manager) IdleFor() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.sessions) > 0 {
		return 0
	}
	return time.Since(m.lastSeen)
}

// Close ends every session and admits no more.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	m.stop()
	var closing sync.WaitGroup
	for _, s := range m.All() {
		closing.Go(s.Close)
	}
	closing.Wait()
}

// sweep polls, so that a change of the owner's lifetimes reaches open sessions.
func (m *Manager) sweep(ctx context.Context) {
	ticker := time.NewTicker(sweepInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			for _, s := range m.All() {
				if s.ctx.Err() == nil && now.After(s.Expires()) {
					go s.Close()
				}
			}
		}
	}
}

func (m *Manager) forget(s *Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.sessions, s.ID)
	maps.DeleteFunc(m.holders, func(_ string, holder *Session) bool { return holder == s })
	m.lastSeen = time.Now()
}

// CapError refuses a session or a call for now.
type CapError struct {
	Message    string
	RetryAfter time.Duration
}

func (e *CapError) Error() string { return e.Message }

// ErrorCode implements errcode.Coded.
func (*CapError) ErrorCode() errcode.Code { return errcode.TooMany }

// UnknownError reports a session that never existed, or has ended.
type UnknownError struct{}

func (*UnknownError) Error() string {
	return "That session is unknown or has ended, and its tabs and private jobs are gone. Call again with no session (no " + Header + " header) to start a new one; saved jobs come back with `space use`."
}

// ErrorCode implements errcode.Coded.
func (*UnknownError) ErrorCode() errcode.Code { return errcode.NotFound }
