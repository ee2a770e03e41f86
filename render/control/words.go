package control

import (
	"context"
	"strings"
	"time"
)

const (
	// broughtChars is the length at which the words that an input brought are cut.
	broughtChars = 2000
	// watchedFrames is the most frames that are looked at around every input.
	watchedFrames = 8
)

// watch has a frame looked at around every input, if it shares the page's process. Any other could hold the input up.
func (c *Controller) watch(f *frame) {
	if f.parent == nil {
		c.watched = nil
	} else if f.session == c.tab && len(c.watched) < watchedFrames {
		c.watched = append(c.watched, f)
	}
}

// NoteWords records what the main document and the watched frames show before an input. Another frame's words are
// recorded when the input's target is found in it.
func (c *Controller) NoteWords(ctx context.Context) error {
	c.inputBegan = float64(time.Now().UnixMicro()) / 1000
	for _, f := range c.watched {
		_ = f.noteWords(ctx) // Signs tells of one that has gone
	}
	return c.inTop(ctx, func(top *frame) error { return top.noteWords(ctx) })
}

// AwaitReveals waits for short animations that are bringing words into sight.
func (c *Controller) AwaitReveals(ctx context.Context) error {
	return c.inTop(ctx, func(top *frame) error { return top.call(ctx, nil, "awaitReveals") })
}

func (f *frame) noteWords(ctx context.Context) error {
	if f.controller.inputBegan == 0 {
		return nil
	}
	return f.call(ctx, nil, "noteLines", f.controller.inputBegan)
}

// BroughtWords gives the lines that have come onto the page since NoteWords: where words were noted, and in new
// frames. cut says that there were more. It answers once for each input.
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
