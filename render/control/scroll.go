package control

import (
	"context"
	"fmt"

	"github.com/swarmtab/swarmtab/schema"
)

// Scrolling says where to scroll.
type Scrolling struct {
	// To is top, bottom, up or down.
	To string
	// Pixels is the distance for up and down. Zero means most of a screen.
	Pixels int
	// Within is a pane to scroll, or something in one. Without it the page
	// scrolls or, if it cannot, its largest pane that can.
	Within *Ref
}

// Position is how far a page or pane is scrolled, in pixels.
type Position struct {
	Top int `json:"top"`
	Max int `json:"max"`
}

// Scroll moves the page or a pane, and returns once the page has been told of it.
func (c *Controller) Scroll(ctx context.Context, s Scrolling) (at Position, err error) {
	switch s.To {
	case "top", "bottom", "up", "down":
	default:
		return at, &schema.ArgError{Arg: "to", Problem: fmt.Sprintf("%q is not top, bottom, up or down", s.To)}
	}
	if s.Within == nil {
		err = c.inTop(ctx, func(top *frame) error { return top.call(ctx, &at, "scrollPane", nil, s.To, s.Pixels) })
		return at, err
	}
	_, err = c.withElement(ctx, *s.Within, func(el *element, _ bool) error {
		return el.call(ctx, &at, "scrollPane", s.To, s.Pixels)
	})
	return at, err
}

// ScrollTo brings an element to the middle of the view.
func (c *Controller) ScrollTo(ctx context.Context, ref Ref) (target Target, at Position, err error) {
	_, err = c.withElement(ctx, ref, func(el *element, _ bool) error {
		target = el.target
		return el.call(ctx, &at, "scrollToControl")
	})
	return target, at, err
}
