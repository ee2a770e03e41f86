package control

import "context"

// Signs are what the page's scripts noticed of an action's effects.
type Signs struct {
	// Changed says that a document is no longer as it was last outlined.
	Changed bool
	// Downloads counts the download links that were followed. The browser
	// reports one only when the server answers, which may be much later.
	Downloads int
	// Closing says that the page has closed its window, which is about to go.
	Closing bool
}

// ForgetSigns starts afresh, before an action.
func (p *Page) ForgetSigns() { p.signs, p.touched = Signs{}, nil }

// Signs returns what has been noticed since ForgetSigns.
func (p *Page) Signs(ctx context.Context) (Signs, error) {
	if f := p.touched; f != nil && f.parent != nil && f.call(ctx, nil, "closing") != nil {
		p.signs.Changed = true // the frame has moved on to another document
	}
	err := p.inTop(ctx, func(top *frame) error { return top.call(ctx, &p.signs.Closing, "closing") })
	return p.signs, err
}

// Drain lets the child frame that last got input, if any, act on it. In a
// process of its own, it may not yet have told the tab of a form that it submits.
func (p *Page) Drain(ctx context.Context) {
	if f := p.touched; f != nil && f.parent != nil {
		for range 2 {
			_ = f.call(ctx, nil, "nextFrame") // a frame that has gone has acted
		}
	}
}
