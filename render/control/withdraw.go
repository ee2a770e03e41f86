package control

import (
	"context"

	"github.com/swarmtab/swarmtab/render/input"
)

// Withdraw moves the pointer off whatever control a new document has put under it, so that the page is read without
// the labels and menus that a chance hover would show. It reports whether the pointer moved.
func (c *Controller) Withdraw(ctx context.Context) (moved bool, err error) {
	if c.mouse.At() == (input.Point{}) {
		return false, nil
	}
	var free *input.Point
	if err := c.inTop(ctx, func(top *frame) error { return top.call(ctx, &free, "restingPlace", c.mouse.At()) }); err != nil || free == nil {
		return false, err
	}
	return true, c.mouse.Move(ctx, *free, "")
}
