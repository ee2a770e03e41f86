package control

import (
	"context"
	"time"

	"github.com/swarmtab/swarmtab/render/input"
)

// Hit is what an action did. It is filled in as far as the action got, even when there is an error.
type Hit struct {
	Target Target
	// Sent says that input was sent to the page, so it must not be sent again.
	Sent bool
	// Value is what the field holds afterwards: a string, a list of strings, a
	// bool for a tick box, or nil.
	Value any
	// Remark says what Value does not: that it is only a part, or why there is none.
	Remark string
	Effects
}

// Effects are what only a mouse gesture leaves behind.
type Effects struct {
	// Selected is the text that it selected.
	Selected string `json:"selected,omitempty"`
	// ReleasedOn is what a click's button came up on, if that is not what it went down on.
	ReleasedOn *Target  `json:"released_on,omitempty"`
	Drag       *Outcome `json:"drag,omitempty"`
}

// Gesture is something that a mouse does in one place.
type Gesture struct {
	name   string
	button input.Button
	count  int
	hold   time.Duration
}

// Held gives the gesture with its button kept down, or the pointer kept in place, for a time.
func (g Gesture) Held(hold time.Duration) Gesture {
	g.hold = hold
	return g
}

func (g Gesture) String() string { return g.name }

// The gestures.
var (
	SingleClick = Gesture{name: "click", button: input.Left, count: 1}
	DoubleClick = Gesture{name: "double-click", button: input.Left, count: 2}
	TripleClick = Gesture{name: "triple-click", button: input.Left, count: 3}
	RightClick  = Gesture{name: "right-click", button: input.Right, count: 1}
	Hover       = Gesture{name: "hover over"}
)

// The purposes for aiming at an element; see aim in script/aim.js.
const (
	toPress = "press"
	toHover = "hover"
	toFocus = "focus"
	toDrop  = "drop"
)

// spot is a place where an element can be hit.
type spot struct {
	input.Point
	// Inner is the same place in the element's own frame.
	Inner input.Point `json:"inner"`
}

// Click makes a gesture at a place.
func (c *Controller) Click(ctx context.Context, place Place, gesture Gesture) (hit Hit, err error) {
	var el *element
	err = c.reach(ctx, place, gesture.purpose(), nil, &hit, func(g grip) error {
		el = g.el
		return c.perform(ctx, g, gesture, &hit)
	})
	if err != nil {
		// A hover is delivered by the move itself, which a dialog may cut short.
		hit.Sent = hit.Sent || gesture.count == 0 && ctx.Err() != nil
		return hit, err
	}
	c.nameAsPressed(el, &hit)
	if el.Checked != nil || el.Role == "slider" {
		c.readBack(ctx, el, &hit)
	}
	if gesture.count > 1 {
		c.readSelection(ctx, el, &hit)
	}
	return hit, nil
}

func (g Gesture) purpose() string {
	if g.count == 0 {
		return toHover
	}
	return toPress
}

// click is one attempt. If it is refused, the page has seen no press.
func (c *Controller) click(ctx context.Context, el *element, gesture Gesture, last bool, hit *Hit) error {
	at, err := c.approach(ctx, el, gesture.purpose(), last)
	if err != nil {
		return err
	}
	err = c.perform(ctx, grip{el: el, at: at}, gesture, hit)
	hit.ReleasedOn = nil // the caller checks what the click was for
	return err
}

// perform makes a gesture where the pointer already is.
func (c *Controller) perform(ctx context.Context, g grip, gesture Gesture, hit *Hit) error {
	if gesture.count == 0 {
		hit.Sent = true
		return pause(ctx, gesture.hold)
	}
	return g.el.guarded(ctx, hit, gesture.hold, func() error {
		return c.mouse.Click(ctx, g.at, gesture.button, gesture.count, gesture.hold)
	})
}

// approach moves the pointer onto an element and, before a press, checks that the element stays under it. On the last
// attempt it accepts an element that keeps moving, such as an animated button.
func (c *Controller) approach(ctx context.Context, el *element, purpose string, last bool) (input.Point, error) {
	at, err := el.aim(ctx, purpose)
	if err != nil {
		return input.Point{}, err
	}
	if err := c.mouse.Move(ctx, at.Point, ""); err != nil || purpose == toHover {
		return at.Point, err
	}
	return at.Point, c.despiteHover(ctx, el, func() error { return el.call(ctx, nil, "steady", at.Inner, !last) })
}

// aim finds an uncovered point on the element. It tries the current scroll position and then others, which moves the
// element out from under a sticky bar.
func (e *element) aim(ctx context.Context, purpose string) (spot, error) {
	var refused error
	for _, align := range []string{"", "center", "end", "start"} {
		spots, err := e.spots(ctx, purpose, align)
		if err == nil {
			return spots[0], nil
		}
		if !refusedFor(err, reasonCovered, reasonOutside) {
			return spot{}, err
		}
		if refused == nil || align == "center" || refusedFor(refused, reasonOutside) {
			refused = err
		}
	}
	return spot{}, refused
}

func (e *element) spots(ctx context.Context, purpose, align string) ([]spot, error) {
	var spots []spot
	if err := e.call(ctx, &spots, "aim", purpose, align); err != nil {
		return nil, err
	}
	return e.frame.lift(ctx, spots, align != "")
}

// lift maps spots from a frame's viewport to the tab's, and keeps those that nothing around the frame covers.
func (f *frame) lift(ctx context.Context, spots []spot, scrolled bool) ([]spot, error) {
	for ; f.parent != nil; f = f.parent {
		if scrolled {
			// A scroll reaches a parent in another process a moment later.
			if err := f.parent.call(ctx, nil, "nextFrame"); err != nil {
				return nil, err
			}
		}
		if err := f.parent.call(ctx, &spots, "lift", f.owner, spots); err != nil {
			return nil, err
		}
	}
	return spots, nil
}

// guarded runs press while the element's frame, and each frame around it, stops
// a press that lands anywhere else. hold is how long the button stays down.
func (e *element) guarded(ctx context.Context, hit *Hit, hold time.Duration, press func() error) error {
	for f, handle := e.frame, e.Handle; f != nil; f, handle = f.parent, f.owner {
		if err := f.call(ctx, nil, "arm", handle, hold.Milliseconds(), f == e.frame); err != nil {
			return err
		}
	}
	hit.Sent = true
	if err := press(); err != nil {
		return err
	}
	var stopped error
	for f := e.frame; f != nil; f = f.parent {
		// If the document cannot answer, the press replaced it, and so was delivered.
		var verdict struct {
			Refusal *refusal
			Name    string
			Strayed bool
		}
		if f.call(ctx, &verdict, "verdict") == nil && verdict.Refusal != nil {
			stopped, hit.Sent = verdict.Refusal, false
		}
		if f == e.frame {
			e.pressedAs = verdict.Name
		}
		if verdict.Strayed {
			if released, err := f.describe(ctx, "strayRelease"); err == nil {
				hit.ReleasedOn = &released.el.target
			}
		}
	}
	return stopped
}

// readBack records an element's value after input, unless the input replaced the page.
func (c *Controller) readBack(ctx context.Context, el *element, hit *Hit) {
	var state struct {
		Value   any
		Checked *bool
	}
	if el.call(ctx, &state, "stateOf") != nil {
		return
	}
	if hit.Value = c.Secrets.HideInValue(state.Value); state.Checked != nil {
		hit.Value = *state.Checked
	}
}
