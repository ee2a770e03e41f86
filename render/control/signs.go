package control

import "context"

// Signs are what the page's scripts noticed of an action's effects.
type Signs struct {
	// Changed says that a document is no longer as it was last outlined.
	Changed bool
	// Downloads counts the download links that were followed. The browser
	// reports one only when the server answers, which may be much later.
	Downloads int
	// Closing says that the page has asked to close its window.
	Closing bool
}

// ForgetSigns starts afresh, before an action.
func (c *Controller) ForgetSigns() { c.signs, c.touched = Signs{}, nil }

// Signs returns what has been noticed since ForgetSigns.
func (c *Controller) Signs(ctx context.Context) (Signs, error) {
	for _, f := range append([]*frame{c.touched}, c.watched...) {
		if f != nil && f.parent != nil && f.call(ctx, nil, "closing") != nil {
			c.signs.Changed = true // the frame has moved on to another document
		}
	}
	err := c.inTop(ctx, func(top *frame) error { return top.call(ctx, &c.signs.Closing, "closing") })
	return c.signs, err
}

// Drain gives the child frame that last got input, if any, time to handle it. An out-of-process frame may not yet have
// told the tab about a form that it submits.
func (c *Controller) Drain(ctx context.Context) {
	if f := c.touched; f != nil && f.parent != nil {
		for range 2 {
			_ = f.call(ctx, nil, "nextFrame") // an error means that the frame has already navigated
		}
	}
}
