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

// link is the transport under a chromedp.Browser. It routes messages for the targets that Chromium attaches by
// itself.
//
// Only an auto-attached CDP session can keep a popup, frame or worker paused until its headers, user agent and
// dialog handling are in place. A chromedp.Target cannot use one: it opens a second CDP session, once the target is
// already running.
type link struct {
	*chromedp.PipeConn
	browser *chromedp.Browser
	opener  opener
	// targets belongs to the goroutine that reads the pipe. The browser's own target has the empty ID.
	targets map[target.SessionID]*Target
}

// addressSeparator joins a CDP session's ID to a method name, so that both pass through chromedp.
const addressSeparator = "/"

// connect returns the browser's own target.
func connect(pipe *chromedp.PipeConn) (*Target, error) {
	l := &link{PipeConn: pipe, targets: map[target.SessionID]*Target{}}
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

// Write moves the CDP session ID from a command's method name to its SessionID field, and sends the command.
func (l *link) Write(ctx context.Context, msg *cdproto.Message) error {
	id, method, _ := strings.Cut(string(msg.Method), addressSeparator)
	msg.SessionID, msg.Method = target.SessionID(id), cdproto.MethodType(method)
	return l.PipeConn.Write(ctx, msg)
}

// Read returns the next reply, after handing the events before it to their targets.
func (l *link) Read(ctx context.Context, msg *cdproto.Message) error {
	for {
		*msg = cdproto.Message{}
		if err := l.PipeConn.Read(ctx, msg); err != nil {
			l.targets[""].end(ErrBrowserLost)
			return err
		}
		if msg.ID != 0 {
			msg.SessionID = ""
			return nil
		}
		if to := l.targets[msg.SessionID]; to != nil {
			to.dispatch(string(msg.Method), msg.Params)
		}
	}
}

func (l *link) open(parent *Target, id target.SessionID, info target.Info) *Target {
	t := newTarget(l, parent, id, info)
	l.targets[id] = t
	On(t, target.AttachedToTarget, func(ev target.EventAttachedToTarget) {
		l.open(t, ev.SessionID, *ev.TargetInfo).start()
	})
	On(t, target.DetachedFromTarget, func(ev target.EventDetachedFromTarget) {
		if child := l.targets[ev.SessionID]; child != nil {
			child.end(ErrClosed)
		}
	})
	if t.HasDocument() {
		// Chromium never answers the pending calls of a crashed renderer.
		On(t, inspector.TargetCrashed, func(inspector.EventTargetCrashed) {
			t.end(ErrCrashed)
			Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
		})
	}
	// An idle service worker is paused again when it restarts.
	On(t, inspector.TargetReloadedAfterCrash, func(inspector.EventTargetReloadedAfterCrash) {
		Send(t, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	return t
}

// attachPaused asks Chromium to attach a CDP session to each new target of these types, and to pause the target.
func attachPaused(types ...string) target.SetAutoAttachParams {
	filter := make(target.Filter, len(types))
	for i, name := range types {
		filter[i].Type = name
	}
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}
