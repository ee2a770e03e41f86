package control

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// framesTimeout bounds the reading of all the frames of a page.
const framesTimeout = 5 * time.Second

// ErrTooLong is the error for a page that has more characters than Source may give.
var ErrTooLong = errors.New("the page is too long")

// Source gives all of the page's markup, for a job. Shadow roots and frames are in place, what style sheets hide is
// marked so, and rows that were recycled since Remember are back. Unlike Snapshot, it masks nothing, and it fails if the
// page navigates meanwhile.
func (c *Controller) Source(ctx context.Context, maxChars int64) (string, error) {
	top, err := c.top(ctx)
	if err != nil {
		return "", err
	}
	return top.source(ctx, maxChars)
}

func (f *frame) source(ctx context.Context, maxChars int64) (string, error) {
	var own struct {
		HTML   *string
		Frames []int
	}
	if err := f.call(ctx, &own, "source", maxChars); err != nil {
		return "", err
	}
	if own.HTML == nil {
		return "", ErrTooLong
	}
	if len(own.Frames) == 0 {
		return *own.HTML, nil
	}
	framesCtx, cancel := context.WithTimeout(ctx, framesTimeout)
	defer cancel()
	room := maxChars - int64(len(*own.HTML))
	var fillings []string
	for _, handle := range own.Frames {
		var inner string
		// A frame that cannot be read stays an empty element, which the row then reports.
		_ = f.inChild(framesCtx, handle, func(ctx context.Context, child *frame) (err error) {
			inner, err = child.source(ctx, room)
			return err
		})
		if room -= int64(len(inner)); inner != "" {
			inner = "<div " + dom.FrameAttr + ">" + inner + "</div>"
		}
		fillings = append(fillings, fmt.Sprintf("<!--frame %s %d-->", f.document, handle), inner)
	}
	return strings.NewReplacer(fillings...).Replace(*own.HTML), ctx.Err()
}

// Remember notes the page as it is. From the first call on, Source also has the rows that the page recycles.
func (c *Controller) Remember(ctx context.Context) error { return c.callTop(ctx, nil, "remember") }

// Forget undoes Remember.
func (c *Controller) Forget(ctx context.Context) error { return c.callTop(ctx, nil, "forget") }

func (c *Controller) callTop(ctx context.Context, result any, operation string, args ...any) error {
	return c.inTop(ctx, func(top *frame) error { return top.call(ctx, result, operation, args...) })
}
