package control

import (
	"context"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/schema"
)

const reasonNotAList = "not_a_list"

// Select chooses options by value, or else by visible text. It handles a native select, an input with a datalist, and a
// select that is built from other elements, which it operates as a person would. settle waits for the work that the page
// has started.
func (c *Controller) Select(ctx context.Context, ref Ref, wanted []string, settle func(context.Context) error) (hit Hit, err error) {
	wanted = append([]string{}, wanted...)
	l := &list{Controller: c, settle: settle, hit: &hit, deadline: time.Now().Add(scrollTime)}
	el, err := c.withElement(ctx, ref, func(el *element, _ bool) error {
		hit.Target, l.Widget = el.target, &element{frame: el.frame, target: el.target}
		if err := el.call(ctx, l, "beginChoosing", wanted); err != nil || l.Widget.Tag != "select" {
			return err
		}
		if _, err := l.Widget.aim(ctx, toFocus); err != nil {
			return err
		}
		return l.Widget.set(ctx, &hit, "choose", wanted)
	})
	if err != nil {
		return hit, err
	}
	if el.Role == "generic" && el.target.Ref == nil {
		hit.Target = Target{Role: l.Widget.Role, Name: c.tidy(l.Widget.Name, nameChars)}
	}
	switch {
	case l.Widget.Tag == "select":
		c.readBack(ctx, l.Widget, &hit)
		return hit, nil
	case len(wanted) == 0:
		return hit, &schema.ArgError{Arg: "value", Problem: "name at least one option"}
	case l.Suggests:
		err = l.takeSuggestion(ctx)
	default:
		if err = l.chooseAll(ctx); err == nil && el.Tag == "select" {
			c.readBack(ctx, el, &hit)
		}
	}
	return hit, c.explain(err, hit.Target.String())
}

// set runs an operation that gives a field its value. If it is cut short, as by
// a dialog that the change event opens, the value has been set.
func (e *element) set(ctx context.Context, hit *Hit, operation string, value any) error {
	err := e.call(ctx, nil, operation, value)
	hit.Sent = err == nil || ctx.Err() != nil
	return err
}

// takeSuggestion types the value of an option of an input's datalist. The page may fill that list as the text comes.
func (l *list) takeSuggestion(ctx context.Context) error {
	if len(l.Labels) != 1 && (l.Widget.Type != "email" || !l.Widget.Multiple) {
		return &refusal{Reason: "single_choice"}
	}
	if _, err := l.Widget.aim(ctx, toFocus); err != nil {
		return err
	}
	var state struct{ Value string }
	if err := l.Widget.call(ctx, &state, "stateOf"); err != nil {
		return err
	}
	l.search = &search{Field: l.Widget, Text: state.Value}
	values := make([]string, len(l.Labels))
	for i, label := range l.Labels {
		err := l.Widget.call(ctx, &values[i], "suggestion", label)
		if refusedFor(err, "no_option") && !l.Widget.isPicker() {
			if err = l.query(ctx, label); err == nil {
				_ = l.settle(ctx) // a page that has failed fails the next call
				err = l.Widget.call(ctx, &values[i], "suggestion", label)
			}
		}
		if err != nil {
			l.restoreSearch(ctx)
			return err
		}
	}
	var err error
	if text := strings.Join(values, ","); l.Widget.isPicker() {
		err = l.Widget.set(ctx, l.hit, "pick", text)
	} else {
		err = l.query(ctx, text)
	}
	l.readBack(ctx, l.Widget, l.hit)
	return err
}
