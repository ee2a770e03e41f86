package control

import (
	"context"
	"fmt"
	"math"

	"github.com/swarmtab/swarmtab/render/input"
)

// Place is where the pointer goes: an element, a point in the viewport, or a point measured from the top left corner of
// an element's border as it is drawn.
type Place struct {
	Ref *Ref
	At  *input.Point
}

// grip is a place that the pointer has reached.
type grip struct {
	// el is what is under the pointer. For a place with a point, point tells more of it.
	el    *element
	point *pointed
	// at and origin are in the viewport. origin is what the place's point was measured from.
	at, origin input.Point
	// last says that a refusal now would be final.
	last bool
}

// reach moves the pointer to a place and runs use, until neither is refused or patience runs out. ahead holds the points
// that the pointer goes on to, which are scrolled into view too.
func (c *Controller) reach(ctx context.Context, place Place, purpose string, ahead []input.Point, hit *Hit, use func(grip) error) error {
	if place.Ref == nil {
		subject := fmt.Sprintf("the point %s", place.At)
		err := c.persist(ctx, func(last bool) error {
			g, err := c.pointAt(ctx, nil, *place.At, purpose, last)
			if g.el != nil {
				hit.Target, subject = g.el.target, g.el.target.String()
			}
			if err != nil {
				return err
			}
			return use(g)
		})
		return c.explain(err, subject)
	}
	_, err := c.withElement(ctx, *place.Ref, func(el *element, last bool) (err error) {
		g := grip{el: el}
		hit.Target = el.target
		if place.At == nil {
			g.at, err = c.approach(ctx, el, purpose, last)
		} else {
			g, err = c.pointOn(ctx, el, *place.At, ahead, purpose, last)
		}
		if err != nil {
			return err
		}
		hit.Target, g.last = g.el.target, last
		return use(g)
	})
	return err
}

// pointOn moves the pointer to a point of an element.
func (c *Controller) pointOn(ctx context.Context, el *element, offset input.Point, ahead []input.Point, purpose string, last bool) (g grip, err error) {
	box, err := el.box(ctx, purpose)
	if err != nil {
		return g, err
	}
	size := input.Point{X: box[1].X - box[0].X, Y: box[1].Y - box[0].Y}
	if offset.X < 0 || offset.Y < 0 || offset.X > math.Ceil(size.X) || offset.Y > math.Ceil(size.Y) {
		return g, &refusal{Reason: "off_element", Detail: fmt.Sprintf("%.0fx%.0f pixels, so the point %s", size.X, size.Y, offset)}
	}
	// The far edge itself belongs to the next element.
	offset = input.Point{X: min(offset.X, max(size.X-1, 0)), Y: min(offset.Y, max(size.Y-1, 0))}
	// First the whole way is shown, then its start. Last the start is centred, which takes it from under a sticky bar.
	for _, view := range []struct {
		ahead  []input.Point
		margin float64
	}{{ahead, 0}, {nil, 0}, {nil, 0.5}} {
		if err := el.show(ctx, sharesOf(size, offset, view.ahead), view.margin); err != nil {
			return g, err
		}
		if box, err = el.box(ctx, purpose); err != nil {
			return g, err
		}
		if _, err = c.under(ctx, el, box.origin().Plus(offset)); !refusedFor(err, reasonCovered, reasonOutside) {
			break
		}
	}
	if err != nil {
		return g, err
	}
	g, err = c.pointAt(ctx, el, box.origin().Plus(offset), purpose, last)
	g.origin = box.origin()
	if err != nil || last {
		return g, err
	}
	if box, err = el.box(ctx, purpose); err == nil && box.origin() != g.origin {
		err = &refusal{Reason: reasonMoving}
	}
	return g, err
}

// origin is a box's top left corner on a whole pixel, as pages are told of the pointer in whole pixels.
func (b Box) origin() input.Point { return input.Point{X: math.Round(b[0].X), Y: math.Round(b[0].Y)} }

func (b Box) middle() input.Point {
	return input.Point{X: (b[0].X + b[1].X) / 2, Y: (b[0].Y + b[1].Y) / 2}
}

func (b Box) reaches(p input.Point) bool {
	return b[0].X <= p.X && p.X <= b[1].X && b[0].Y <= p.Y && p.Y <= b[1].Y
}

func (c *Controller) viewport(ctx context.Context) (view Box, err error) {
	err = c.inTop(ctx, func(top *frame) error { return top.call(ctx, &view[1], "viewport") })
	return view, err
}

// sharesOf gives the part of an element that holds some points, in shares of its size.
func sharesOf(size, first input.Point, rest []input.Point) Box {
	part := Box{first, first}
	for _, p := range rest {
		part = Box{{X: min(part[0].X, p.X), Y: min(part[0].Y, p.Y)}, {X: max(part[1].X, p.X), Y: max(part[1].Y, p.Y)}}
	}
	for i, corner := range part {
		part[i] = input.Point{X: min(max(corner.X/max(size.X, 1), 0), 1), Y: min(max(corner.Y/max(size.Y, 1), 0), 1)}
	}
	return part
}

// box gives an element's box in the viewport.
func (e *element) box(ctx context.Context, purpose string) (box Box, err error) {
	if err := e.frame.controller.despiteHover(ctx, e, func() error { return e.call(ctx, &box, "boxFor", purpose) }); err != nil {
		return box, err
	}
	return box, e.frame.toViewport(ctx, &box)
}

// show scrolls a part of an element into view; see scrollToShow in script/point.js.
func (e *element) show(ctx context.Context, shares Box, margin float64) error {
	var part Box
	err := e.call(ctx, &part, "showPart", shares, margin)
	for f := e.frame; err == nil && f.parent != nil; f = f.parent {
		err = f.parent.call(ctx, &part, "showFramePart", f.owner, part, margin)
	}
	return err
}

// pointAt moves the pointer to a point of the viewport, and finds what is under it then. holder is as for under.
func (c *Controller) pointAt(ctx context.Context, holder *element, at input.Point, purpose string, last bool) (grip, error) {
	found, err := c.under(ctx, holder, at)
	if err == nil {
		err = found.el.frame.touch(ctx)
	}
	if err == nil {
		err = c.mouse.Move(ctx, at, "")
	}
	if err == nil {
		err = c.inTop(ctx, func(top *frame) error { return top.call(ctx, nil, "nextFrame") })
	}
	if err == nil {
		err = c.despiteHover(ctx, holder, func() (err error) {
			found, err = c.under(ctx, holder, at)
			return err
		})
	}
	switch {
	case err != nil:
		return grip{}, err
	case found.Disabled && purpose != toHover:
		err = &refusal{Reason: "disabled"}
		if holder != nil {
			err = c.explain(err, found.el.target.String())
		}
	case found.el.frame.parent != nil && !found.Hovered && !last:
		// Just after a scroll, Chromium may still send the pointer to the frame that used to be there.
		err = &refusal{Reason: reasonMoving}
	}
	return grip{el: found.el, point: &found, at: at}, err
}
