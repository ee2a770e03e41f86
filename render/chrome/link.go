package chrome

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// link is the transport under a chromedp.Browser that lets it serve the
// sessions which Chromium attaches by itself.
//
// Only such a session can hold a popup, frame or worker until its headers, user
// agent and dialog handling are in place. A chromedp.Target cannot take one
// over: it opens a second session, once the target is already running.
type link struct {
	*chromedp.PipeConn
	browser *chromedp.Browser
	opener  opener
	// sessions belongs to the goroutine that reads the pipe. The browser's own has the empty ID.
	sessions map[target.SessionID]*Session
}

// addressSeparator joins a session's ID to a method on the way through chromedp.
const addressSeparator = "/"

// connect returns the browser's own session.
func connect(pipe *chromedp.PipeConn) (*Session, error) {
	l := &link{PipeConn: pipe, sessions: map[target.SessionID]*Session{}}
	root := l.open(nil, "", target.Info{Type: "browser"})
	// A broken pipe already fails every call with ErrBrowserLost.
	quiet := chromedp.WithBrowserErrorf(func(string, ...any) {})
	var err error
	l.browser, err = chromedp.NewBrowserTransport(context.Background(), l, quiet)
	return root, err
}

func (l *link) call(ctx context.Context, id target.SessionID, method string, params, result any) error {
	return l.browser.Call(ctx, string(id)+addressSeparator+method, params, result)
}

// Write addresses a command from call to its session.
func (l *link) Write(ctx context.Context, msg *cdproto.Message) error {
	id, method, _ := strings.Cut(string(msg.Method), addressSeparator)
	msg.SessionID, msg.Method = target.SessionID(id), cdproto.MethodType(method)
	return l.PipeConn.Write(ctx, msg)
}

// Read returns the next reply, after handing the events before it to their sessions.
func (l *link) Read(ctx context.Context, msg *cdproto.Message) error {
	for {
		*msg = cdproto.Message{}
		if err := l.PipeConn.Read(ctx, msg); err != nil {
			l.sessions[""].end(ErrBrowserLost)
			return err
		}
		if msg.ID != 0 {
			msg.SessionID = ""
			return nil
		}
		if session := l.sessions[msg.SessionID]; session != nil {
			session.dispatch(string(msg.Method), msg.Params)
		}
	}
}

func (l *link) open(parent *Session, id target.SessionID, info target.Info) *Session {
	s := newSession(l, parent, id, info)
	l.sessions[id] = s
	On(s, target.AttachedToTarget, func(ev target.EventAttachedToTarget) {
		l.open(s, ev.SessionID, *ev.TargetInfo).start()
	})
	On(s, target.DetachedFromTarget, func(ev target.EventDetachedFromTarget) {
		if child := l.sessions[ev.SessionID]; child != nil {
			child.end(ErrClosed)
		}
	})
	if s.HasDocument() {
		// Chromium never answers the calls that a crashed renderer owes.
		On(s, inspector.TargetCrashed, func(inspector.EventTargetCrashed) {
			s.end(ErrCrashed)
			Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
		})
	}
	// A service worker that slept wakes paused.
	On(s, inspector.TargetReloadedAfterCrash, func(inspector.EventTargetReloadedAfterCrash) {
		Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	return s
}

// attachPaused asks for a session with each new target of these types, and for the target to wait.
func attachPaused(types ...string) target.SetAutoAttachParams {
	filter := make(target.Filter, len(types))
	for i, name := range types {
		filter[i].Type = name
	}
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}
