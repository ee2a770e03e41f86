package control

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/render/secret"
)

// Outcome is what a drag changed.
type Outcome struct {
	// Changed says whether anything on the page did. It is nil if no change was seen, but a canvas or a frame may hide one.
	Changed *bool `json:"changed,omitempty"`
	// Place counts from 1 among Of siblings. From is the place that it had in the same container; Container names another.
	Place     int    `json:"place,omitempty"`
	Of        int    `json:"of,omitempty"`
	From      int    `json:"from,omitempty"`
	Container string `json:"container,omitempty"`
	// Moved is how far the pressed element went, and Panned how far its contents, or the view around it, did.
	Moved  *Shift `json:"moved,omitempty"`
	Panned *Shift `json:"panned,omitempty"`
	// Size is that of the box that was resized.
	Size *Size `json:"size,omitempty"`
	// Gone says that the pressed element has left the page.
	Gone bool `json:"gone,omitempty"`
	// TargetText is what the destination reads, if that has changed.
	TargetText string `json:"target_text,omitempty"`

	// OnCanvas says that the drag was on a canvas, whose drawing cannot be compared.
	OnCanvas bool `json:"-"`
	// Idle says that nothing moved and no words or values changed, so the page may have ignored the drag.
	Idle bool `json:"-"`
	// Missed says that a row was dragged to another and stayed where it was, whatever else changed.
	Missed bool `json:"-"`
}

// Shift is a distance in pixels.
type Shift struct {
	DX int `json:"dx"`
	DY int `json:"dy"`
}

// Size is in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// dragWatch is the element that was last dragged, and the documents that are watched: its own comes first.
type dragWatch struct {
	el     *element
	frames []*frame
	inRows bool
}

// watchDrag notes how the documents of a drag's two ends stand, and those around them. target may be nil.
func (c *Controller) watchDrag(ctx context.Context, source, target *element) error {
	watch := &dragWatch{el: source}
	for _, end := range []*element{source, target} {
		if end == nil {
			continue
		}
		for f := end.frame; f != nil && !slices.ContainsFunc(watch.frames, f.isSame); f = f.parent {
			if err := f.call(ctx, nil, "watchDrag", source.handleIn(f), target.handleIn(f)); err != nil {
				return err
			}
			watch.frames = append(watch.frames, f)
		}
	}
	c.dragged = watch
	return nil
}

func (f *frame) isSame(other *frame) bool { return other != nil && f.document == other.document }

func (e *element) handleIn(f *frame) *int {
	if e == nil || !f.isSame(e.frame) {
		return nil
	}
	return &e.Handle
}

// DragOutcome adds to hit what the last drag changed. It adds nothing if the drag replaced the document.
func (c *Controller) DragOutcome(ctx context.Context, hit *Hit) {
	watch := c.dragged
	if c.dragged = nil; watch == nil {
		return
	}
	var outcome Outcome
	var altered, restyled, opaque bool
	for i, f := range watch.frames {
		var seen struct {
			Outcome
			Value                               any
			Altered, Restyled, OnCanvas, Opaque bool
		}
		children := slices.DeleteFunc(slices.Clone(watch.frames), func(child *frame) bool { return !f.isSame(child.parent) })
		if f.call(ctx, &seen, "dragOutcome", len(children)) != nil {
			return
		}
		if i == 0 {
			c.readBack(ctx, watch.el, hit)
			c.readSelection(ctx, watch.el, hit)
			if outcome = seen.Outcome; seen.Value != nil {
				hit.Value, altered = c.Secrets.HideInValue(seen.Value), true
				outcome.Moved, outcome.Panned = nil, nil // the value says it better
			}
		}
		if seen.TargetText != "" {
			outcome.TargetText = c.tidy(seen.TargetText, contextChars)
		}
		outcome.OnCanvas = outcome.OnCanvas || seen.OnCanvas
		altered, restyled, opaque = altered || seen.Altered, restyled || seen.Restyled, opaque || seen.Opaque
	}
	outcome.Container = c.tidy(outcome.Container, contextChars)
	still := outcome == Outcome{OnCanvas: outcome.OnCanvas}
	outcome.Idle = still && !altered && !outcome.OnCanvas
	if changed := altered || restyled || hit.Selected != "" || !still; changed || !opaque {
		outcome.Changed = &changed
	}
	outcome.Missed = watch.inRows && still
	hit.Drag = &outcome
}

// readSelection records the text that is selected in an element's document.
func (c *Controller) readSelection(ctx context.Context, el *element, hit *Hit) {
	var seen struct{ Before, Text, After string }
	if el.frame.call(ctx, &seen, "selection") != nil || seen.Text == "" {
		return
	}
	hide := c.Secrets.Hide
	if hit.Selected = c.tidy(seen.Text, noticeChars); hide(seen.Before+seen.Text+seen.After) != hide(seen.Before)+hide(seen.Text)+hide(seen.After) {
		hit.Selected = secret.Mask // it holds a part of one
	}
}
