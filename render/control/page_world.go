package control

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"
)

// What an isolated world cannot see: an editor's model, and who listens for keys.

//go:embed editor_text.js
var editorTextScript string

// eventPathScript gives the nodes through which an element's events pass, as far as 64 of them, and the window.
const eventPathScript = `function () {
	const path = [window, document];
	for (let at = this; at && path.length < 64; at = at.parentElement ?? at.getRootNode().host) path.push(at);
	return path;
}`

// inPageWorld runs use on the page's own reference to an element.
func (f *frame) inPageWorld(ctx context.Context, handle int, use func(runtime.RemoteObjectID) error) error {
	defer f.release(ctx)
	ours, err := f.object(ctx, handle)
	if err != nil {
		return err
	}
	described, err := cdp.Call(ctx, f.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: ours, Depth: new(int64(0))})
	if err != nil {
		return err
	}
	theirs, err := cdp.Call(ctx, f.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID, ObjectGroup: worldName})
	if err != nil {
		return err
	}
	return use(theirs.Object.ObjectID)
}

// editorText gives the whole text of a code editor, if the editor tells it.
func (f *frame) editorText(ctx context.Context, handle int) (text string, told bool) {
	err := f.inPageWorld(ctx, handle, func(editor runtime.RemoteObjectID) error {
		reply, err := cdp.Call(ctx, f.session, runtime.CallFunctionOn,
			runtime.CallFunctionOnParams{FunctionDeclaration: editorTextScript, ObjectID: editor, Silent: new(true)})
		if err != nil {
			return err
		}
		return json.Unmarshal(reply.Result.Value, &text)
	})
	return text, err == nil
}

// editorTexts gives the whole texts of a document's code editors, by their handles.
func (f *frame) editorTexts(ctx context.Context) map[int]string {
	var handles []int
	_ = f.call(ctx, &handles, "codeEditors") // the snapshot that follows reports a failure
	texts := map[int]string{}
	for _, handle := range handles {
		if text, told := f.editorText(ctx, handle); told {
			texts[handle] = text
		}
	}
	return texts
}

// hearsKeys reports whether the element has a key listener. With around, one on anything that holds it counts too.
func (e *element) hearsKeys(ctx context.Context, around bool) (hears bool) {
	f := e.frame
	_ = f.inPageWorld(ctx, e.Handle, func(field runtime.RemoteObjectID) error { // a field that cannot be asked is an ordinary one
		if hears = f.hasKeyListener(ctx, field); hears || !around {
			return nil
		}
		path, err := cdp.Call(ctx, f.session, runtime.CallFunctionOn,
			runtime.CallFunctionOnParams{FunctionDeclaration: eventPathScript, ObjectID: field, Silent: new(true)})
		if err != nil {
			return err
		}
		nodes, err := cdp.Call(ctx, f.session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: path.Result.ObjectID, OwnProperties: new(true)})
		if err != nil {
			return err
		}
		hears = slices.ContainsFunc(nodes.Result, func(node *runtime.PropertyDescriptor) bool {
			return node.Value != nil && node.Value.ObjectID != "" && f.hasKeyListener(ctx, node.Value.ObjectID)
		})
		return nil
	})
	return hears
}

func (f *frame) hasKeyListener(ctx context.Context, target runtime.RemoteObjectID) bool {
	found, err := cdp.Call(ctx, f.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: target})
	return err == nil && slices.ContainsFunc(found.Listeners, func(listener *domdebugger.EventListener) bool {
		return listener.Type == "keydown" || listener.Type == "keypress" || listener.Type == "keyup"
	})
}
