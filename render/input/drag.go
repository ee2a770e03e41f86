package input

import (
	"context"
	"encoding/json"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpinput "github.com/chromedp/cdproto/input"
)

const (
	// dragSteps is how many moves make up a drag: libraries ignore a single jump.
	dragSteps = 6
	// dragThreshold is a distance in pixels past which browsers and libraries take a press for a drag.
	dragThreshold = 8
	// nativeDragWait bounds the wait for Chromium to hand over an HTML5 drag.
	nativeDragWait = time.Second
	// letGoWait bounds the clean-up after a drag whose context has ended.
	letGoWait = time.Second
)

// Drag is a drag in progress. It is an HTML5 drag if the page starts one, and
// plain pointer movement otherwise.
type Drag struct {
	mouse       Mouse
	at          Point
	held        bool
	intercepted <-chan jsonv2.Value
	unsubscribe func()
	data        *cdpinput.DragData
}

// Grab presses the left button at a point. The caller must Close the drag.
func (m Mouse) Grab(ctx context.Context, at Point) (*Drag, error) {
	d := &Drag{mouse: m, at: at}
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

// Lift moves just far enough for the drag to begin. native says that the page
// is expected to start an HTML5 drag, which is then waited for.
func (d *Drag) Lift(ctx context.Context, native bool) error {
	for range 2 {
		if err := d.step(ctx, Point{d.at.X + dragThreshold/2, d.at.Y + dragThreshold/2}); err != nil {
			return err
		}
	}
	if !native || d.data != nil {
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

// Drop moves the drag to a point and releases the button.
func (d *Drag) Drop(ctx context.Context, to Point) error {
	from := d.at
	// The last move is made twice, since a drop zone accepts a drop only after a dragover that follows its dragenter.
	for i := 1; i <= dragSteps+1; i++ {
		share := min(float64(i)/dragSteps, 1)
		if err := d.step(ctx, Point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}); err != nil {
			return err
		}
	}
	d.held = false
	if d.data != nil {
		return d.send(ctx, cdpinput.DispatchDragEventTypeDrop)
	}
	return d.mouse.Up(ctx, to, Left, 1)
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
		_ = d.mouse.Up(ctx, d.at, Left, 1)
	}
	_, _ = cdp.Call(ctx, d.mouse.Tab, cdpinput.SetInterceptDrags, cdpinput.SetInterceptDragsParams{})
}

func (d *Drag) step(ctx context.Context, to Point) error {
	d.at = to
	if d.data != nil {
		return d.send(ctx, cdpinput.DispatchDragEventTypeDragOver)
	}
	select {
	case event := <-d.intercepted:
		return d.adopt(ctx, event)
	default:
		return d.mouse.Move(ctx, to, Left)
	}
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
		cdpinput.DispatchDragEventParams{Type: kind, X: d.at.X, Y: d.at.Y, Data: d.data})
	return err
}
