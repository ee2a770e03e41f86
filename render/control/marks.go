package control

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/render/input"
)

// Mark is the part of a control that can be seen.
type Mark struct {
	Ref int
	Box Box
}

// exposure is a mark on its way out through the frames, with the points on it that nothing has covered so far.
type exposure struct {
	Box    Box           `json:"box"`
	Points []input.Point `json:"points"`
}

// Marks finds the controls of an outline that can be seen in shown, which may reach beyond the viewport. It neither
// changes nor scrolls the page. The controls of a frame that is stuck or has gone are left out.
func (c *Controller) Marks(ctx context.Context, outline Outline, shown Box) (marks []Mark, err error) {
	byDocument := map[string][]numbered{}
	for _, item := range outline.Items {
		if item.Kind == KindControl && item.Ref < len(c.numbers.controls) {
			control := c.numbers.controls[item.Ref]
			byDocument[control.frame.document] = append(byDocument[control.frame.document], control)
		}
	}
	for _, controls := range byDocument {
		f := controls[0].frame
		exposures, err := f.exposed(ctx, controls, shown)
		if err != nil && f.parent == nil {
			return nil, c.explain(err, "the page")
		}
		for i, seen := range exposures {
			if seen != nil {
				marks = append(marks, Mark{*controls[i].target.Ref, seen.Box})
			}
		}
	}
	slices.SortFunc(marks, func(a, b Mark) int { return a.Ref - b.Ref })
	return marks, ctx.Err()
}

// exposed gives what the main frame's viewport shows of each of f's controls, or nil for one that it does not show.
func (f *frame) exposed(ctx context.Context, controls []numbered, shown Box) (exposures []*exposure, err error) {
	if f.parent != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, frameTimeout)
		defer cancel()
	}
	boundsIn := func(f *frame) *Box {
		if f.parent != nil {
			return nil
		}
		return &shown
	}
	handles := make([]int, len(controls))
	for i, control := range controls {
		handles[i] = control.handle
	}
	if err := f.call(ctx, &exposures, "marks", handles, boundsIn(f)); err != nil {
		return nil, err
	}
	for ; f.parent != nil; f = f.parent {
		var lifted []*exposure
		if err := f.parent.call(ctx, &lifted, "liftMarks", f.owner, exposures, boundsIn(f.parent)); err != nil {
			return nil, err
		}
		exposures = lifted
	}
	return exposures, nil
}
