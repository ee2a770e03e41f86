package live

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/swarmtab/swarmtab/render/input"
	"github.com/swarmtab/swarmtab/schema"
)

// MaxPasteBytes is far above any password, code or message that a person pastes.
// Every later read is searched for what was pasted, so it has to stay small.
const MaxPasteBytes = 16 << 10

// Input is one event from a person's own browser. Its fields have the names and
// meanings of the DOM's mouse, wheel and keyboard events, so a page can copy them.
type Input struct {
	// Type is mousemove, mousedown, mouseup, wheel, keydown, keyup or paste.
	Type string `json:"type"`

	// X and Y are in the units of a Frame's Width and Height.
	X       float64 `json:"x,omitempty"`
	Y       float64 `json:"y,omitempty"`
	Button  int     `json:"button,omitempty"`
	Buttons int64   `json:"buttons,omitempty"`
	// Detail counts the clicks of a double click.
	Detail int64   `json:"detail,omitempty"`
	DeltaX float64 `json:"deltaX,omitempty"`
	DeltaY float64 `json:"deltaY,omitempty"`

	Key     string `json:"key,omitempty"`
	Code    string `json:"code,omitempty"`
	KeyCode int64  `json:"keyCode,omitempty"`
	// Text is what was pasted, or composed with an input method.
	Text string `json:"text,omitempty"`

	AltKey   bool `json:"altKey,omitempty"`
	CtrlKey  bool `json:"ctrlKey,omitempty"`
	MetaKey  bool `json:"metaKey,omitempty"`
	ShiftKey bool `json:"shiftKey,omitempty"`
}

// Typed is the text that the event enters into a field, if any.
func (in Input) Typed() string {
	switch {
	case in.Type == "paste":
		return in.Text
	case in.Type == "keydown" && !in.isShortcut() && utf8.RuneCountInString(in.Key) == 1:
		return in.Key
	}
	return ""
}

// Acts reports whether the event's loss would change what the page holds, unlike that of a move, a scroll or a key's release.
func (in Input) Acts() bool {
	return in.Type != "mousemove" && in.Type != "wheel" && in.Type != "keyup"
}

// isShortcut leaves out Control with Alt, which is how Windows reports AltGr.
func (in Input) isShortcut() bool { return in.MetaKey || in.CtrlKey && !in.AltKey }

// Check returns an error for an event that Send would refuse.
func (in Input) Check() error {
	switch {
	case !slices.Contains([]string{"mousemove", "mousedown", "mouseup", "wheel", "keydown", "keyup", "paste"}, in.Type):
		return &schema.ArgError{Arg: "type", Problem: "must be mousemove, mousedown, mouseup, wheel, keydown, keyup or paste"}
	case len(in.Text) > MaxPasteBytes:
		return &schema.ArgError{Arg: "text", Problem: fmt.Sprintf("a paste may hold at most %d bytes", MaxPasteBytes)}
	}
	return nil
}

// Send passes an event to the tab and waits until the page has handled it. If a dialog opens, that is when the dialog
// is answered. Send a person's events one at a time.
func (s *Screen) Send(ctx context.Context, in Input) (err error) {
	if err := in.Check(); err != nil {
		return err
	}
	switch in.Type {
	case "wheel":
		// cdproto's type leaves out a zero delta, and Chromium wants both.
		err = s.tab.Call(ctx, cdpinput.DispatchMouseEvent.Method, map[string]any{
			"type": cdpinput.DispatchMouseEventTypeMouseWheel, "x": in.X, "y": in.Y, "deltaX": in.DeltaX, "deltaY": in.DeltaY, "modifiers": in.modifiers(),
		}, nil)
	case "mousemove", "mousedown", "mouseup":
		_, err = cdp.Call(ctx, s.tab, cdpinput.DispatchMouseEvent, in.mouseEvent())
	case "keydown", "keyup":
		_, err = cdp.Call(ctx, s.tab, cdpinput.DispatchKeyEvent, in.keyEvent())
	case "paste":
		err = input.Keyboard{Tab: s.tab}.Insert(ctx, in.Text)
	}
	return err
}

func (in Input) modifiers() (bits int64) {
	for bit, held := range []bool{in.AltKey, in.CtrlKey, in.MetaKey, in.ShiftKey} {
		if held {
			bits |= 1 << bit
		}
	}
	return bits
}

func (in Input) mouseEvent() cdpinput.DispatchMouseEventParams {
	event := cdpinput.DispatchMouseEventParams{X: in.X, Y: in.Y, Buttons: in.Buttons, Modifiers: in.modifiers()}
	switch in.Type {
	case "mousedown":
		event.Type, event.Button, event.ClickCount = cdpinput.DispatchMouseEventTypeMousePressed, in.button(), max(in.Detail, 1)
	case "mouseup":
		event.Type, event.Button, event.ClickCount = cdpinput.DispatchMouseEventTypeMouseReleased, in.button(), max(in.Detail, 1)
	default:
		event.Type = cdpinput.DispatchMouseEventTypeMouseMoved
		if in.Buttons&1 != 0 {
			event.Button = cdpinput.MouseButtonLeft // without it, a move does not drag
		}
	}
	return event
}

func (in Input) button() cdpinput.MouseButton {
	switch in.Button {
	case 0:
		return cdpinput.MouseButtonLeft
	case 1:
		return cdpinput.MouseButtonMiddle
	case 2:
		return cdpinput.MouseButtonRight
	}
	return cdpinput.MouseButtonNone
}

func (in Input) keyEvent() cdpinput.DispatchKeyEventParams {
	event := cdpinput.DispatchKeyEventParams{
		Type: cdpinput.DispatchKeyEventTypeKeyDown, Key: in.Key, Code: in.Code, WindowsVirtualKeyCode: in.KeyCode, Modifiers: in.modifiers(),
	}
	switch {
	case in.Type == "keyup":
		event.Type = cdpinput.DispatchKeyEventTypeKeyUp
	case in.isShortcut():
		event.Commands = in.editingCommands()
	case in.Key == "Enter":
		event.Text = "\r"
	case in.Typed() != "":
		// AltGr or Option has already produced the character. Sent as modifiers, they would make it a shortcut.
		event.Text, event.Modifiers = in.Key, Input{ShiftKey: in.ShiftKey}.modifiers()
	}
	return event
}

// editingCommands makes a shortcut work when the person's system and the browser's differ.
func (in Input) editingCommands() []string {
	switch {
	case in.Key == "a":
		return []string{"selectAll"}
	case in.Key == "y", in.Key == "Z", in.Key == "z" && in.ShiftKey:
		return []string{"redo"}
	case in.Key == "z":
		return []string{"undo"}
	}
	return nil
}
