package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/monitor"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// reasonDenied pauses a job that needs something which the owner has taken away.
const reasonDenied = "denied"

// permit is what a job or a monitor needs from the owner, and what it was granted.
type permit struct {
	// space is empty for a private job.
	space  string
	grants egress.Grants
	// urls are those that the work was given by name.
	urls []string
}

func jobPermit(job ledger.Job, plan *crawl.Plan) permit {
	p := permit{grants: job.Grants, urls: plan.URLs()}
	if job.Saved {
		p.space = job.Owner
	}
	return p
}

func monitorPermit(m monitor.Monitor) permit {
	return permit{space: m.Space, grants: m.Grants, urls: namedURLs(m.Spec)}
}

// withdrawnError says what the owner has taken away from a job or a monitor.
type withdrawnError struct{ what string }

func (e *withdrawnError) Error() string { return e.what }

// ErrorCode implements errcode.Coded.
func (*withdrawnError) ErrorCode() errcode.Code { return errcode.Denied }

func withdrawn(err error) bool {
	_, is := errors.AsType[*withdrawnError](err)
	return is
}

func pausingAsDenied(cause error) transition {
	return pausing(reasonDenied, fmt.Sprintf("The job stopped because %v. No row is lost. Resume it once the owner allows that again, for every agent or for the one that resumes.", cause))
}

// whilePermitted returns a context that ends when the owner takes away a local origin or the login that the work uses,
// before any page can fail for that. Pass the work's error through finish, which names the cause.
func (c *crawler) whilePermitted(ctx context.Context, env crawl.Env, p permit) (_ context.Context, finish func(error) error) {
	ctx, stop := context.WithCancelCause(ctx)
	named := egress.Grants{Origins: p.urls}
	env.Route.OnRefusal(func(origin string, reachedBefore bool) {
		if reachedBefore || named.Allows(origin) {
			stop(&withdrawnError{"the owner no longer allows the local origin " + origin + " (allow_local)"})
		}
	})
	if p.space != "" && (p.grants.NeedsLogin || !env.Identity.Login.Empty()) {
		changed := c.process.config.Settings.Changed()
		if env.Identity.Login.Empty() {
			stop(loginGone(p.space))
		} else if err := c.checkLogin(ctx, p); err != nil {
			stop(err)
		}
		go c.watchLogin(ctx, p, changed, stop)
	}
	return ctx, func(err error) error {
		defer stop(nil)
		if cause := context.Cause(ctx); err != nil && withdrawn(cause) && !errors.Is(err, ledger.ErrFenced) {
			return cause
		}
		return err
	}
}

// watchLogin needs only to follow the settings, since forgetting a login changes them too.
func (c *crawler) watchLogin(ctx context.Context, p permit, changed <-chan struct{}, stop context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
		changed = c.process.config.Settings.Changed()
		if err := c.checkLogin(ctx, p); err != nil {
			stop(err)
		}
	}
}

func (c *crawler) checkLogin(ctx context.Context, p permit) error {
	if !c.process.config.Settings.Permissions().MayUseLogin(p.grants, p.space) {
		return &withdrawnError{fmt.Sprintf("the owner no longer allows the login of the space %q (saved_login)", p.space)}
	}
	if now, err := c.process.config.Spaces.Get(ctx, p.space); err == nil && now.Login.Empty() {
		return loginGone(p.space)
	}
	return nil
}

func loginGone(space string) error {
	return &withdrawnError{fmt.Sprintf("the space %q no longer holds its login", space)}
}
