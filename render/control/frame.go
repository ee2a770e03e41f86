package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

const (
	worldName = "swarmtab-control"
	// world is where script/main.js leaves its entry points.
	world = `globalThis[Symbol.for("swarmtab")]`
	// preloaded is where preload leaves the installer.
	preloaded = `globalThis[Symbol.for("swarmtab.install")]`

	// frameTimeout keeps one stuck frame from holding up a read of the page around it.
	frameTimeout = 3 * time.Second
	// maxFrameDepth bounds the recursion into pages that embed themselves.
	maxFrameDepth = 8
)

// frame is our isolated world in one document.
type frame struct {
	controller *Controller
	session    cdp.Session
	context    runtime.ExecutionContextID
	document   string
	// parent is the enclosing frame, or nil at the top. owner is the handle of this frame's element in parent.
	parent *frame
	owner  int
	depth  int
}

func (f *frame) enter(ctx context.Context, id cdp.FrameID) error {
	created, err := cdp.Call(ctx, f.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: id, WorldName: worldName})
	if err != nil {
		return f.failure(ctx, err)
	}
	f.context = created.ExecutionContextID
	found, err := f.run(ctx, "() => "+world+"?.documentID ?? "+preloaded+"?.()")
	if err == nil && len(found.Value) == 0 {
		found, err = f.run(ctx, installer())
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(found.Value, &f.document)
}

// isCurrent reports whether the frame still holds the document that was entered.
func (f *frame) isCurrent(ctx context.Context) bool {
	found, err := f.run(ctx, fmt.Sprintf("() => %s?.documentID === %q", world, f.document))
	return err == nil && string(found.Value) == "true"
}

// child enters the frame whose element has the given handle.
func (f *frame) child(ctx context.Context, handle int) (*frame, error) {
	if f.depth >= maxFrameDepth {
		return nil, fmt.Errorf("frames are nested more than %d deep", maxFrameDepth)
	}
	object, err := f.object(ctx, handle)
	if err != nil {
		return nil, err
	}
	defer f.release(ctx)
	described, err := cdp.Call(ctx, f.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object})
	if err != nil {
		return nil, f.failure(ctx, err)
	}
	child := &frame{controller: f.controller, session: f.session, parent: f, owner: handle, depth: f.depth + 1}
	if own := f.controller.remote(described.Node.FrameID); own != nil {
		child.session = own
	}
	return child, child.enter(ctx, described.Node.FrameID)
}

// each visits f and the visible frames inside it. A child frame that is stuck or goes away is skipped.
func (f *frame) each(ctx context.Context, visit func(context.Context, *frame) error) error {
	if err := visit(ctx, f); err != nil {
		return err
	}
	var handles []int
	if err := f.call(ctx, &handles, "frames"); err != nil {
		return err
	}
	for _, handle := range handles {
		_ = f.inChild(ctx, handle, func(ctx context.Context, child *frame) error { return child.each(ctx, visit) })
	}
	return ctx.Err()
}

// inChild runs visit in a child frame, for a bounded time.
func (f *frame) inChild(ctx context.Context, handle int, visit func(context.Context, *frame) error) error {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	child, err := f.child(ctx, handle)
	if err != nil {
		return err
	}
	return visit(ctx, child)
}

// call runs one of the operations of script/main.js. result may be nil.
func (f *frame) call(ctx context.Context, result any, operation string, args ...any) error {
	encoded, err := json.Marshal([]any{f.document, operation, append([]any{}, args...), f.controller.Secrets.ShowsEntries()})
	if err != nil {
		return err
	}
	returned, err := f.dispatch(ctx, operation, encoded)
	if err != nil {
		return err
	}
	if len(returned.Value) == 0 {
		return &refusal{Reason: reasonGone} // a new process has given the context's ID to another document
	}
	// The reply travels as one string, which Chromium passes on many times faster than a tree of objects.
	var text string
	if err := json.Unmarshal(returned.Value, &text); err != nil {
		return err
	}
	reply := struct {
		Value   any
		Refusal *refusal
		Secrets []string
		Signs
	}{Value: result}
	if err := json.Unmarshal([]byte(text), &reply); err != nil {
		return err
	}
	if !f.controller.halfTyped {
		f.controller.Secrets.Seen(reply.Secrets...)
	}
	f.controller.signs.Changed = f.controller.signs.Changed || reply.Changed
	f.controller.signs.Downloads += reply.Downloads
	if reply.Refusal != nil {
		return reply.Refusal.orBound()
	}
	return nil
}

// object gives the protocol's reference to an element, which lasts until release.
func (f *frame) object(ctx context.Context, handle int) (runtime.RemoteObjectID, error) {
	found, err := f.run(ctx, fmt.Sprintf("() => %s.element(%d)", world, handle))
	if err != nil {
		return "", err
	}
	return found.ObjectID, nil
}

func (f *frame) release(ctx context.Context) {
	// A failure means that the document has gone, and its objects with it.
	_, _ = cdp.Call(ctx, f.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: worldName})
}

func (f *frame) run(ctx context.Context, function string, args ...*runtime.CallArgument) (*runtime.RemoteObject, error) {
	reply, err := cdp.Call(ctx, f.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, Arguments: args, ExecutionContextID: f.context,
		AwaitPromise: new(true), Silent: new(true), ObjectGroup: worldName,
	})
	return f.outcome(ctx, reply.Result, reply.ExceptionDetails, err)
}

func (f *frame) outcome(ctx context.Context, result *runtime.RemoteObject, thrown *runtime.ExceptionDetails, err error) (*runtime.RemoteObject, error) {
	if err != nil {
		return nil, f.failure(ctx, err)
	}
	if thrown != nil {
		if thrown.Exception != nil {
			return nil, fmt.Errorf("page script: %s", thrown.Exception.Description)
		}
		return nil, fmt.Errorf("page script: %s", thrown.Text)
	}
	return result, nil
}

// failure maps a protocol error, or the end of a child frame's own CDP session, to reasonGone.
func (f *frame) failure(ctx context.Context, err error) error {
	if _, protocol := errors.AsType[*cdproto.Error](err); ctx.Err() == nil && (protocol || f.session != f.controller.tab) {
		return &refusal{Reason: reasonGone}
	}
	return err
}
