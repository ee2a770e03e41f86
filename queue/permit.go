package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	// begun says that the work has reached those URLs before.
	begun bool
}

func jobPermit(job ledger.Job, plan *crawl.Plan) permit {
	p := permit{grants: job.Grants, urls: plan.URLs(), begun: job.Head.Visited > 0}
	if job.Saved {
		p.space = job.Owner
	}
	return p
}

func monitorPermit(m monitor.Monitor) permit {
	p := permit{space: m.Space, grants: m.Grants, begun: true}
	for _, given := range m.Spec.URLs {
		if url, err := crawl.NormalizeURL("url", given); err == nil {
			p.urls = append(p.urls, url)
		}
	}
	return p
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

// jobVisitor returns who a job is to a site.
func (c *crawler) jobVisitor(ctx context.Context, job ledger.Job) (visitor, error) {
	if !job.Saved || job.Grants.Login == egress.LoginNone {
		return c.privateVisitor(job.Owner, job.Login), nil
	}
	return c.spaceVisitor(ctx, job.Owner)
}

// whilePermitted returns a context that ends when the owner takes away a local origin or the login that the work uses,
// before any page can fail for that. Pass the work's error through finish, which names the cause.
func (c *crawler) whilePermitted(ctx context.Context, env crawl.Env, p permit) (_ context.Context, finish func(error) error) {
	ctx, stop := context.WithCancelCause(ctx)
	named, atStart := egress.Grants{Origins: p.urls}, c.process.rules.withStanding(p.grants)
	env.Route.OnRefusal(func(origin string, reachedBefore bool) {
		if reachedBefore || named.Allows(origin) && (p.begun || atStart.Allows(origin)) {
			stop(&withdrawnError{"the owner no longer allows the local origin " + origin + " (allow_local)"})
		}
	})
	if p.space != "" && !env.Identity.Login.Empty() {
		changed := c.process.config.Settings.Changed()
		if err := c.checkLogin(ctx, p); err != nil {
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
		return &withdrawnError{fmt.Sprintf("the space %q no longer holds its login", p.space)}
	}
	return nil
}

// withGrantsOf returns what remains of a job's grants, together with those of the agent that resumes it. The owner's
// console brings no approval.
func (r rules) withGrantsOf(job ledger.Job, a Agent) egress.Grants {
	now := r.settings.Permissions()
	if a.owner {
		a.Grants = now.Initial()
		a.Grants.Login = egress.LoginWhileOpen
	}
	merged, gained := now.Remaining(job.Grants), now.Remaining(a.Grants)
	merged.AllLocal, merged.Loopback = merged.AllLocal || gained.AllLocal, merged.Loopback || gained.Loopback
	merged.Origins = slices.Compact(slices.Sorted(slices.Values(slices.Concat(merged.Origins, gained.Origins))))
	switch {
	case merged.Login == egress.LoginNone:
	case now.OwnsLogin(job.Grants, job.Owner) || now.OwnsLogin(a.Grants, job.Owner):
		merged.Login = egress.LoginGranted
	default:
		merged.Login = egress.LoginWhileOpen
	}
	return merged
}
