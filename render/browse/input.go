package browse

import (
	"context"
	"time"

	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/input"
)

// Click makes a mouse gesture at a place.
func (d *Driver) Click(ctx context.Context, place control.Place, gesture control.Gesture) (Receipt, error) {
	reveals := gesture.Held(0) == control.Hover
	return d.act(ctx, action{verb: gesture.String(), reveals: reveals, send: func(ctx context.Context, t *tab) (control.Hit, error) {
		return t.controls.Click(ctx, place, gesture)
	}})
}

// Drag drags, and tells what that changed.
func (d *Driver) Drag(ctx context.Context, dragging control.Dragging) (Receipt, error) {
	return d.act(ctx, action{verb: "drag", send: func(ctx context.Context, t *tab) (control.Hit, error) {
		mark := t.Mark()
		hit, err := t.controls.Drag(ctx, dragging)
		if err == nil {
			// A page may move the item only when its server has answered.
			t.controls.Drain(ctx)
			err = t.Settle(ctx, mark)
		}
		if err == nil {
			t.controls.DragOutcome(ctx, &hit)
		}
		return hit, err
	}})
}

// Type enters text in a field.
func (d *Driver) Type(ctx context.Context, ref control.Ref, typing control.Typing) (Receipt, error) {
	receipt, err := d.act(ctx, action{verb: "type into", send: func(ctx context.Context, t *tab) (control.Hit, error) {
		return t.controls.Type(ctx, ref, typing)
	}})
	receipt.AsGiven = receipt.Value == typing.Text
	return receipt, err
}

// Select chooses options.
func (d *Driver) Select(ctx context.Context, ref control.Ref, values []string) (Receipt, error) {
	return d.act(ctx, action{verb: "select in", send: func(ctx context.Context, t *tab) (control.Hit, error) {
		mark := t.Mark()
		return t.controls.Select(ctx, ref, values, func(ctx context.Context) error { return t.Settle(ctx, mark) })
	}})
}

// Check ticks or clears a checkbox, radio button or switch.
func (d *Driver) Check(ctx context.Context, ref control.Ref, on bool) (Receipt, error) {
	verb := "uncheck"
	if on {
		verb = "check"
	}
	return d.act(ctx, action{verb: verb, send: func(ctx context.Context, t *tab) (control.Hit, error) {
		return t.controls.Check(ctx, ref, on)
	}})
}

// Press sends a key or chord to whatever has the focus.
func (d *Driver) Press(ctx context.Context, key string) (Receipt, error) {
	verb := "press " + key + " in"
	if chord, err := input.ParseChord(key); err == nil && chord.Text() != "" {
		verb = "press a character key in" // naming the key could reveal a password
	}
	return d.act(ctx, action{verb: verb, send: func(ctx context.Context, t *tab) (control.Hit, error) {
		return t.controls.Press(ctx, key)
	}})
}

// Upload sets a file input's files. The paths must already have been admitted.
func (d *Driver) Upload(ctx context.Context, ref control.Ref, paths []string) (Receipt, error) {
	began := time.Now()
	defer d.claim(began, func(ev event) bool { return ev.chooser }) // the upload has answered it
	return d.act(ctx, action{verb: "upload to", send: func(ctx context.Context, t *tab) (control.Hit, error) {
		return t.controls.Upload(ctx, ref, paths)
	}})
}

// Scroll moves the page or a pane, and waits for what that loads.
func (d *Driver) Scroll(ctx context.Context, scrolling control.Scrolling) (Receipt, error) {
	var at control.Position
	receipt, err := d.act(ctx, action{verb: "scroll " + scrolling.To, send: func(ctx context.Context, t *tab) (hit control.Hit, err error) {
		at, err = t.controls.Scroll(ctx, scrolling)
		return hit, err
	}})
	receipt.Scroll = &at
	return receipt, err
}

// ScrollTo brings an element into view.
func (d *Driver) ScrollTo(ctx context.Context, ref control.Ref) (Receipt, error) {
	var at control.Position
	receipt, err := d.act(ctx, action{verb: "scroll to", send: func(ctx context.Context, t *tab) (hit control.Hit, err error) {
		hit.Target, at, err = t.controls.ScrollTo(ctx, ref)
		return hit, err
	}})
	receipt.Scroll = &at
	return receipt, err
}
