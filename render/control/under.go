package control

import (
	"context"

	"github.com/swarmtab/swarmtab/render/input"
)

// pointed is what describeHit and under in script/point.js tell of an element, beyond what identify does.
type pointed struct {
	el *element
	// Listed is the handle under which a read listed it.
	Listed            *int
	Sketch            string
	NameChars         int
	Hovered, Disabled bool
	// Innermost is the handle of the part of it that was hit, and Local the point in its frame.
	Innermost int
	Local     input.Point
	// Inner is the point in the viewport of the frame that the element holds.
	Inner *input.Point
}

// under finds what is at a point of the viewport, through frames. Unless holder is nil, that must be in holder.
func (c *Controller) under(ctx context.Context, holder *element, at input.Point) (pointed, error) {
	holders := map[string]*int{}
	if holder != nil {
		for f, handle := holder.frame, holder.Handle; f != nil; f, handle = f.parent, f.owner {
			holders[f.document] = new(handle)
		}
	}
	f, err := c.top(ctx)
	if err != nil {
		return pointed{}, err
	}
	found, err := f.describe(ctx, "under", at, holders[f.document])
	for err == nil && found.Inner != nil {
		owner := found
		err = owner.el.frame.inChild(ctx, owner.el.Handle, func(ctx context.Context, child *frame) (err error) {
			found, err = child.describe(ctx, "under", owner.Inner, holders[child.document])
			return err
		})
		if err != nil && holder == nil {
			return owner, ctx.Err() // a frame that cannot be entered is named itself
		}
	}
	return found, err
}

// describe runs an operation that answers as describeHit does.
func (f *frame) describe(ctx context.Context, operation string, args ...any) (pointed, error) {
	var reply struct {
		element
		pointed
	}
	if err := f.call(ctx, &reply, operation, args...); err != nil {
		return pointed{}, err
	}
	c, el := f.controller, &reply.element
	reply.el, el.frame = el, f
	chars := nameChars
	if reply.NameChars > 0 {
		chars = reply.NameChars
	}
	el.target = Target{Role: el.Role, Name: c.tidy(el.Name, chars), Hint: c.tidyHint(el.Hint, el.HintSource), Tag: c.tidy(reply.Sketch, chars)}
	if reply.Listed != nil {
		if number, known := c.numbers.byHandle[handleKey{f.document, *reply.Listed}]; known {
			el.target = c.numbers.controls[number].target
		}
	}
	return reply.pointed, nil
}
