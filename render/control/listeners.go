package control

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/errgroup"
)

const (
	// maxNewListeners bounds the round trips of one read; the next read takes up the rest.
	maxNewListeners = 5000
	// resolvesAtOnce keeps the pipe to the browser full.
	resolvesAtOnce = 32
)

type listenerKey struct {
	document string
	listeningNode
}

// listeningNode is a node that listens for the pointer. events names all that it listens for, with spaces between.
type listeningNode struct {
	id     cdp.BackendNodeID
	events string
}

func isPointerEvent(name string) bool {
	switch name {
	case "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup", "mouseenter", "mouseover", "drop":
		return true
	}
	return false
}

// noteListeners tells the page script which elements listen for the pointer.
// No script can see that for itself, and a plain div with a click listener is a control.
func (f *frame) noteListeners(ctx context.Context) error {
	defer f.release(ctx)
	nodes, err := f.newListeningNodes(ctx)
	if err != nil || len(nodes) == 0 {
		return err
	}
	elements := make([]*runtime.CallArgument, len(nodes))
	var group errgroup.Group
	group.SetLimit(resolvesAtOnce)
	for i, node := range nodes {
		group.Go(func() error {
			params := dom.ResolveNodeParams{BackendNodeID: node.id, ExecutionContextID: f.context, ObjectGroup: worldName}
			// A node that has gone, or that belongs to a child frame, does not resolve.
			if resolved, err := cdp.Call(ctx, f.session, dom.ResolveNode, params); err == nil && resolved.Object.ObjectID != "" {
				elements[i] = &runtime.CallArgument{ObjectID: resolved.Object.ObjectID}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var events []string
	for i, node := range nodes {
		if elements[i] != nil {
			events = append(events, node.events)
		}
	}
	encoded, err := json.Marshal(events)
	if err != nil {
		return err
	}
	elements = slices.DeleteFunc(elements, func(element *runtime.CallArgument) bool { return element == nil })
	if _, err := f.run(ctx, "(events, ...elements) => "+world+".noteListeners(elements, events)", slices.Insert(elements, 0, &runtime.CallArgument{Value: encoded})...); err != nil {
		return err
	}
	for _, node := range nodes {
		f.controller.numbers.listeners[listenerKey{f.document, node}] = true
	}
	return nil
}

func (f *frame) newListeningNodes(ctx context.Context) ([]listeningNode, error) {
	document, err := f.pagesDocument(ctx)
	if err != nil {
		return nil, f.failure(ctx, err)
	}
	defer cdp.Call(ctx, f.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: document}) //nolint:errcheck // it goes with its page anyway
	found, err := cdp.Call(ctx, f.session, domdebugger.GetEventListeners,
		domdebugger.GetEventListenersParams{ObjectID: document, Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil {
		return nil, f.failure(ctx, err)
	}
	var order []cdp.BackendNodeID
	events := map[cdp.BackendNodeID][]string{}
	for _, listener := range found.Listeners {
		id := listener.BackendNodeID
		if events[id] = append(events[id], listener.Type); len(events[id]) == 1 {
			order = append(order, id)
		}
	}
	var nodes []listeningNode
	for _, id := range order {
		node := listeningNode{id, strings.Join(events[id], " ")}
		if slices.ContainsFunc(events[id], isPointerEvent) && !f.controller.numbers.listeners[listenerKey{f.document, node}] {
			nodes = append(nodes, node)
		}
	}
	return nodes[:min(len(nodes), maxNewListeners)], nil
}

// pagesDocument returns the document object of the page's main world. If asked for listeners from an isolated world,
// Chromium mixes the two worlds' objects and may crash.
func (f *frame) pagesDocument(ctx context.Context) (runtime.RemoteObjectID, error) {
	ours, err := f.run(ctx, "() => document")
	if err != nil {
		return "", err
	}
	described, err := cdp.Call(ctx, f.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: ours.ObjectID, Depth: new(int64(0))})
	if err != nil {
		return "", err
	}
	// Without an object group, Chromium does not describe each handler, which is most of the cost.
	theirs, err := cdp.Call(ctx, f.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
	if err != nil {
		return "", err
	}
	return theirs.Object.ObjectID, nil
}
