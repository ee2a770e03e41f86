package render

import (
	"context"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

// restoreLogin fails if any part of the login cannot be restored. The context is then never used, so a partial login
// can never overwrite the saved one.
func (c *Context) restoreLogin(ctx context.Context) error {
	saved := c.opts.Identity.Login
	if c.use != forAgent {
		saved.Cookies = nil // a job sets them for each page
	}
	if err := c.storage.Restore(ctx, saved); err != nil {
		return fmt.Errorf("the saved login could not be restored, and is unchanged: %w", err)
	}
	if c.opts.OnLogin == nil {
		return nil
	}
	flush, stop, err := c.keeper.SaveChanges(ctx, c.opts.OnLogin)
	if err == nil {
		c.flushLogin = flush
		c.atClose(stop)
	}
	return err
}

// FlushLogin returns once any pending change has been passed to OnLogin.
func (c *Context) FlushLogin(ctx context.Context) {
	if c.flushLogin != nil {
		c.flushLogin(ctx)
	}
}

// Login returns the context's cookies and the storage of the origins that it has visited.
func (c *Context) Login(ctx context.Context) (identity.Login, error) { return c.keeper.Login(ctx) }

// Cookies returns all the context's cookies.
func (c *Context) Cookies(ctx context.Context) ([]identity.Cookie, error) {
	return c.storage.Cookies(ctx)
}

// SetCookies adds or replaces cookies. A *login.CookieError names those that the browser refused.
func (c *Context) SetCookies(ctx context.Context, cookies []identity.Cookie) error {
	return c.storage.SetCookies(ctx, cookies)
}
