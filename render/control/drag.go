package control

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/render/input"
	"github.com/swarmtab/swarmtab/schema"
)

// usualHold outlasts the 250 ms after which lists lift a row, and ends before a long press begins.
const usualHold = 260 * time.Millisecond

// Dragging is a drag. It goes To an element, By a distance, or along a Path whose points are measured as From's is.
type Dragging struct {
	From Place
	To   *Ref
	By   *input.Point
	Path []input.Point
	// Hold is the time between the press and the first move. If it is nil, that suits what is pressed.
	Hold *time.Duration
}

// dragRun is a drag from its press to its drop.
type dragRun struct {
	*input.Drag
	c    *Controller
	from grip
	// points are the way in the viewport. For a drag to an element, they only give the direction.
	points []input.Point
	// target is the element to drop on. inRows says that it and the dragged one are in rows of a kind.
	target *element
	inRows bool
	// centred says that the dragged element has been scrolled to the middle, to make room for the way.
	centred bool
}

// Drag presses, moves and releases. Once the page has settled, DragOutcome tells what that changed.
func (c *Controller) Drag(ctx context.Context, d Dragging) (hit Hit, err error) {
	run := &dragRun{c: c}
	c.dragged = nil
	if d.To != nil {
		// The destination must exist before anything is picked up. It may come into view only afterwards.
		_, err := c.withElement(ctx, *d.To, func(el *element, _ bool) error {
			run.target = el
			return el.call(ctx, &el.Handle, "unnamed") // a drop zone often changes its words during a drag
		})
		if err != nil {
			return hit, err
		}
	}
	ahead := d.Path
	if d.By != nil && d.From.At != nil {
		ahead = []input.Point{d.From.At.Plus(*d.By)}
	}
	// A dialog that interrupts the drag leaves a receipt, and not an error.
	hit.Remark = "The drag was cut short before the drop."
	err = c.reach(ctx, d.From, toPress, ahead, &hit, func(g grip) error {
		run.from = g
		if err := run.narrow(ctx, &hit); err != nil {
			return err
		}
		if err := run.plan(ctx, d); err != nil {
			return err
		}
		return run.press(ctx, &hit)
	})
	if err != nil {
		return hit, err
	}
	defer run.Close(ctx)
	if err := run.hold(ctx, d.Hold); err != nil {
		return hit, err
	}
	if d.To != nil {
		err = run.goToTarget(ctx, *d.To)
	} else {
		err = run.follow(ctx)
	}
	if err != nil {
		return hit, err
	}
	hit.Remark = ""
	c.nameAsPressed(run.from.el, &hit)
	return hit, run.Drop(ctx)
}

// narrow takes what is dragged to be the part that a point hit, since a list or a board often listens for all its items.
func (r *dragRun) narrow(ctx context.Context, hit *Hit) error {
	point := r.from.point
	if point == nil || point.Innermost == r.from.el.Handle || r.from.el.Role != "generic" {
		return nil
	}
	part, err := r.from.el.frame.describe(ctx, "describePart", point.Innermost)
	if err != nil {
		return err
	}
	if r.from.el = part.el; part.el.Name != "" {
		hit.Target = part.el.target
	}
	return nil
}

// plan works out the way, and begins to watch the page.
func (r *dragRun) plan(ctx context.Context, d Dragging) (err error) {
	el := r.from.el
	switch {
	case d.By != nil:
		r.points = []input.Point{r.from.at.Plus(*d.By)}
		if err := r.makeRoom(ctx, d); err != nil {
			return err
		}
	case d.To != nil:
		// A destination that is not there yet has no direction.
		r.points = []input.Point{r.from.at.Plus(input.Point{Y: 2 * input.LiftDistance})}
		var box Box
		if r.target.call(ctx, &box, "corners") == nil && box != (Box{}) && r.target.frame.toViewport(ctx, &box) == nil {
			r.points[0] = box.middle()
		}
	default:
		if r.points, err = r.pathInViewport(ctx, d); err != nil {
			return err
		}
	}
	if err := el.call(ctx, nil, "deselectIn"); err != nil {
		return err
	}
	if err := r.c.watchDrag(ctx, el, r.target); err != nil || r.target == nil || r.target.frame.document != el.frame.document {
		return err
	}
	var pressed *input.Point
	if r.from.point != nil {
		pressed = &r.from.point.Local
	}
	err = el.call(ctx, &r.inRows, "planLanding", r.target.Handle, pressed)
	r.c.dragged.inRows = r.inRows
	return err
}

// makeRoom centres the dragged element, once, if the drag would end outside the viewport, where the element gets no release.
func (r *dragRun) makeRoom(ctx context.Context, d Dragging) error {
	if r.centred || d.From.At != nil || r.from.last {
		return nil
	}
	view, err := r.c.viewport(ctx)
	if err != nil || view.reaches(r.points[0]) {
		return err
	}
	r.centred = true
	middle := input.Point{X: 0.5, Y: 0.5}
	return cmp.Or[error](r.from.el.show(ctx, Box{middle, middle}, 0.5), &refusal{Reason: reasonMoving})
}

func (r *dragRun) pathInViewport(ctx context.Context, d Dragging) (points []input.Point, err error) {
	origin := r.from.origin
	if d.From.At == nil {
		box, err := r.from.el.box(ctx, toPress)
		if err != nil {
			return nil, err
		}
		origin = box.origin()
	}
	view, err := r.c.viewport(ctx)
	if err != nil {
		return nil, err
	}
	for _, given := range d.Path {
		p := origin.Plus(given)
		if !view.reaches(p) {
			return nil, &schema.ArgError{Arg: "path", Problem: fmt.Sprintf("the point %s is outside the %.0fx%.0f viewport; drag in parts, or enlarge the viewport", given, view[1].X, view[1].Y)}
		}
		points = append(points, p)
	}
	return points, nil
}

func (r *dragRun) press(ctx context.Context, hit *Hit) error {
	err := r.from.el.guarded(ctx, hit, 0, func() (err error) {
		r.Drag, err = r.c.mouse.Grab(ctx, r.from.at)
		return err
	})
	if err != nil && r.Drag != nil {
		r.Close(ctx)
		r.Drag = nil
	}
	return err
}

func (r *dragRun) hold(ctx context.Context, given *time.Duration) error {
	hold := usualHold
	if el := r.from.el; given != nil {
		hold = *given
	} else if el.Tag == "canvas" || el.Tag == "input" || el.Role == "slider" {
		hold = 0
	}
	if hold == 0 {
		return nil
	}
	if err := pause(ctx, hold); err != nil {
		return err
	}
	// On a busy machine the page's own timer may be late.
	_ = r.from.el.frame.call(ctx, nil, "nextFrame")
	return ctx.Err()
}
