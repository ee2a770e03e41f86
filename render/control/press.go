package control

import (
	"context"
	"sync/atomic"

	"github.com/swarmtab/swarmtab/render/input"
)

// Clipboard holds the text last copied by a key. It stands in for the
// browser's own, which every agent shares. The zero value is empty.
type Clipboard struct{ text atomic.Value }

// Clear empties the clipboard.
func (c *Clipboard) Clear() { c.text.Store("") }

// Press sends a key or chord, such as "Enter" or "Control+a", to whatever has the focus.
func (c *Controller) Press(ctx context.Context, key string) (hit Hit, err error) {
	chord, err := input.ParseChord(key)
	if err != nil {
		return hit, err
	}
	el, err := c.focused(ctx)
	if err != nil {
		return hit, err
	}
	hit.Target, hit.Sent = el.target, true
	if err := c.strike(ctx, el, chord); err != nil {
		return hit, err
	}
	c.readBack(ctx, el, &hit)
	if state := new(editorState); el.Role == "textbox" && el.call(ctx, state, "editorState") == nil {
		c.completeValue(ctx, el, *state, &hit)
	}
	return hit, nil
}

// TypeAtFocus sends a text key by key to whatever has the focus, and so adds to what a field holds.
func (c *Controller) TypeAtFocus(ctx context.Context, text string) error {
	if err := c.persist(ctx, func(bool) error {
		el, err := c.focused(ctx)
		if err == nil && el.Role == "document" {
			return &refusal{Reason: reasonNoFocus}
		}
		return err
	}); err != nil {
		return c.explain(err, "the focused field")
	}
	return c.keyboard.Type(ctx, text, 0)
}

// strike presses a chord, with copy and paste going through the Controller's Clipboard.
func (c *Controller) strike(ctx context.Context, el *element, chord input.Chord) error {
	switch chord.Command() {
	case "copy", "cut":
		var selected string
		if err := el.frame.call(ctx, &selected, "selectedText"); err != nil {
			return c.explain(err, el.target.String())
		}
		c.Clipboard.text.Store(selected)
	case "paste":
		text, _ := c.Clipboard.text.Load().(string)
		var wanted bool
		if err := el.frame.call(ctx, &wanted, "offerPaste", text); err != nil || !wanted || text == "" {
			return c.explain(err, el.target.String())
		}
		return c.keyboard.Insert(ctx, text)
	}
	return c.keyboard.Strike(ctx, chord)
}

// focused follows the focus down through frames.
func (c *Controller) focused(ctx context.Context) (el *element, err error) {
	err = c.inTop(ctx, func(f *frame) (err error) {
		for {
			if el, err = f.identify(ctx, "focused"); err != nil || el.Tag != "iframe" && el.Tag != "frame" {
				return err
			}
			if f, err = f.child(ctx, el.Handle); err != nil {
				return ctx.Err() // fall back to the frame's element
			}
		}
	})
	return el, err
}
