package control

import (
	"context"
	"fmt"
	"strings"
)

// nameAsPressed gives a control the name that it had at the press, unless that is only the start of its known name.
func (c *Controller) nameAsPressed(el *element, hit *Hit) {
	known, pressed := hit.Target.Name, c.tidy(el.pressedAs, nameChars)
	isControl := hit.Target.Tag == "" && hit.Target.Role != "document"
	if !isControl || strings.HasPrefix(known, pressed) {
		return
	}
	if hit.Target.Name, hit.Target.Hint = pressed, ""; known != "" {
		hit.Remark = fmt.Sprintf("Before the pointer came it read %q.", known)
	}
}

// despiteHover runs check. If that finds el under another name since the pointer came or went, the pointer is put as it
// was when el was listed. A name that then returns was only the hover's doing, and check is run again.
func (c *Controller) despiteHover(ctx context.Context, el *element, check func() error) error {
	refused := check()
	if el == nil || !refusedFor(refused, reasonRenamed) {
		return refused
	}
	var trial struct {
		Label string
		Spots []spot
	}
	if el.call(ctx, &trial, "beginHoverTrial") != nil || len(trial.Spots) == 0 {
		return refused
	}
	spots, err := el.frame.lift(ctx, trial.Spots, true)
	if err != nil {
		return refused
	}
	home := c.mouse.At()
	if err := c.mouse.Move(ctx, spots[0].Point, ""); err != nil {
		return err
	}
	var returned bool
	_ = el.call(ctx, &returned, "endHoverTrial", trial.Label) // a failure leaves the refusal standing
	if err := c.mouse.Move(ctx, home, ""); err != nil {
		return err
	}
	if !returned {
		return refused
	}
	return check()
}
