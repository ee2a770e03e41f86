package control

import (
	"context"
	"fmt"
	"strings"
	"time"
)

const (
	// listPatience is how long a list that has no work left may take to open, close or show a choice.
	listPatience = 400 * time.Millisecond
	// scrollTime bounds the scrolling of a list that draws only some of its rows.
	scrollTime = 15 * time.Second
	// prefixChars is the length of the last and widest search for an option.
	prefixChars = 3
)

// list is a select that is built from other elements, while a choice is made in it. Its exported fields come from
// beginChoosing in script/list.js.
type list struct {
	*Controller `json:"-"`
	settle      func(context.Context) error
	hit         *Hit
	// opened is set once the list was opened here, and so is to be closed again.
	opened bool
	search *search
	// deadline ends the scrolling.
	deadline time.Time

	Widget *element
	// Opener and Box are the handles of the element to click, and of the one that looks like the field.
	Opener, Box int
	Labels      []string
	// Suggests is set for an input with a datalist.
	Suggests bool
}

// search is a list's search field, with the text that it had at first.
type search struct {
	Field *element
	Text  string
	used  bool
}

type listState struct {
	Open, Popup, Scrolls bool
	Shown                int
}

func (l *list) ask(ctx context.Context, result any, operation string, args ...any) error {
	return l.Widget.frame.call(ctx, result, operation, args...)
}

// await checks a condition until it holds or listPatience runs out.
func await(ctx context.Context, holds func() bool) bool {
	for deadline := time.Now().Add(listPatience); !holds(); {
		if time.Now().After(deadline) || pause(ctx, retryPause/2) != nil {
			return false
		}
	}
	return true
}

func (l *list) state(ctx context.Context) (state listState) {
	_ = l.ask(ctx, &state, "listState") // a list that has gone is closed
	return state
}

// chooseAll chooses each option, or none if one of them is missing.
func (l *list) chooseAll(ctx context.Context) (err error) {
	for i := 1; i < len(l.Labels) && err == nil; i++ {
		_, err = l.locate(ctx, l.Labels[i])
	}
	if err == nil {
		err = l.chooseEach(ctx)
	}
	if err == nil {
		err = l.dropOthers(ctx)
	}
	l.restoreSearch(ctx)
	_ = l.ask(ctx, nil, "noteMarked")
	l.close(ctx, err == nil)
	if err != nil {
		return err
	}
	var chosen struct {
		Value   any
		Missing []string
	}
	await(ctx, func() bool {
		chosen.Value, chosen.Missing = nil, nil
		return l.ask(ctx, &chosen, "endChoosing", l.Labels) != nil || len(chosen.Missing) == 0
	})
	l.hit.Value = l.Secrets.HideInValue(chosen.Value)
	if len(chosen.Missing) > 0 {
		l.hit.Remark = l.tidy(fmt.Sprintf("%q was clicked, but the field does not show it as chosen.", strings.Join(chosen.Missing, ", ")), detailChars)
	}
	return nil
}

func (l *list) chooseEach(ctx context.Context) error {
	for _, wanted := range l.Labels {
		chosen, err := l.locate(ctx, wanted)
		if err == nil && !chosen {
			err = l.clickOption(ctx, wanted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropOthers takes out the choices that are not wanted, where the list marks them. The receipt shows any that stay.
func (l *list) dropOthers(ctx context.Context) error {
	var some bool
	if l.ask(ctx, &some, "mayHoldOthers", l.Labels) != nil || !some {
		return nil // a choice may replace the page
	}
	if err := l.open(ctx); err != nil {
		return ctx.Err()
	}
	await(ctx, func() bool { return l.state(ctx).Shown > 0 })
	var others []string
	_ = l.ask(ctx, &others, "otherChoices", l.Labels)
	var dropped bool
	for _, other := range others {
		if l.reveal(ctx, other) != nil {
			break // the list leaves out what is chosen
		}
		var marked bool
		if l.ask(ctx, &marked, "canDrop", other) == nil && marked {
			dropped = l.clickOption(ctx, other) == nil || dropped
		}
	}
	if !dropped {
		return ctx.Err()
	}
	// A click on an option such as "All" takes wanted ones out too.
	return l.chooseEach(ctx)
}

func (l *list) clickOption(ctx context.Context, wanted string) error {
	err := l.persist(ctx, func(last bool) error {
		option, err := l.Widget.frame.identify(ctx, "soughtOption", wanted)
		if err == nil {
			err = l.click(ctx, option, SingleClick, last, l.hit)
		}
		if refusedFor(err, reasonGone, "changed") {
			return &refusal{Reason: reasonMoving} // the list was drawn again
		}
		return err
	})
	if err == nil {
		l.search = nil // what the field holds is the page's answer to the choice
		_ = l.ask(ctx, nil, "nextFrame")
	}
	return err
}

// open opens the list with a click or, where its input cannot be clicked, with a key.
func (l *list) open(ctx context.Context) error {
	if l.state(ctx).Open {
		return nil
	}
	opener, box := &element{frame: l.Widget.frame, Handle: l.Opener}, &element{frame: l.Widget.frame, Handle: l.Box}
	err := l.persist(ctx, func(last bool) error {
		err := l.click(ctx, opener, SingleClick, last, l.hit)
		if l.Box == l.Opener || !mayPass(err) || refusedFor(err, reasonMoving) {
			return err
		}
		if _, err := box.aim(ctx, toPress); err != nil {
			return err
		}
		if err := l.ask(ctx, nil, "focusList"); err != nil {
			return err
		}
		l.hit.Sent = true
		return l.keyboard.Press(ctx, "ArrowDown")
	})
	l.opened = l.opened || err == nil
	return err
}

// close closes a list that was opened here. Escape comes last, since it may also close a dialog around the list.
func (l *list) close(ctx context.Context, chosen bool) {
	var state listState
	closed := func() bool {
		state = l.state(ctx)
		return !state.Open || !state.Popup || chosen && state.Shown == 0
	}
	// The rows of a list that is fading out would be reported as new, and it may ignore the next click.
	defer await(ctx, func() bool { return !l.opened || !closed() || !state.Popup || state.Shown == 0 })
	if !l.opened || closed() || chosen && await(ctx, closed) {
		return
	}
	if l.Widget.Tag == "input" && l.ask(ctx, nil, "blur") == nil && (await(ctx, closed) || state.Shown == 0) {
		return
	}
	_ = l.keyboard.Press(ctx, "Escape") // a list that stays open is in the receipt
}
