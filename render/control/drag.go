package control

import (
	"context"

	"github.com/swarmtab/swarmtab/render/input"
)

// DragTo drags one element onto another.
func (c *Controller) DragTo(ctx context.Context, from, to Ref) (Hit, error) {
	// The destination must exist before anything is picked up. It may come into view only afterwards.
	if _, err := c.withElement(ctx, to, func(*element, bool) error { return nil }); err != nil {
		return Hit{}, err
	}
	return c.drag(ctx, from, func(input.Point) (input.Point, error) {
		var at spot
		_, err := c.withElement(ctx, to, func(el *element, _ bool) (err error) {
			at, err = el.aim(ctx, toDrop)
			return err
		})
		return at.Point, err
	})
}

// DragBy drags an element by a distance in pixels.
func (c *Controller) DragBy(ctx context.Context, from Ref, dx, dy float64) (Hit, error) {
	return c.drag(ctx, from, func(start input.Point) (input.Point, error) {
		return input.Point{X: start.X + dx, Y: start.Y + dy}, nil
	})
}

func (c *Controller) drag(ctx context.Context, from Ref, destination func(start input.Point) (input.Point, error)) (hit Hit, err error) {
	var start input.Point
	var drag *input.Drag
	el, err := c.withElement(ctx, from, func(el *element, last bool) (err error) {
		hit.Target = el.target
		if start, err = c.approach(ctx, el, last); err != nil {
			return err
		}
		// A press on selected text would drag the text instead.
		if err := el.frame.call(ctx, nil, "deselect"); err != nil {
			return err
		}
		err = el.guarded(ctx, &hit, func() (err error) {
			drag, err = c.mouse.Grab(ctx, start)
			return err
		})
		if err != nil && drag != nil {
			drag.Close(ctx)
			drag = nil
		}
		return err
	})
	if err != nil {
		return hit, err
	}
	defer drag.Close(ctx)
	if err := drag.Lift(ctx, el.Draggable); err != nil {
		return hit, err
	}
	end, err := destination(start)
	if err != nil {
		return hit, err
	}
	if err := drag.Drop(ctx, end); err != nil {
		return hit, err
	}
	c.readBack(ctx, el, &hit)
	return hit, nil
}
