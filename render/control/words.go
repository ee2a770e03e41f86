package control

import (
	"context"
	"strings"
	"time"
)

// broughtChars is the length at which the words that an input brought are cut.
const broughtChars = 2000

// NoteWords records what the main document shows before an input. A frame's words are recorded when the input's target
// is found in it.
func (c *Controller) NoteWords(ctx context.Context) error {
	c.inputBegan = float64(time.Now().UnixMicro()) / 1000
	return c.inTop(ctx, func(top *frame) error { return top.noteWords(ctx) })
}

func (f *frame) noteWords(ctx context.Context) error {
	if f.controller.inputBegan == 0 {
		return nil
	}
	return f.call(ctx, nil, "noteLines", f.controller.inputBegan)
}

// BroughtWords gives the lines that have come onto the page since NoteWords: in the main document, in the target's frame
// and in new frames. cut says that there were more. It answers once for each input.
func (c *Controller) BroughtWords(ctx context.Context) (text string, cut bool, err error) {
	began := c.inputBegan
	if c.inputBegan = 0; began == 0 {
		return "", false, nil
	}
	var lines []string
	err = c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error {
		var own []string
		err := f.call(ctx, &own, "broughtLines", began)
		lines = append(lines, own...)
		return err
	})
	whole := c.Secrets.Hide(strings.Join(lines, "\n"))
	text = c.tidy(whole, broughtChars)
	return text, text != whole, err
}
