package control

import (
	"context"

	"github.com/swarmtab/swarmtab/render/input"
)

// The way of a drag, from its press to its drop.

const (
	// lineMoves is the most moves in one line of a drag: libraries ignore a single jump.
	lineMoves = 8
	// pathMoves is the number of moves that the lines of a path share, if it has fewer lines than that.
	pathMoves = 32
	// maxRests bounds the wait at one stop for rows to slide into place.
	maxRests = 8
	// maxStops bounds the corrections of a drag whose destination moves.
	maxStops = 12
)

// follow goes through the points in straight lines.
func (r *dragRun) follow(ctx context.Context) error {
	moves, lifted := min(pathMoves/len(r.points), lineMoves), false
	for _, p := range r.points {
		if !lifted && r.from.at.Distance(p) > input.LiftDistance {
			if err := r.lift(ctx, p); err != nil {
				return err
			}
			lifted = true
		}
		if err := r.Move(ctx, p, moves); err != nil {
			return err
		}
	}
	if r.from.el.Tag == "canvas" {
		return pause(ctx, input.RestPause) // one more move would be drawn as one more point
	}
	return r.rest(ctx)
}

func (r *dragRun) lift(ctx context.Context, toward input.Point) error {
	if err := r.Lift(ctx, toward); err != nil {
		return err
	}
	return r.joinNative(ctx)
}

// joinNative takes over the drag if the page has made it an HTML5 one.
func (r *dragRun) joinNative(ctx context.Context) error {
	var native bool
	if r.from.el.frame.call(ctx, &native, "isNativeDrag") != nil || !native {
		return ctx.Err()
	}
	return r.AwaitNative(ctx)
}

// rest keeps the pointer in place until the page has caught up with it.
func (r *dragRun) rest(ctx context.Context) error {
	if err := r.joinNative(ctx); err != nil {
		return err
	}
	// The page must get one whole rest in which nothing slides.
	for i, calm := 0, 0; i < maxRests && calm < 2; i++ {
		if err := r.Rest(ctx); err != nil {
			return err
		}
		var shuffling bool
		if calm++; r.from.el.frame.call(ctx, &shuffling, "isShuffling") == nil && shuffling {
			calm = 0
		}
	}
	return nil
}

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
