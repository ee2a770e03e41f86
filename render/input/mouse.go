// Package input sends real mouse and keyboard events to a tab. It works with points and keys, and
// does not inspect the page.
package input

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"
)

// Point is a place in the tab's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func (p Point) String() string { return fmt.Sprintf("(%.10g, %.10g)", p.X, p.Y) }

// Plus adds an offset to a point.
func (p Point) Plus(offset Point) Point { return Point{p.X + offset.X, p.Y + offset.Y} }

// Distance is the length of the straight line to another point.
func (p Point) Distance(to Point) float64 { return math.Hypot(to.X-p.X, to.Y-p.Y) }

// toward gives the point that is a share of the way to another.
func (p Point) toward(to Point, share float64) Point {
	return Point{p.X + (to.X-p.X)*share, p.Y + (to.Y-p.Y)*share}
}

// Button is a mouse button. The zero value is none.
type Button string

// The mouse buttons.
const (
	Left  Button = "left"
	Right Button = "right"
)

// mask gives the button's bit in MouseEvent.buttons.
func (b Button) mask() int64 {
	switch b {
	case Left:
		return 1
	case Right:
		return 2
	}
	return 0
}

// Mouse is a tab's mouse.
type Mouse struct {
	Tab cdp.Session
	at  Point
}

// At is where the pointer was last sent.
func (m *Mouse) At() Point { return m.at }

// Move moves the pointer to a point with the given button held, if any.
func (m *Mouse) Move(ctx context.Context, to Point, held Button) error {
	return m.send(ctx, to, cdpinput.DispatchMouseEventParams{
		Type: cdpinput.DispatchMouseEventTypeMouseMoved, Button: cdpinput.MouseButton(held), Buttons: held.mask(),
	})
}

// Down presses a button. nth is 2 for the second press of a double click.
func (m *Mouse) Down(ctx context.Context, at Point, b Button, nth int) error {
	return m.send(ctx, at, cdpinput.DispatchMouseEventParams{
		Type: cdpinput.DispatchMouseEventTypeMousePressed, Button: cdpinput.MouseButton(b), Buttons: b.mask(), ClickCount: int64(nth),
	})
}

// Up releases a button.
func (m *Mouse) Up(ctx context.Context, at Point, b Button, nth int) error {
	return m.send(ctx, at, cdpinput.DispatchMouseEventParams{
		Type: cdpinput.DispatchMouseEventTypeMouseReleased, Button: cdpinput.MouseButton(b), ClickCount: int64(nth),
	})
}

// Click presses and releases a button count times, and keeps it down for hold each time.
func (m *Mouse) Click(ctx context.Context, at Point, b Button, count int, hold time.Duration) error {
	for nth := 1; nth <= count; nth++ {
		if err := m.Down(ctx, at, b, nth); err != nil {
			return err
		}
		if err := wait(ctx, hold); err != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), letGoWait)
			_ = m.Up(ctx, at, b, nth) // no button may stay down
			cancel()
			return err
		}
		if err := m.Up(ctx, at, b, nth); err != nil {
			return err
		}
	}
	return nil
}

func (m *Mouse) send(ctx context.Context, at Point, event cdpinput.DispatchMouseEventParams) error {
	event.X, event.Y, m.at = at.X, at.Y, at
	if event.Buttons != 0 {
		event.Force = 0.5 // the pressure that a real mouse reports while a button is down
	}
	_, err := cdp.Call(ctx, m.Tab, cdpinput.DispatchMouseEvent, event)
	return err
}

func wait(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
