package control

import (
	"context"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Check ticks or clears a checkbox, radio button or switch, by a click if it needs one.
func (c *Controller) Check(ctx context.Context, ref Ref, on bool) (hit Hit, err error) {
	el, err := c.withElement(ctx, ref, func(el *element, last bool) error {
		hit.Target = el.target
		switch {
		case el.Checked == nil:
			return errcode.Errorf(errcode.NotActionable, "%s is not a checkbox, radio button or switch; use click", el.target)
		case *el.Checked == on && !el.Mixed:
			return el.call(ctx, nil, "requireOperable")
		case !on && el.Role == "radio":
			return errcode.Errorf(errcode.NotActionable, "%s cannot be turned off; check another radio button of its group", el.target)
		}
		return c.click(ctx, el, SingleClick, last, &hit)
	})
	if err != nil {
		return hit, err
	}
	if el.Mixed {
		// A click turns a partly ticked box on or off, as the page likes.
		_ = el.frame.call(ctx, nil, "nextFrame")
		if now, err := c.find(ctx, ref); err == nil && !now.Mixed {
			second, err := c.Check(ctx, ref, on)
			second.Sent = true
			return second, err
		}
	}
	// A framework may take a moment to accept the change.
	err = c.persist(ctx, func(last bool) error {
		hit.Value = nil
		if c.readBack(ctx, el, &hit); hit.Value != !on {
			return nil
		}
		if !last {
			return &refusal{Reason: reasonMoving}
		}
		return errcode.Errorf(errcode.NotActionable, "%s was clicked, but the page left it as it was; read the page to see why", el.target)
	})
	return hit, err
}
