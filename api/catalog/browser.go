package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (c *Catalog) browserTools() []tool.Tool {
	return []tool.Tool{
		c.openTool(), readTool(), clickTool(), typeTool(), selectTool(), checkTool(), pressTool(), scrollTool(),
		navTool(), c.tabsTool(), waitTool(), dialogTool(), screenshotTool(), settingsTool(), logsTool(), c.filesTool(),
	}
}

// inBrowser wraps the handler of a call that uses the agent's browser. It refuses the call while ask_human is pending,
// and adds to the reply what pages have done meanwhile and which origins they were refused.
func inBrowser[Args any](handle tool.Handler[Args]) tool.Handler[Args] {
	return func(ctx context.Context, call *tool.Call, args Args) (tool.Result, error) {
		if call.Session.Permits.AwaitsHuman() {
			return tool.Result{}, errcode.Errorf(errcode.HumanControl, "The owner has the browser until ask_human is answered. Wait for that call, or repeat it.")
		}
		browser := call.Session.Browser
		result, err := handle(ctx, call, args)
		notes := collectAnswer(call.Session.Permits)
		news := browser.TakeNews()
		if len(news) > 0 {
			notes += "\nMeanwhile:\n" + tool.Untrusted(strings.Join(news, "\n"))
		}
		refused := slices.DeleteFunc(browser.TakeRefused(), call.Session.Permits.Network().Allows) // the owner may have allowed one since
		if len(refused) > 0 {
			notes += "\nRefused for lack of an allow_local grant: " + strings.Join(refused, ", ") + ". Opening such an address asks the owner for it."
		}
		if err != nil {
			described := tool.Describe(err)
			return result, errcode.Errorf(described.Code, "%s", browser.Hide(described.Message)+notes)
		}
		result.Text, result.Notices = result.Text+notes, append(result.Notices, news...)
		if len(refused) > 0 && result.Data != nil {
			result.Data = extended{result.Data, map[string]any{"refused": refused}}
		}
		return result, nil
	}
}

// extended is a JSON object followed by the members of another.
type extended struct{ object, more any }

func (e extended) MarshalJSON() ([]byte, error) {
	object, err := tool.JSON(e.object)
	more, moreErr := tool.JSON(e.more)
	if err = errors.Join(err, moreErr); err != nil || string(more) == "{}" {
		return object, err
	}
	return slices.Concat(object[:len(object)-1], []byte(","), more[1:]), nil
}

// gated runs an operation whose targets are known only once it sees the page. Each time the operation stops at a target
// that is not granted, gated asks the gate and starts it over.
func gated[T any](ctx context.Context, call *tool.Call, gate policy.Gate, operate func(browse.Granted) (T, error)) (T, error) {
	var passed []string
	for {
		result, err := operate(func(target string) bool { return slices.Contains(passed, target) })
		ungranted, stopped := errors.AsType[*browse.UngrantedError](err)
		if !stopped {
			return result, err
		}
		if err := call.Gate(ctx, gate, ungranted.Target); err != nil {
			return result, err
		}
		passed = append(passed, ungranted.Target)
	}
}

// gatedWhenLoggedIn is like gated, but applies the gate only while pages may show the owner's secrets.
func gatedWhenLoggedIn[T any](ctx context.Context, call *tool.Call, gate policy.Gate, operate func(browse.Granted) (T, error)) (result T, err error) {
	applies, err := call.Session.HoldsOwnersSecrets(ctx)
	switch {
	case err != nil:
		return result, err
	case !applies:
		return operate(nil)
	}
	return gated(ctx, call, gate, operate)
}

// elementRef is an argument that is a control number or a CSS selector.
type elementRef struct{ control.Ref }

// Schema implements tool.Described.
func (elementRef) Schema() tool.Schema {
	return tool.Schema{AnyOf: []tool.Schema{{Type: "integer"}, {Type: "string"}}}
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *elementRef) UnmarshalJSON(raw []byte) error {
	var number float64
	var text string
	switch {
	case json.Unmarshal(raw, &number) == nil && number >= 0 && number == float64(int32(number)):
		r.Ref = control.Number(int(number))
	case json.Unmarshal(raw, &text) == nil && strings.TrimSpace(text) != "":
		r.Ref = control.ParseRef(text)
	default:
		return fmt.Errorf("must be a control number from a read or a CSS selector, not %.40s", raw)
	}
	return nil
}

// optional gives the reference of an argument that may be absent.
func (r *elementRef) optional() *control.Ref {
	if r == nil {
		return nil
	}
	return &r.Ref
}
