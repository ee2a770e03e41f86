package control

import (
	"context"

	"github.com/swarmtab/swarmtab/render/input"
)

// maxStops bounds the corrections of a drag whose destination moves.
const maxStops = 10

// goToTarget moves from stop to stop until the pointer is where the drop belongs.
func (r *dragRun) goToTarget(ctx context.Context, to Ref) error {
	if err := r.lift(ctx, r.points[0]); err != nil {
		return err
	}
	for i := range maxStops {
		stop, err := r.nextStop(ctx, to, i == 0)
		if err != nil || stop == nil {
			return err
		}
		if err := r.Move(ctx, *stop, lineMoves); err != nil {
			return err
		}
		if err := r.rest(ctx); err != nil {
			return err
		}
	}
	return nil
}

// nextStop gives nil once the pointer has arrived.
func (r *dragRun) nextStop(ctx context.Context, to Ref, first bool) (*input.Point, error) {
	el := r.target
	if r.inRows {
		var stops []spot
		err := el.frame.call(ctx, &stops, "nextStop")
		if err == nil && len(stops) > 0 {
			if stops, err = el.frame.lift(ctx, stops, true); err == nil {
				return &stops[0].Point, nil
			}
		}
		if !first {
			return nil, ctx.Err()
		}
		r.inRows = false
	}
	if !first {
		// The target may have moved as the dragged element left its own list.
		var box Box
		if at := r.c.mouse.At(); el.call(ctx, &box, "corners") != nil || el.frame.toViewport(ctx, &box) != nil || box.reaches(at) {
			return nil, ctx.Err()
		}
	}
	var at spot
	err := r.c.persist(ctx, func(bool) (err error) {
		if at, err = el.aimToDrop(ctx); refusedFor(err, reasonGone) && !to.byNumber {
			if again, err := r.c.find(ctx, to); err == nil {
				el, r.target = again, again
			}
			at, err = el.aimToDrop(ctx)
		}
		return err
	})
	if err != nil && !first {
		return nil, ctx.Err()
	}
	return &at.Point, r.c.explain(err, el.target.String())
}

func (b Box) reaches(p input.Point) bool {
	return b[0].X <= p.X && p.X <= b[1].X && b[0].Y <= p.Y && p.Y <= b[1].Y
}

func (e *element) aimToDrop(ctx context.Context) (spot, error) {
	at, err := e.aim(ctx, toDrop)
	if !refusedFor(err, "hidden") {
		return at, err
	}
	var spots []spot
	if err = e.call(ctx, &spots, "flatTarget"); err == nil {
		spots, err = e.frame.lift(ctx, spots, true)
	}
	if err != nil {
		return at, err
	}
	return spots[0], nil
}
