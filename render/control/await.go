package control

import "context"

// Await waits, for as long as Patience, until a selector matches something that can be seen.
func (c *Controller) Await(ctx context.Context, selector string) error {
	err := c.persist(ctx, func(bool) error {
		switch all, visible, err := c.Count(ctx, selector); {
		case err != nil || visible > 0:
			return err
		case all > 0:
			return &refusal{Reason: "hidden"}
		}
		return &refusal{Reason: reasonNoMatch}
	})
	return c.explain(err, CSS(selector).String())
}
