package control

import (
	"context"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/schema"
)

const reasonNotEditable = "not_editable"

// Typing is text for a field, and how to enter it.
type Typing struct {
	Text string
	// Append keeps the old text; otherwise it is replaced.
	Append bool
	// Keys sends key after key, with Delay between them. Without it, keys are sent only to a field that needs them.
	Keys  bool
	Delay time.Duration
	// Submit presses Enter afterwards.
	Submit bool
}

// fieldKind says how a field takes text.
type fieldKind string

const (
	plainField    fieldKind = "plain"    // an input or textarea that holds its own text
	richField     fieldKind = "rich"     // contenteditable
	editorField   fieldKind = "editor"   // it keeps its text and its selection to itself
	keyedField    fieldKind = "keyed"    // a text box by its role only
	terminalField fieldKind = "terminal" // it takes keys, and has no text to replace
)

// field is an element that beginTyping in script/typing.js has readied for the keyboard.
type field struct {
	*element `json:"-"`

	Kind   fieldKind
	Length int
	// Whole is set unless the target is only a part of a rich-text editor.
	Whole bool
	// Boxed is set if the field may be the first of a row of boxes that share the text.
	Boxed bool
	// Apple is set where shortcuts take the Meta key.
	Apple bool

	heard hearing
}

// Type enters text through the browser's editing path, and reads back what the field kept.
func (c *Controller) Type(ctx context.Context, ref Ref, typing Typing) (hit Hit, err error) {
	var f field
	el, err := c.withElement(ctx, ref, func(el *element, _ bool) (err error) {
		if hit.Target = el.target; el.isDrawnSlider() {
			return c.slide(ctx, el, typing, &hit)
		}
		if f.element, err = fieldFor(ctx, el, &hit); err != nil {
			return err
		}
		if typing.Keys && f.Tag == "input" && strings.ContainsAny(typing.Text, "\r\n") {
			return &schema.ArgError{Arg: "text", Problem: "a line break would press Enter in this one-line field; leave it out and use submit"}
		}
		if f.isPicker() {
			return f.set(ctx, &hit, "pick", typing.Text)
		}
		if f.heard = f.hearing(ctx); f.Keyed && !f.heard.collects {
			return &refusal{Reason: reasonNotEditable}
		}
		return f.begin(ctx, typing)
	})
	if err != nil || el.isDrawnSlider() {
		return hit, err
	}
	if f.Secret && !f.OwnersEntry {
		c.Secrets.Typed(typing.Text)
	}
	hit.Sent = true
	if f.isPicker() {
		_ = f.frame.call(ctx, nil, "nextFrame")
		c.readBack(ctx, f.element, &hit)
	} else {
		if err := c.enter(ctx, f, typing); err != nil {
			return hit, err
		}
		c.readTyped(ctx, f, typing.Text, &hit)
	}
	if typing.Submit {
		return hit, c.keyboard.Press(ctx, "Enter")
	}
	return hit, nil
}

func (f *field) begin(ctx context.Context, typing Typing) error {
	return f.call(ctx, f, "beginTyping", typing.Text, typing.Append)
}

// fieldFor finds the field that takes the text which is meant for el, and checks that a person could reach it. It
// sends no input.
func fieldFor(ctx context.Context, el *element, hit *Hit) (*element, error) {
	target, err := el.frame.identify(ctx, "typingTarget", el.Handle)
	if err != nil {
		return nil, err
	}
	switch {
	case target.Tag == "iframe":
		inner, err := el.frame.child(ctx, target.Handle)
		if err == nil {
			target, err = inner.identify(ctx, "find", "body")
		}
		if err != nil {
			return nil, err
		}
	case target.Remote:
		_, err = el.aim(ctx, toFocus)
		return target, err
	case target.Handle != el.Handle && el.target.Ref == nil:
		hit.Target = target.target
	}
	_, err = target.aim(ctx, toFocus)
	return target, err
}

func (e *element) isPicker() bool {
	switch e.Type {
	case "color", "date", "datetime-local", "month", "range", "time", "week":
		return true
	}
	return false
}
