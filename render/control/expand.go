package control

import "context"

// An Expansion goes through one document, which cannot navigate away from then on.
type Expansion struct{ top *frame }

// Progress is how far an Expansion has got.
type Progress struct {
	// Size is the length of the markup so far, and Height that of the page and its panes in pixels.
	Size, Height int64
	// TriedToLeave says that a navigation was stopped since the last Progress.
	TriedToLeave bool
	// Replaced says that the press showed another view. Source then gives the page as it was before.
	Replaced bool
	Controls []Candidate
}

// Candidate is a control that the view has reached.
type Candidate struct {
	Handle int
	// HTML is the element's markup. That of a submit button has its form's action and method as its own.
	HTML string
	// Base is the URL that its addresses are relative to, and Place its distance from the top in pixels.
	Base  string
	Place int
}

// Expand starts to Remember, and goes to the top of the page.
func (c *Controller) Expand(ctx context.Context) (e Expansion, err error) {
	err = c.inTop(ctx, func(top *frame) error {
		e.top = top
		return top.call(ctx, nil, "beginExpanding")
	})
	return e, err
}

// Progress notes the page as it is, and lists the controls with a label of up to labelChars that matches pattern.
// pressed says that the last step was a Press.
func (e Expansion) Progress(ctx context.Context, pressed bool, pattern string, labelChars int) (p Progress, err error) {
	err = e.top.call(ctx, &p, "progress", pressed, pattern, labelChars)
	return p, err
}

// Press clicks a control, unless it has gone meanwhile.
func (e Expansion) Press(ctx context.Context, control Candidate) error {
	if err := e.top.call(ctx, nil, "pressControl", control.Handle); !refusedFor(err, reasonGone) {
		return err
	}
	return nil
}

// ScrollOn moves the page, or the next of its panes, by most of a screen. It is false when all are at their ends.
func (e Expansion) ScrollOn(ctx context.Context) (moved bool, err error) {
	err = e.top.call(ctx, &moved, "scrollOn")
	return moved, err
}
