package control

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	// slideTime ends the key presses on a slider whose steps are very fine.
	slideTime = 10 * time.Second
	// pageSteps is the distance, in steps of an arrow key, from which the page keys are tried.
	pageSteps = 12
)

// isDrawnSlider reports whether the element is a slider that is built from other elements, and so has no value to set.
func (e *element) isDrawnSlider() bool { return e.Role == "slider" && e.Tag != "input" }

// slide moves such a slider with keys, as near to the typed number as it will go.
func (c *Controller) slide(ctx context.Context, el *element, typing Typing, hit *Hit) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(typing.Text), 64)
	if err != nil || math.IsNaN(wanted) {
		return &refusal{Reason: "bad_value", Detail: "a number"}
	}
	if _, err := el.aim(ctx, toFocus); err != nil {
		return err
	}
	var now float64
	if err := el.call(ctx, &now, "beginSliding"); err != nil {
		return err
	}
	hit.Sent = true
	deadline := time.Now().Add(slideTime)
	// press sends the key that leads towards the number, and gives how far the slider moved.
	press := func(down, up string) (moved float64, err error) {
		before, key := now, up
		if wanted < now {
			key = down
		}
		if err = c.keyboard.Press(ctx, key); err == nil {
			err = el.call(ctx, &now, "sliderValue", before)
		}
		return math.Abs(now - before), err
	}
	down, up := "ArrowLeft", "ArrowRight"
	var step, page float64
	for gap := math.Abs(wanted - now); gap > step/2 && err == nil && time.Now().Before(deadline); gap = math.Abs(wanted - now) {
		if step > 0 && page >= 0 && gap > max(pageSteps*step, page) {
			if page, err = press("PageDown", "PageUp"); page == 0 || math.Abs(wanted-now) > gap {
				page = -1
			}
			continue
		}
		rising, before := wanted > now, now
		if step, err = press(down, up); step > 0 && (now > before) == rising {
			continue
		}
		if up == "ArrowUp" {
			break
		}
		down, up = "ArrowDown", "ArrowUp" // it is upright, or runs from right to left
	}
	c.readBack(ctx, el, hit)
	if refusedFor(err, reasonGone) {
		return nil // the keys were sent, so this must not be tried again
	}
	if err == nil && typing.Submit {
		return c.keyboard.Press(ctx, "Enter")
	}
	return err
}
