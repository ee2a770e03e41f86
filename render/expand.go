package render

import (
	"context"
	"errors"
	"time"

	"github.com/swarmtab/swarmtab/crawl/acting"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// expandShare is the part of the time and of the size limit that expanding may use. The rest is for reading the page.
	expandShare = 0.8
	// endGrace is the wait at the end of the page for a loader that looks at it by a slow timer.
	endGrace = 600 * time.Millisecond
)

// expander scrolls through a page and presses whatever loads more of it, until nothing new comes.
type expander struct {
	tab  *Tab
	page control.Expansion
	// spent holds the controls that brought nothing, or that are not to be pressed.
	spent map[control.Candidate]bool
	// moreLeft says that the page has more than was loaded.
	moreLeft bool
}

// expand reports whether more was left. ctx must have a deadline.
func expand(ctx context.Context, tab *Tab, controls *control.Controller, maxBytes int64) (moreLeft bool, err error) {
	deadline, _ := ctx.Deadline()
	timed, cancel := context.WithTimeout(ctx, time.Duration(float64(time.Until(deadline))*expandShare))
	defer cancel()
	e := expander{tab: tab, spent: map[control.Candidate]bool{}}
	if e.page, err = controls.Expand(timed); err == nil {
		err = e.run(timed, int64(float64(maxBytes)*expandShare))
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return true, nil
	}
	return e.moreLeft, err
}

func (e *expander) run(ctx context.Context, maxSize int64) error {
	now, err := e.progress(ctx, false)
	for err == nil {
		if now.Size > maxSize || now.Replaced {
			e.moreLeft = true
			return nil
		}
		before := now
		if next, found := e.nextControl(now.Controls); found {
			refusals := e.tab.Refusals()
			now, err = e.step(ctx, true, func() error { return e.page.Press(ctx, next) })
			if !grew(before, now) {
				e.spent[identityOf(next)], e.moreLeft = true, e.moreLeft || now.TriedToLeave || e.tab.Refusals() > refusals
			}
			continue
		}
		var moved bool
		now, err = e.step(ctx, false, func() (err error) {
			if moved, err = e.page.ScrollOn(ctx); err == nil && !moved {
				return pace.Sleep(ctx, endGrace)
			}
			return err
		})
		if !moved && now.Height <= before.Height {
			if _, found := e.nextControl(now.Controls); !found {
				break
			}
		}
	}
	return err
}

// grew does not count a class that a press turns on or a label that it changes.
func grew(before, after control.Progress) bool {
	const slack = 10 // characters
	return after.Height > before.Height || after.Size > before.Size+slack
}

// step acts, and waits for what that loads.
func (e *expander) step(ctx context.Context, presses bool, act func() error) (control.Progress, error) {
	mark := e.tab.Mark()
	if err := act(); err != nil {
		return control.Progress{}, err
	}
	if err := e.tab.SettleFully(ctx, mark); err != nil {
		return control.Progress{}, err
	}
	return e.progress(ctx, presses)
}

func (e *expander) progress(ctx context.Context, pressed bool) (control.Progress, error) {
	return e.page.Progress(ctx, pressed, survey.MoreWords, survey.MaxMoreBytes)
}

// identityOf stays the same when a page makes its control anew.
func identityOf(c control.Candidate) control.Candidate {
	return control.Candidate{HTML: c.HTML, Place: c.Place}
}

// nextControl finds the first control that loads more and does nothing else.
func (e *expander) nextControl(candidates []control.Candidate) (control.Candidate, bool) {
	for _, c := range candidates {
		if e.spent[identityOf(c)] {
			continue
		}
		if doc, err := dom.ParseString(c.HTML, c.Base); err == nil {
			if element := doc.Body().FirstChild; element != nil && survey.MoreLabel(element) != "" {
				if !acting.Control(element, c.Base) {
					return c, true
				}
				e.moreLeft = true
			}
		}
		e.spent[identityOf(c)] = true
	}
	return control.Candidate{}, false
}
