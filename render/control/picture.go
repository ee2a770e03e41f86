package control

import (
	"context"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/render/input"
)

// unposeTimeout bounds the undoing of Posed's changes, which runs even if the capture timed out.
const unposeTimeout = 2 * time.Second

// Box is a rectangle in the viewport, from its top left corner to its bottom right.
type Box [2]input.Point

// Overlaps reports whether the boxes share any area.
func (b Box) Overlaps(other Box) bool {
	return b[0].X < other[1].X && other[0].X < b[1].X && b[0].Y < other[1].Y && other[0].Y < b[1].Y
}

// Reveal scrolls to an element and gives its box.
func (c *Controller) Reveal(ctx context.Context, ref Ref) (box Box, err error) {
	_, err = c.withElement(ctx, ref, func(el *element, _ bool) error {
		if err := el.call(ctx, &box, "reveal"); err != nil {
			return err
		}
		return el.frame.toViewport(ctx, &box)
	})
	return box, err
}

func (f *frame) toViewport(ctx context.Context, box *Box) error {
	for ; f.parent != nil; f = f.parent {
		if err := f.parent.call(ctx, nil, "nextFrame"); err != nil {
			return err
		}
		if err := f.parent.call(ctx, box, "outOfFrame", f.owner, box); err != nil {
			return err
		}
	}
	return nil
}

// ForeignFrame is a frame whose origin is not that of the document around it.
type ForeignFrame struct {
	Origin string
	Box    Box
}

// ForeignFrames lists the visible cross-origin frames. They are found from the parent document, so
// a stuck one is listed too.
func (c *Controller) ForeignFrames(ctx context.Context) (all []ForeignFrame, err error) {
	err = c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error {
		var found []struct {
			ForeignFrame
			Handle int
		}
		if err := f.call(ctx, &found, "foreignFrames"); err != nil {
			return err
		}
		for _, one := range found {
			if err := f.toViewport(ctx, &one.Box); err != nil {
				return err
			}
			// The frame may have navigated away from its src, so ask it for its current origin.
			_ = f.inChild(ctx, one.Handle, func(ctx context.Context, child *frame) error { return child.call(ctx, &one.Origin, "origin") })
			all = append(all, one.ForeignFrame)
		}
		return nil
	})
	return all, err
}

// Posed runs capture while secret fields, and any that hold a masked value, show only dots and, with freeze, animations are stopped.
func (c *Controller) Posed(ctx context.Context, freeze bool, capture func() error) error {
	var posed []*frame
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unposeTimeout)
		defer cancel()
		for _, f := range posed {
			_ = f.call(ctx, nil, "unpose") // a document that has gone needs no undoing
		}
	}()
	err := c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error {
		posed = append(posed, f)
		var texts []string
		if !c.Secrets.Empty() {
			if err := f.call(ctx, &texts, "fieldTexts"); err != nil {
				return err
			}
		}
		return f.call(ctx, nil, "pose", freeze, slices.DeleteFunc(texts, func(text string) bool { return c.Secrets.Hide(text) == text }))
	})
	if err != nil {
		return err
	}
	return capture()
}
