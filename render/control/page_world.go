package control

import (
	"context"
	_ "embed"
	"encoding/json"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// What an isolated world cannot see: an editor's model, and who listens for keys.

//go:embed editor_text.js
var editorTextScript string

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
