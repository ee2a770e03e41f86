package browse

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const scriptObjects = "swarmtab-script"

//go:embed result.js
var resultScript string

// Script evaluates an expression among the page's own scripts and gives its
// value as JSON, with secrets masked. granted is asked about the page's origin.
func (d *Driver) Script(ctx context.Context, expression string, granted Granted) (value json.RawMessage, err error) {
	err = d.use(ctx, func(ctx context.Context, t *tab) error {
		if err := t.controls.NoteSecrets(ctx); err != nil {
			return err
		}
		if err := granted.require(originOf(t.Document().URL)); err != nil {
			return err
		}
		d.update(func() { d.scripted = true })
		d.foretell()("run a script")
		defer chrome.Send(t.Target, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: scriptObjects})
		value, err = d.evaluate(ctx, t, expression)
		return err
	})
	if err != nil {
		return nil, err
	}
	return d.secrets.HideInJSON(value)
}

func (d *Driver) evaluate(ctx context.Context, t *tab, expression string) (json.RawMessage, error) {
	if trimmed := strings.TrimSpace(expression); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") && !strings.Contains(trimmed, ";") {
		expression = "(" + trimmed + ")" // read it as an object, as a console does, and not as a block
	}
	deadline, _ := ctx.Deadline()
	evaluated, err := cdp.Call(ctx, t, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ObjectGroup: scriptObjects, ReplMode: new(true), AwaitPromise: new(true), Silent: new(true),
		// Chromium then stops an endless loop itself, which leaves the tab usable.
		Timeout: runtime.TimeDelta(time.Until(deadline).Milliseconds() + 1),
	})
	if err := d.scriptFailure(err, evaluated.ExceptionDetails); err != nil {
		return nil, err
	}
	switch result := evaluated.Result; {
	case result.UnserializableValue != "":
		return json.Marshal(result.UnserializableValue)
	case result.ObjectID == "" && len(result.Value) == 0:
		return json.RawMessage("null"), nil
	case result.ObjectID == "":
		return json.RawMessage(result.Value), nil
	}
	written, err := cdp.Call(ctx, t, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: resultScript, ObjectID: evaluated.Result.ObjectID, AwaitPromise: new(true), Silent: new(true), ObjectGroup: scriptObjects,
	})
	if !time.Now().Before(deadline) {
		// A function, or a getter of the value, may be in an endless loop. If none is, the empty script is the one stopped.
		chrome.Send(t.Target, runtime.TerminateExecution, cdp.Empty{})
		chrome.Send(t.Target, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	}
	if err := d.scriptFailure(err, written.ExceptionDetails); err != nil {
		return nil, err
	}
	var text string
	if json.Unmarshal(written.Result.Value, &text) != nil || !json.Valid([]byte(text)) {
		return nil, errcode.Errorf(errcode.InvalidArguments, "expression: its value cannot be written as JSON on this page; return a string")
	}
	return json.RawMessage(text), nil
}

func (d *Driver) scriptFailure(err error, thrown *runtime.ExceptionDetails) error {
	if refused, ok := errors.AsType[*cdproto.Error](err); ok {
		return errcode.Errorf(errcode.Timeout, "the script did not finish (%s), so its outcome is unknown; read the page before repeating it", refused.Message)
	}
	if err != nil || thrown == nil {
		return err
	}
	message := thrown.Text
	if thrown.Exception != nil {
		message = cmp.Or(thrown.Exception.Description, string(thrown.Exception.Value), message)
	}
	message, _, _ = strings.Cut(d.secrets.Hide(message), "\n    at ")
	return errcode.Errorf(errcode.InvalidArguments, "expression: it threw %.500s", message)
}
