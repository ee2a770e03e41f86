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

// EndError says why a target is over.
type EndError string

// The ways in which a target ends.
const (
	ErrClosed      EndError = "the tab or frame has closed"
	ErrCrashed     EndError = "the page crashed; open it again"
	ErrBrowserLost EndError = "the browser stopped unexpectedly; open the page again"
)

func (e EndError) Error() string { return string(e) }

// ErrorCode implements errcode.Coded.
func (EndError) ErrorCode() errcode.Code { return errcode.NotFound }

// Target is the cdp.Session of the browser, a page, an out-of-process frame or
// a worker. It is safe for concurrent use.
type Target struct {
	// Info describes the target as it was first seen. The TargetID of a page
	// or frame is also the ID of its top frame.
	Info target.Info
	// Parent is nil for the browser.
	Parent *Target

	link   *link
	id     target.SessionID
	life   context.Context
	cancel context.CancelCauseFunc
	sent   atomic.Int32

	mu        sync.Mutex
	children  []*Target
	listeners map[string][]*listener
}

func newTarget(l *link, parent *Target, id target.SessionID, info target.Info) *Target {
	t := &Target{Info: info, Parent: parent, link: l, id: id, listeners: map[string][]*listener{}}
	t.life, t.cancel = context.WithCancelCause(context.Background())
	return t
}

// start lets the listeners above configure a paused target, then lets it run.
func (t *Target) start() {
	t.Parent.mu.Lock()
	t.Parent.children = append(t.Parent.children, t)
	t.Parent.mu.Unlock()
	if !t.link.opener.claims(t) {
		t.dispatch(started, nil)
	}
	if t.HasDocument() {
		Send(t, target.SetAutoAttach, attachPaused("iframe", "worker"))
	}
	Send(t, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (t *Target) end(cause EndError) {
	if t.Err() != nil {
		return
	}
	t.cancel(cause)
	for _, child := range t.Children() {
		child.end(cause)
	}
	delete(t.link.targets, t.id)
	if t.Parent != nil {
		t.Parent.mu.Lock()
		t.Parent.children = slices.DeleteFunc(t.Parent.children, func(child *Target) bool { return child == t })
		t.Parent.mu.Unlock()
	}
	t.dispatch(ended, nil)
}

// HasDocument tells a page or frame from a worker.
func (t *Target) HasDocument() bool { return t.Info.Type == "page" || t.Info.Type == "iframe" }

// Children are the live targets directly below t, oldest first.
func (t *Target) Children() []*Target {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.children)
}

// Done is closed when the target ends.
func (t *Target) Done() <-chan struct{} { return t.life.Done() }

// Err is nil while the target lives, and then an EndError.
func (t *Target) Err() error { return context.Cause(t.life) }

// Call runs a command; use it through cdp.Call. It fails as soon as the target
// ends, and after 30 seconds if ctx has no deadline.
func (t *Target) Call(ctx context.Context, method string, params, result any) error {
	if err := t.Err(); err != nil {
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
	defer context.AfterFunc(t.life, cancel)()

	err := t.link.call(ctx, t.id, method, params, result)
	switch {
	case err == nil:
		return nil
	case t.Err() != nil:
		return t.Err()
	}
	return fmt.Errorf("%s: %w", method, err)
}

// Send issues a command and ignores its outcome. Commands run in the order in
// which they are sent. Unlike Call, it may be used inside a listener.
func Send[P, R any](t *Target, command cdp.Command[P, R], params P) {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return
	}
	// Negative IDs keep chromedp from waiting for the reply. Chromium requires them to be unique within a CDP session.
	msg := cdproto.Message{ID: int64(t.sent.Add(-1)), SessionID: t.id, Method: cdproto.MethodType(command.Method), Params: encoded}
	_ = t.link.PipeConn.Write(t.life, &msg) // a broken pipe ends the target
}
