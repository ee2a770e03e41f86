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

// ConcealFocused masks the field that has the focus, which the owner is about to type in, and tells its kind.
func (c *Controller) ConcealFocused(ctx context.Context) (secret.Field, error) {
	var field struct {
		Kind     secret.Field
		Wordings []string
	}
	err := c.midEntry(func() error {
		el, err := c.focused(ctx)
		if err != nil {
			return err
		}
		if err := el.frame.call(ctx, &field, "concealFocused"); err != nil || field.Kind == secret.SecretField || !secret.AsksForSecret(field.Wordings...) {
			return err
		}
		field.Kind = secret.SecretField
		return el.frame.call(ctx, nil, "keepEntrySecret")
	})
	return field.Kind, err
}

// midEntry runs calls while a field may be half typed: recording its value would make each prefix a secret.
func (c *Controller) midEntry(calls func() error) error {
	c.halfTyped = true
	defer func() { c.halfTyped = false }()
	return calls()
}

// NoteEntries is like NoteSecrets, and also records what the ordinary fields hold that the owner has typed in since it
// was last called. before is the page's Contents from before that typing.
func (c *Controller) NoteEntries(ctx context.Context, before string) error {
	return c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error {
		var entries []struct {
			Handle int
			Value  string
		}
		if err := f.call(ctx, &entries, "takeEntries"); err != nil {
			return err
		}
		for _, entry := range entries {
			field := secret.FieldHolding(entry.Value)
			c.Secrets.Entered(field, entry.Value, before)
			if field == secret.SecretField {
				_ = f.call(ctx, nil, "keepEntrySecret", entry.Handle) // on failure, reads still mask the value
			}
		}
		return nil
	})
}

// Veil is like NoteSecrets, and also makes masked fields show dots from then on.
func (c *Controller) Veil(ctx context.Context) error {
	return c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error { return f.call(ctx, nil, "veil") })
}
