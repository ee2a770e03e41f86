package control

import (
	"context"
	"sync/atomic"

	"github.com/swarmtab/swarmtab/render/input"
	"github.com/swarmtab/swarmtab/render/secret"
)

// Clipboard holds the text last copied by a key. It stands in for the
// browser's own, which every agent shares. The zero value is empty.
type Clipboard struct{ text atomic.Value }

// Clear empties the clipboard.
func (c *Clipboard) Clear() { c.text.Store("") }

// Press sends a key or chord, such as "Enter" or "Control+a", to whatever has the focus.
func (p *Page) Press(ctx context.Context, key string) (hit Hit, err error) {
	chord, err := input.ParseChord(key)
	if err != nil {
		return hit, err
	}
	el, err := p.focused(ctx)
	if err != nil {
		return hit, err
	}
	hit.Target, hit.Sent = el.target, true
	if err := p.strike(ctx, el, chord); err != nil {
		return hit, err
	}
	p.readBack(ctx, el, &hit)
	return hit, nil
}

// strike presses a chord, with copy and paste going through the Page's Clipboard.
func (p *Page) strike(ctx context.Context, el *element, chord input.Chord) error {
	switch chord.Command() {
	case "copy", "cut":
		var selected string
		if err := el.frame.call(ctx, &selected, "selectedText"); err != nil {
			return p.explain(err, el.target.String())
		}
		p.Clipboard.text.Store(selected)
	case "paste":
		text, _ := p.Clipboard.text.Load().(string)
		var wanted bool
		if err := el.frame.call(ctx, &wanted, "offerPaste", text); err != nil || !wanted || text == "" {
			return p.explain(err, el.target.String())
		}
		return p.keyboard.Insert(ctx, text)
	}
	return p.keyboard.Strike(ctx, chord)
}

// focused follows the focus down through frames.
func (p *Page) focused(ctx context.Context) (el *element, err error) {
	err = p.inTop(ctx, func(f *frame) (err error) {
		for {
			if el, err = f.identify(ctx, "focused"); err != nil || el.Tag != "iframe" && el.Tag != "frame" {
				return err
			}
			if f, err = f.child(ctx, el.Handle); err != nil {
				return ctx.Err() // the frame's element is then the best that can be said
			}
		}
	})
	return el, err
}

// ConcealFocused makes the field that has the focus a secret one, as a password field is.
func (p *Page) ConcealFocused(ctx context.Context) error {
	// The field is half typed: noting its value now would make a secret of each beginning.
	defer func(kept *secret.Set) { p.Secrets = kept }(p.Secrets)
	p.Secrets = new(secret.Set)
	el, err := p.focused(ctx)
	if err != nil {
		return err
	}
	return p.explain(el.frame.call(ctx, nil, "concealFocused"), "the focused field")
}
