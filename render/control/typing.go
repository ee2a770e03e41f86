package control

import (
	"context"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/schema"
)

// Typing is text for a field, and how to enter it.
type Typing struct {
	Text string
	// Append keeps the old text; otherwise it is replaced.
	Append bool
	// Keys sends key after key, with Delay between them.
	Keys  bool
	Delay time.Duration
	// Submit presses Enter afterwards.
	Submit bool
}

// selection is what beginTyping in script/edit.js has selected.
type selection struct {
	Length int
	// Rich is set for a rich-text editor, unlike an input or textarea. Whole is set when the
	// target is the entire editor.
	Rich, Whole bool
}

// Type enters text through the browser's editing path, and reads back what the field kept.
func (c *Controller) Type(ctx context.Context, ref Ref, typing Typing) (hit Hit, err error) {
	var selected selection
	el, err := c.withElement(ctx, ref, func(el *element, _ bool) error {
		if hit.Target = el.target; el.isDrawnSlider() {
			return c.slide(ctx, el, typing, &hit)
		}
		if typing.Keys && el.Tag == "input" && strings.ContainsAny(typing.Text, "\r\n") {
			return &schema.ArgError{Arg: "text", Problem: "a line break would press Enter in this one-line field; leave it out and use submit"}
		}
		if _, err := el.aim(ctx, toFocus); err != nil {
			return err
		}
		if el.isPicker() {
			return el.set(ctx, &hit, "pick", typing.Text)
		}
		return el.call(ctx, &selected, "beginTyping", typing.Text, typing.Append)
	})
	if err != nil || el.isDrawnSlider() {
		return hit, err
	}
	if el.Secret {
		c.Secrets.Typed(typing.Text)
	}
	hit.Sent = true
	if !el.isPicker() {
		if err := c.enter(ctx, el, selected, typing); err != nil {
			return hit, err
		}
	}
	// Masks and frameworks rewrite the value a moment after the edit.
	_ = el.frame.call(ctx, nil, "nextFrame")
	c.readBack(ctx, el, &hit)
	if typing.Submit {
		return hit, c.keyboard.Press(ctx, "Enter")
	}
	return hit, nil
}

func (e *element) isPicker() bool {
	switch e.Type {
	case "color", "date", "datetime-local", "month", "range", "time", "week":
		return true
	}
	return false
}

func (c *Controller) enter(ctx context.Context, el *element, old selection, typing Typing) error {
	// In a plain field the new text replaces the selection in one edit, so the page never sees the field empty.
	if !typing.Append && old.Length > 0 && (old.Rich || typing.Keys || typing.Text == "") {
		if err := c.erase(ctx, el, old); err != nil {
			return err
		}
	}
	switch {
	case typing.Keys:
		return c.keyboard.Type(ctx, typing.Text, typing.Delay)
	case typing.Text != "":
		return c.keyboard.Insert(ctx, typing.Text)
	}
	return nil
}

// erase deletes the selected text with key presses, since some editors handle nothing else. In an editor that ignores
// selections, it deletes one character at a time.
func (c *Controller) erase(ctx context.Context, el *element, old selection) error {
	if old.Rich && old.Whole {
		if err := c.keyboard.Press(ctx, "Control+a"); err != nil {
			return err
		}
	}
	for left := old.Length; left > 0; {
		if old.Rich {
			// An editor learns of a selection from selectionchange, and redraws, on the next frame.
			_ = el.frame.call(ctx, nil, "nextFrame")
		}
		if err := c.keyboard.Press(ctx, "Backspace"); err != nil {
			return err
		}
		before := left
		if el.call(ctx, &left, "fieldLength") != nil || left >= before {
			break
		}
	}
	return ctx.Err()
}
