package input

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"
)

// Keyboard is a tab's keyboard. Its events go to whatever has the focus, in any frame.
type Keyboard struct{ Tab cdp.Session }

// Press presses and releases the chord that name spells; see ParseChord.
func (k Keyboard) Press(ctx context.Context, name string) error {
	chord, err := ParseChord(name)
	if err != nil {
		return err
	}
	return k.Strike(ctx, chord)
}

// Strike holds the chord's modifiers, presses its key, and releases them all.
func (k Keyboard) Strike(ctx context.Context, c Chord) error {
	var events []cdpinput.DispatchKeyEventParams
	var held int64
	for _, m := range c.held {
		held |= m.modifier
		events = append(events, m.event(cdpinput.DispatchKeyEventTypeRawKeyDown, held))
	}
	down := c.key.event(cdpinput.DispatchKeyEventTypeRawKeyDown, held|c.key.modifier)
	if c.key.text != "" && held&^shift == 0 {
		down.Type, down.Text, down.UnmodifiedText = cdpinput.DispatchKeyEventTypeKeyDown, c.key.text, c.key.text
	}
	if command := c.Command(); command != "" {
		down.Commands = []string{command} // on macOS a shortcut does nothing by itself
	}
	events = append(events, down, c.key.event(cdpinput.DispatchKeyEventTypeKeyUp, held))
	for _, m := range slices.Backward(c.held) {
		held &^= m.modifier
		events = append(events, m.event(cdpinput.DispatchKeyEventTypeKeyUp, held))
	}
	for _, event := range events {
		if _, err := cdp.Call(ctx, k.Tab, cdpinput.DispatchKeyEvent, event); err != nil {
			return err
		}
	}
	return nil
}

// Around holds down the key of r, without its character, while do runs.
func (k Keyboard) Around(ctx context.Context, r rune, do func() error) error {
	key := characterKey(r)
	if _, err := cdp.Call(ctx, k.Tab, cdpinput.DispatchKeyEvent, key.event(cdpinput.DispatchKeyEventTypeRawKeyDown, 0)); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	_, err := cdp.Call(ctx, k.Tab, cdpinput.DispatchKeyEvent, key.event(cdpinput.DispatchKeyEventTypeKeyUp, 0))
	return err
}

// Insert enters text in one edit, as an input method does: the page sees
// beforeinput and input, and no key events.
func (k Keyboard) Insert(ctx context.Context, text string) error {
	_, err := cdp.Call(ctx, k.Tab, cdpinput.InsertText, cdpinput.InsertTextParams{Text: text})
	return err
}

// Type enters text key after key, with a pause between keys.
func (k Keyboard) Type(ctx context.Context, text string, pause time.Duration) error {
	for i, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if i > 0 && pause > 0 {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		var err error
		if r == '\t' || r > 0xFFFF {
			err = k.Insert(ctx, string(r)) // Tab would leave the field, and no key types an emoji
		} else {
			err = k.Strike(ctx, Chord{key: characterKey(r)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k key) event(kind cdpinput.DispatchKeyEventType, held int64) cdpinput.DispatchKeyEventParams {
	if k.shifted {
		held |= shift
	}
	return cdpinput.DispatchKeyEventParams{Type: kind, Modifiers: held, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.keyCode}
}
