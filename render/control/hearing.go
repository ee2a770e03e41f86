package control

import (
	"context"
	"regexp"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/errgroup"
)

// eventPathScript gives the window and the nodes through which an element's events pass, as far as 64 of them, with
// the element itself first.
const eventPathScript = `function () {
	const path = [];
	for (let at = this; at && path.length < 64; at = at.parentElement ?? at.getRootNode().host) path.push(at);
	return [...path, document, window];
}`

// A listener collects text if its source both reads a key's character and measures or gathers something. One for
// shortcuts only compares, and a framework's only passes the event on.
var (
	readsCharacter = regexp.MustCompile(`\bkey\b|[cC]harCode`)
	gathers        = regexp.MustCompile(`\.length\b|\+=|\.push\(|fromCharCode`)
)

// hearing says who listens for the keys that are pressed in an element.
type hearing struct {
	// own and around are set for a listener on the element, and for one on anything that holds it.
	own, around bool
	// collects is set if one of them collects text.
	collects bool
}

// hearing finds the key listeners of an element. One that cannot be asked has none.
func (e *element) hearing(ctx context.Context) (heard hearing) {
	_ = e.frame.inPageWorld(ctx, e.Handle, func(field runtime.RemoteObjectID) error {
		path, err := cdp.Call(ctx, e.frame.session, runtime.CallFunctionOn,
			runtime.CallFunctionOnParams{FunctionDeclaration: eventPathScript, ObjectID: field, Silent: new(true)})
		if err != nil {
			return err
		}
		nodes, err := cdp.Call(ctx, e.frame.session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: path.Result.ObjectID, OwnProperties: new(true)})
		if err != nil {
			return err
		}
		sources := make([][]string, len(nodes.Result))
		var group errgroup.Group
		for i, node := range nodes.Result {
			if node.Value != nil && node.Value.ObjectID != "" {
				group.Go(func() error {
					sources[i] = e.frame.keyListeners(ctx, node.Value.ObjectID)
					return nil
				})
			}
		}
		err = group.Wait()
		for i := range sources {
			for _, source := range sources[i] {
				heard.own, heard.around = heard.own || i == 0, heard.around || i > 0
				heard.collects = heard.collects || readsCharacter.MatchString(source) && gathers.MatchString(source)
			}
		}
		return err
	})
	return heard
}

// keyListeners gives the source of each key listener on target. One that captures passively only watches for
// activity, as that of ../activity/watch.js does.
func (f *frame) keyListeners(ctx context.Context, target runtime.RemoteObjectID) (sources []string) {
	found, err := cdp.Call(ctx, f.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: target})
	if err != nil {
		return nil
	}
	for _, listener := range found.Listeners {
		isKey := listener.Type == "keydown" || listener.Type == "keypress" || listener.Type == "keyup"
		if isKey && listener.Handler != nil && (!listener.Passive || !listener.UseCapture) {
			sources = append(sources, listener.Handler.Description)
		}
	}
	return sources
}
