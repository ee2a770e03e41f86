package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"time"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
)

// Key-by-key typing is refused beyond these limits, since a timeout would leave the field half filled.
const (
	maxTypedChars = 2000
	maxTypingTime = 20 * time.Second
)

type typeArgs struct {
	Ref     elementRef `json:"ref" required:"true" help:"control number, or CSS"`
	Text    string     `json:"text" required:"true"`
	Submit  bool       `json:"submit"`
	Typed   bool       `json:"typed"`
	DelayMS int        `json:"delay_ms" min:"0" max:"1000"`
	Append  bool       `json:"append"`
}

func typeTool() tool.Tool {
	return tool.New("type",
		"Replace a field's text (or append), and report what it kept. submit presses Enter after. typed sends single keys, for fields that need them. "+
			"Also sets date (2026-10-17), time, range and color inputs.",
		tool.Acts, inBrowser(func(ctx context.Context, call *tool.Call, args typeArgs) (tool.Result, error) {
			typing := control.Typing{
				Text: args.Text, Append: args.Append, Submit: args.Submit,
				Keys: args.Typed || args.DelayMS > 0, Delay: time.Duration(args.DelayMS) * time.Millisecond,
			}
			switch keys := utf8.RuneCountInString(args.Text); {
			case typing.Keys && keys > maxTypedChars:
				return tool.Result{}, tool.Invalid("text", "typed takes at most %d characters; leave typed out, or send the rest with append", maxTypedChars)
			case time.Duration(keys-1)*typing.Delay > maxTypingTime:
				return tool.Result{}, tool.Invalid("delay_ms", "typing would take more than %s; lower it", maxTypingTime)
			}
			done := "Typed into"
			if args.Submit {
				done = "Typed and pressed Enter in"
			}
			return receipted(done)(call.Session.Browser.Type(ctx, args.Ref.Ref, typing))
		}))
}

type selectArgs struct {
	Ref   elementRef   `json:"ref" required:"true"`
	Value optionValues `json:"value" required:"true"`
}

// optionValues is one option or several. An option such as a year may be given as a number.
type optionValues struct{ tool.Strings }

// UnmarshalJSON implements json.Unmarshaler.
func (v *optionValues) UnmarshalJSON(raw []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		items = []json.RawMessage{raw}
	}
	for _, item := range items {
		var text string
		if json.Unmarshal(item, &text) != nil {
			if json.Unmarshal(item, new(float64)) != nil {
				return errors.New("must be a string or a list of strings")
			}
			text = string(item)
		}
		v.Strings = append(v.Strings, text)
	}
	return nil
}

func selectTool() tool.Tool {
	return tool.New("select", "Choose in a select, combobox or listbox by option value or visible text. A list chooses several.",
		tool.Acts, inBrowser(func(ctx context.Context, call *tool.Call, args selectArgs) (tool.Result, error) {
			return receipted("Selected in")(call.Session.Browser.Select(ctx, args.Ref.Ref, args.Value.Strings))
		}))
}

type checkArgs struct {
	Ref elementRef `json:"ref" required:"true"`
	On  bool       `json:"on" required:"true"`
}

func checkTool() tool.Tool {
	return tool.New("check", "Turn a checkbox, radio button or switch on or off.",
		tool.Acts, inBrowser(func(ctx context.Context, call *tool.Call, args checkArgs) (tool.Result, error) {
			return receipted("Set")(call.Session.Browser.Check(ctx, args.Ref.Ref, args.On))
		}))
}

type pressArgs struct {
	Key string `json:"key" required:"true"`
}

func pressTool() tool.Tool {
	return tool.New("press", "Press a key where the focus is: Enter, Escape, Tab, ArrowDown, Control+a.",
		tool.Acts, inBrowser(func(ctx context.Context, call *tool.Call, args pressArgs) (tool.Result, error) {
			return receipted("Pressed the key in")(call.Session.Browser.Press(ctx, args.Key))
		}))
}
