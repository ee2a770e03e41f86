package session

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/replay"
)

// Session is one agent and all that it owns. It is safe for concurrent use.
type Session struct {
	// ID is the agent's unguessable handle. Name is what the owner and the logs see.
	ID, Name  string
	Transport Transport
	Started   time.Time
	Permits   *policy.Permits
	Files     files.Folder
	Browser   *browse.Driver
	Replay    *replay.Recorder

	manager   *Manager
	ctx       context.Context
	cancel    context.CancelFunc
	working   sync.WaitGroup
	closeOnce sync.Once

	// switching is held for writing while the agent changes space or closes, and
	// for reading by whatever must stay in one space.
	switching sync.RWMutex
	// choosing serialises the calls that change space, including their wait for approval.
	choosing sync.Mutex
	// enforcing is held while the agent's right to its space's login is checked, and while it is put out.
	enforcing sync.Mutex

	// handover is held while the browser passes between the agent and the owner.
	handover     sync.Mutex
	resumeReplay func()
	// answered is when the owner last answered a request for help.
	answered time.Time

	concealing sync.Mutex
	concealed  []os.FileInfo

	mu    sync.Mutex
	space string
	// foundEmpty is the revision of the settings at which the agent found its space with no login, or else zero. A login
	// made since is the agent's own, and needs no approval.
	foundEmpty int64
	// undecided is true from a takeover until the owner says whether the agent may keep what they did in its browser.
	undecided bool
	// ownerActed says that the owner has used the browser in this takeover.
	ownerActed bool
	// earlierLogin is a private agent's login from before a takeover. Its next browser starts with it after a refusal.
	earlierLogin identity.Login
	// callsCtx ends with the session, or when the agent is put out of its space. It is then replaced.
	callsCtx context.Context
	endCalls context.CancelFunc
	eviction error

	calls       int
	connections int
	lastUsed    time.Time
	lastCall    Call
	leaving     bool
	siteMap     *Map
	mapExpiry   *time.Timer
}

// Call is a finished tool call, for the owner to see.
type Call struct {
	Tool    string    `json:"tool"`
	Outcome string    `json:"outcome"`
	At      time.Time `json:"at"`
}

// Context ends when the session begins to close.
func (s *Session) Context() context.Context { return s.ctx }

// Space is the space that the agent holds, or empty while it is private.
func (s *Session) Space() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.space
}

// Enter admits a call, or returns a *CapError. Call leave before answering;
// calling it again does nothing.
func (s *Session) Enter() (leave func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	most := maxPendingCalls
	if s.Transport == Firecrawl {
		most = maxPendingFrontCalls
	}
	if s.calls >= most {
		return nil, &CapError{fmt.Sprintf("This session has %d calls pending, which is the limit. Wait for one to finish.", s.calls), time.Second}
	}
	return s.occupy(&s.calls), nil
}

// Connect keeps the session from going idle while a connection is open.
func (s *Session) Connect() (disconnect func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.occupy(&s.connections)
}

// occupy counts a use of the session. The caller holds s.mu.
func (s *Session) occupy(count *int) (release func()) {
	*count++
	return sync.OnceFunc(func() {
		s.mu.Lock()
		*count--
		s.lastUsed = time.Now()
		leaving := s.leaving
		s.mu.Unlock()
		if leaving {
			s.Close()
		}
	})
}

// Bind returns a context that also ends with the session, or when the agent is put out of its space. Close waits for
// done, so that no call creates anything for the agent after its cleanup.
func (s *Session) Bind(ctx context.Context) (bound context.Context, done context.CancelFunc) {
	bound, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.callsCtx.Err() != nil {
		cancel()
		return bound, cancel
	}
	s.working.Add(1)
	forget := context.AfterFunc(s.callsCtx, cancel)
	return bound, sync.OnceFunc(func() {
		forget()
		cancel()
		s.working.Done()
	})
}

// Expires is when the session ends if nothing more happens.
func (s *Session) Expires() time.Time {
	current := s.manager.config.Settings.Get()
	s.mu.Lock()
	defer s.mu.Unlock()
	idleSince := s.lastUsed
	if s.calls > 0 || s.connections > 0 {
		idleSince = time.Now()
	}
	idleEnd, lifeEnd := idleSince.Add(current.Grace()), s.Started.Add(current.MaxLife())
	// The front's clients know of no session, so its age alone must not end their calls.
	if idleEnd.Before(lifeEnd) || s.Transport == Firecrawl && s.calls > 0 {
		return idleEnd
	}
	return lifeEnd
}

// NoteCall records how a call ended.
func (s *Session) NoteCall(tool, outcome string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastCall = Call{tool, outcome, time.Now()}
}

// LastCall is the latest finished call; it is zero before the first.
func (s *Session) LastCall() Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastCall
}

// CloseAfterCall closes the session when the call ends. A tool's handler must use it, since Close waits for handlers.
func (s *Session) CloseAfterCall() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leaving = true
}

// Close ends the session, and returns once its slot and its space are free.
func (s *Session) Close() {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.cancel()
		s.mu.Unlock()
		s.working.Wait()

		s.switching.Lock()
		defer s.switching.Unlock()
		log := s.manager.config.Log.With("agent", s.Name)
		if !s.Permits.AwaitsHuman() { // a login made for a request that was never answered is not saved
			s.keepOwnersWork()
		}
		s.Permits.Withdraw()
		s.Browser.Close()
		ctx, cancel := context.WithTimeout(context.Background(), saveTimeout)
		defer cancel()
		if err := s.manager.config.Queue.Agents.Close(ctx, s.Holder()); err != nil {
			log.Warn("could not pause an agent's saved jobs", "error", err)
		}
		if err := s.Files.Discard(); err != nil {
			log.Warn("could not delete an agent's files", "error", err)
		}
		s.manager.keepReplay(s)
		s.manager.forget(s)
		log.Info("session ended")
	})
}
