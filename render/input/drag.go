package input

import (
	"context"
	"encoding/json"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpinput "github.com/chromedp/cdproto/input"
)

const (
	// LiftDistance is how far in pixels a pressed pointer goes before a browser is sure to take it for a drag.
	LiftDistance = 7
	// stride is the length in pixels of one move, as long as a line needs no more moves than it is allowed.
	stride = 12
	// nativePace spaces the moves of an HTML5 drag a frame apart, as Chromium does those of a mouse.
	nativePace = 16 * time.Millisecond
	// RestPause is longer than the period at which lists look at the pointer, and than the time from which maps work
	// out a fling.
	RestPause = 60 * time.Millisecond
	// nativeDragWait bounds the wait for Chromium to hand over an HTML5 drag.
	nativeDragWait = time.Second
	// letGoWait bounds the release of a button after the context has ended.
	letGoWait = time.Second
)

// Drag is a drag in progress. It is an HTML5 drag if the page starts one, and
// plain pointer movement otherwise.
type Drag struct {
	mouse       *Mouse
	held        bool
	intercepted <-chan jsonv2.Value
	unsubscribe func()
	data        *cdpinput.DragData
}

// Grab presses the left button at a point. The caller must Close the drag.
func (m *Mouse) Grab(ctx context.Context, at Point) (*Drag, error) {
	d := &Drag{mouse: m}
	d.intercepted, d.unsubscribe = m.Tab.Subscribe(cdpinput.DragIntercepted.Method)
	_, err := cdp.Call(ctx, m.Tab, cdpinput.SetInterceptDrags, cdpinput.SetInterceptDragsParams{Enabled: true})
	if err == nil {
		d.held = true
		err = m.Down(ctx, at, Left, 1)
	}
	if err != nil {
		d.Close(ctx)
		return nil, err
	}
	return d, nil
}

// Lift begins the way to a point with two short moves, so that the page starts the drag on what was pressed.
func (d *Drag) Lift(ctx context.Context, toward Point) error {
	from := d.mouse.at
	for _, way := range []float64{LiftDistance / 2, LiftDistance} {
		if length := from.Distance(toward); way < length {
			if err := d.step(ctx, from.toward(toward, way/length)); err != nil {
				return err
			}
		}
	}
	return nil
}

// AwaitNative waits for Chromium to hand over the HTML5 drag that the page has begun.
func (d *Drag) AwaitNative(ctx context.Context) error {
	if d.data != nil {
		return nil
	}
	select {
	case event := <-d.intercepted:
		return d.adopt(ctx, event)
	case <-time.After(nativeDragWait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Move goes to a point in a straight line, in at most the given number of moves.
func (d *Drag) Move(ctx context.Context, to Point, moves int) error {
	from := d.mouse.at
	steps := max(min(math.Ceil(from.Distance(to)/stride), float64(moves)), 1)
	for i := 1.0; i < steps; i++ {
		if err := d.step(ctx, from.toward(to, i/steps)); err != nil {
			return err
		}
	}
	return d.step(ctx, to)
}

// Rest stays in place for a moment, and then tells the page again where the pointer is. A drop zone accepts a drop
// only after a dragover that follows its dragenter.
func (d *Drag) Rest(ctx context.Context) error {
	if err := wait(ctx, RestPause); err != nil {
		return err
	}
	return d.step(ctx, d.mouse.at)
}

// Drop releases the button.
func (d *Drag) Drop(ctx context.Context) error {
	d.held = false
	if d.data != nil {
		return d.send(ctx, cdpinput.DispatchDragEventTypeDrop)
	}
	return d.mouse.Up(ctx, d.mouse.at, Left, 1)
}

// Close abandons the drag if it was not dropped, so that no button stays down.
func (d *Drag) Close(ctx context.Context) {
	d.unsubscribe()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), letGoWait)
	defer cancel()
	// These fail only when the tab is gone or stuck, which the caller's next step reports.
	switch {
	case d.held && d.data != nil:
		_ = d.send(ctx, cdpinput.DispatchDragEventTypeDragCancel)
	case d.held:
		_ = d.mouse.Up(ctx, d.mouse.at, Left, 1)
	}
	_, _ = cdp.Call(ctx, d.mouse.Tab, cdpinput.SetInterceptDrags, cdpinput.SetInterceptDragsParams{})
}

func (d *Drag) step(ctx context.Context, to Point) error {
	if d.data == nil {
		select {
		case event := <-d.intercepted:
			if err := d.adopt(ctx, event); err != nil {
				return err
			}
		default:
			return d.mouse.Move(ctx, to, Left)
		}
	}
	if err := wait(ctx, nativePace); err != nil {
		return err
	}
	d.mouse.at = to
	return d.send(ctx, cdpinput.DispatchDragEventTypeDragOver)
}

// adopt takes over the HTML5 drag that the page began.
func (d *Drag) adopt(ctx context.Context, raw jsonv2.Value) error {
	var event cdpinput.EventDragIntercepted
	if err := json.Unmarshal(raw, &event); err != nil {
		return err
	}
	d.data = event.Data
	return d.send(ctx, cdpinput.DispatchDragEventTypeDragEnter)
}

func (d *Drag) send(ctx context.Context, kind cdpinput.DispatchDragEventType) error {
	_, err := cdp.Call(ctx, d.mouse.Tab, cdpinput.DispatchDragEvent,
		cdpinput.DispatchDragEventParams{Type: kind, X: d.mouse.at.X, Y: d.mouse.at.Y, Data: d.data})
	return err
}
