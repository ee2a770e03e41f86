package control

import (
	"context"
	"strings"

	"github.com/swarmtab/swarmtab/render/secret"
)

// Contents gives the text, addresses and field values of every frame, unmasked. It is for telling whether the owner's
// entry was on the page before, and must not reach an agent.
func (c *Controller) Contents(ctx context.Context) (string, error) {
	var texts []string
	err := c.midEntry(func() error {
		return c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error {
			texts = append(texts, "")
			return f.call(ctx, &texts[len(texts)-1], "pageContents")
		})
	})
	return strings.Join(texts, "\n"), err
}

// Focus describes the field that the owner is about to type in.
type Focus struct {
	Kind secret.Field
	// Moved says that their last key went elsewhere, and Emptied that what they typed here is gone.
	Moved, Emptied bool
}

// ConcealFocused masks the field that has the focus, and describes it.
func (c *Controller) ConcealFocused(ctx context.Context) (Focus, error) {
	var field struct {
		Focus
		Wordings []string
		Around   string
	}
	err := c.midEntry(func() error {
		el, err := c.focused(ctx)
		if err != nil {
			return err
		}
		if err := el.frame.call(ctx, &field, "concealFocused"); err != nil || field.Kind == secret.SecretField {
			return err
		}
		if secret.AsksForSecret(field.Wordings...) {
			field.Kind = secret.SecretField
			return el.frame.call(ctx, nil, "keepFocusedSecret")
		}
		if secret.SpeaksOfCode(field.Around) { // the field may also be for the address to which a code will go
			field.Kind = secret.UnknownField
		}
		return nil
	})
	return field.Focus, err
}

// midEntry runs calls while a field may be half typed: recording its value would make each prefix a secret.
func (c *Controller) midEntry(calls func() error) error {
	c.halfTyped = true
	defer func() { c.halfTyped = false }()
	return calls()
}

// NoteEntries is like NoteSecrets, and also records what the fields hold that the owner has typed in since it was last
// called. keys is what they typed, and before is the page's Contents until then.
func (c *Controller) NoteEntries(ctx context.Context, keys, before string) error {
	return c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error {
		var fields []secret.Filled
		if err := f.call(ctx, &fields, "takeEntries"); err != nil {
			return err
		}
		if secrets := c.Secrets.Filled(fields, keys, before); len(secrets) > 0 {
			return f.call(ctx, nil, "keepEntriesSecret", secrets)
		}
		return nil
	})
}

// Veil is like NoteSecrets, and also makes masked fields show dots from then on.
func (c *Controller) Veil(ctx context.Context) error {
	return c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error { return f.call(ctx, nil, "veil") })
}
