package control

import (
	"context"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Select chooses options by value, or else by visible text. It handles a native select, and also one built from ARIA
// roles, which it operates by clicking.
func (c *Controller) Select(ctx context.Context, ref Ref, wanted []string) (hit Hit, err error) {
	el, err := c.withElement(ctx, ref, func(el *element, _ bool) error {
		hit.Target = el.target
		if el.Tag != "select" {
			return el.call(ctx, nil, "requireOperable")
		}
		if _, err := el.aim(ctx, toFocus); err != nil {
			return err
		}
		return el.set(ctx, &hit, "choose", append([]string{}, wanted...))
	})
	if err == nil && el.Tag != "select" {
		err = c.selectByClicks(ctx, el, wanted, &hit)
	}
	if err == nil {
		c.readBack(ctx, el, &hit)
	}
	return hit, err
}

// set runs an operation that gives a field its value. If it is cut short, as by
// a dialog that the change event opens, the value has been set.
func (e *element) set(ctx context.Context, hit *Hit, operation string, value any) error {
	err := e.call(ctx, nil, operation, value)
	hit.Sent = err == nil || ctx.Err() != nil
	return err
}

func (c *Controller) selectByClicks(ctx context.Context, list *element, wanted []string, hit *Hit) error {
	if !list.Popup && list.Role != "combobox" && list.Role != "listbox" {
		return errcode.Errorf(errcode.NotActionable, "%s is not a select, combobox or listbox; click it, then click the option that appears", list.target)
	}
	if len(wanted) == 0 {
		return &schema.ArgError{Arg: "value", Problem: "name at least one option"}
	}
	for _, one := range wanted {
		err := c.persist(ctx, func(last bool) error {
			var open bool
			if err := list.call(ctx, &open, "isOpenList"); err != nil || open {
				return err
			}
			return c.click(ctx, list, SingleClick, last, hit)
		})
		if err == nil {
			err = c.persist(ctx, func(last bool) error {
				option, err := list.frame.identify(ctx, "customOption", list.Handle, one)
				if err != nil {
					return err
				}
				return c.click(ctx, option, SingleClick, last, hit)
			})
		}
		if err != nil {
			return c.explain(err, list.target.String())
		}
	}
	return nil
}
