package chrome

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// callTimeout bounds a call whose context has no deadline.
const callTimeout = 30 * time.Second

// EndError says why a session is over.
type EndError string

// The ways in which a session ends.
const (
	ErrClosed      EndError = "the tab or frame has closed"
	ErrCrashed     EndError = "the page crashed; open it again"
	ErrBrowserLost EndError = "the browser stopped unexpectedly; open the page again"
)

func (e EndError) Error() string { return string(e) }

// ErrorCode implements errcode.Coded.
func (EndError) ErrorCode() errcode.Code { return errcode.NotFound }

// Session is the cdp.Session of the browser, a page, an out-of-process frame or
// a worker. It is safe for concurrent use.
type Session struct {
	// Info describes the target as it was first seen. The TargetID of a page
	// or frame is also the ID of its top frame.
	Info target.Info
	// Parent is nil for the browser.
	Parent *Session

	link   *link
	id     target.SessionID
	life   context.Context
	cancel context.CancelCauseFunc
	sent   atomic.Int32

	mu        sync.Mutex
	children  []*Session
	listeners map[string][]*listener
}

func newSession(l *link, parent *Session, id target.SessionID, info target.Info) *Session {
	s := &Session{Info: info, Parent: parent, link: l, id: id, listeners: map[string][]*listener{}}
	s.life, s.cancel = context.WithCancelCause(context.Background())
	return s
}

// start lets the listeners above configure a paused target, then lets it run.
func (s *Session) start() {
	s.Parent.mu.Lock()
	s.Parent.children = append(s.Parent.children, s)
	s.Parent.mu.Unlock()
	if !s.link.opener.claims(s) {
		s.dispatch(started, nil)
	}
	if s.HasDocument() {
		Send(s, target.SetAutoAttach, attachPaused("iframe", "worker"))
	}
	Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (s *Session) end(cause EndError) {
	if s.Err() != nil {
		return
	}
	s.cancel(cause)
	for _, child := range s.Children() {
		child.end(cause)
	}
	delete(s.link.sessions, s.id)
	if s.Parent != nil {
		s.Parent.mu.Lock()
		s.Parent.children = slices.DeleteFunc(s.Parent.children, func(child *Session) bool { return child == s })
		s.Parent.mu.Unlock()
	}
	s.dispatch(ended, nil)
}

// HasDocument tells a page or frame from a worker.
func (s *Session) HasDocument() bool { return s.Info.Type == "page" || s.Info.Type == "iframe" }

// Children are the live sessions directly below s, oldest first.
func (s *Session) Children() []*Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.children)
}

// Done is closed when the session ends.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Err is nil while the session lives, and then an EndError.
func (s *Session) Err() error { return context.Cause(s.life) }

// Call runs a command; use it through cdp.Call. It fails as soon as the session
// ends, and after 30 seconds if ctx has no deadline.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	if err := s.Err(); err != nil {
		return err
	}
	timeout := callTimeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = time.Until(deadline)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	err := s.link.call(ctx, s.id, method, params, result)
	switch {
	case err == nil:
		return nil
	case s.Err() != nil:
		return s.Err()
	}
	return fmt.Errorf("%s: %w", method, err)
}

// Send issues a command and ignores its outcome. Commands run in the order in
// which they are sent. Unlike Call, it may be used inside a listener.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return
	}
	// chromedp waits for positive IDs only, and Chromium wants them unique within a session.
	msg := cdproto.Message{ID: int64(s.sent.Add(-1)), SessionID: s.id, Method: cdproto.MethodType(command.Method), Params: encoded}
	_ = s.link.PipeConn.Write(s.life, &msg) // a broken pipe ends the session
}
