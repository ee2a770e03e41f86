package queue

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/space"
)

// lastingGrants returns what an agent passes on to work in a space. While the space has no login, that includes no
// grant of one: a later login may be somebody else's.
func (p *process) lastingGrants(ctx context.Context, own egress.Grants, spaceName string) (egress.Grants, error) {
	if spaceName == "" || own.Login == egress.LoginNone {
		return own, nil
	}
	holds, err := p.config.Spaces.HoldsLogin(ctx, spaceName)
	if !holds {
		own.Login = egress.LoginWhileOpen
	}
	own.NeedsLogin = holds && p.config.Settings.Permissions().MayUseLogin(own, spaceName)
	return own, p.explain("", err)
}

// grantsOf returns a job's stored grants. Earlier releases did not mark the owner's crawls as nobody, so every crawl
// that they kept detached in the console's space counts as one.
func grantsOf(job ledger.Job) egress.Grants {
	if job.Grants.AsOf == 0 && job.Saved && job.Owner == space.Console && job.Detached && job.Kind == crawl.KindCrawl {
		job.Grants.Login = egress.LoginNone
	}
	return job.Grants
}

// merged returns what remains of a job's grants, together with the lasting grants of whoever resumes it.
func (r rules) merged(job ledger.Job, resumer egress.Grants) egress.Grants {
	now := r.settings.Permissions()
	merged, gained := now.Remaining(grantsOf(job)), now.Remaining(resumer)
	merged.AllLocal, merged.Loopback = merged.AllLocal || gained.AllLocal, merged.Loopback || gained.Loopback
	merged.Origins = slices.Compact(slices.Sorted(slices.Values(slices.Concat(merged.Origins, gained.Origins))))
	if merged.Login == egress.LoginNone {
		return merged
	}
	merged.Login, merged.NeedsLogin = egress.LoginWhileOpen, merged.NeedsLogin || gained.NeedsLogin
	if now.OwnsLogin(job.Grants, job.Owner) || now.OwnsLogin(resumer, job.Owner) {
		merged.Login = egress.LoginGranted
	}
	return merged
}

// Lack is what a job that is paused as denied needs before it can go on.
type Lack struct {
	// URLs were given to the job by name, and no grant covers them. Public ones need none.
	URLs  []string
	Login bool
}

// Lacks returns what to ask the owner for before a resume. It is empty unless the job is paused as denied.
func (js *Jobs) Lacks(ctx context.Context, a Agent, id string) (lack Lack, err error) {
	job, err := js.store.find(ctx, a, id)
	if err != nil || job.State != ledger.Paused || job.Reason != reasonDenied {
		return lack, err
	}
	spec, err := dbretry.Briefly(ctx, func() (crawl.Spec, error) { return js.store.ledgerOf(job).Spec(ctx, id) })
	if err != nil {
		return lack, js.process.explain(id, err)
	}
	now := js.process.config.Settings.Permissions()
	lack.URLs = slices.DeleteFunc(namedURLs(spec), now.Reach(job.Grants).Allows)
	lack.Login = job.Saved && !goesWithoutLogin(job.Grants) && !now.MayUseLogin(job.Grants, job.Owner)
	return lack, nil
}

func namedURLs(spec crawl.Spec) (urls []string) {
	for _, given := range spec.URLs {
		if url, err := crawl.NormalizeURL("url", given); err == nil {
			urls = append(urls, url)
		}
	}
	return urls
}

// goesWithoutLogin reports whether the work began with no login, and has been granted none since.
func goesWithoutLogin(grants egress.Grants) bool {
	return grants.Login != egress.LoginGranted && !grants.NeedsLogin
}

// jobVisitor returns who a job is to a site.
func (c *crawler) jobVisitor(ctx context.Context, job ledger.Job) (visitor, error) {
	if !job.Saved {
		return c.privateVisitor(job.Owner, job.Login), nil
	}
	return c.grantedVisitor(ctx, job.Owner, grantsOf(job))
}

// grantedVisitor is a space's visitor. Work that began with no login goes on without a later one that it may not use.
func (c *crawler) grantedVisitor(ctx context.Context, spaceName string, grants egress.Grants) (visitor, error) {
	if grants.Login == egress.LoginNone {
		return c.privateVisitor(spaceName, identity.Login{}), nil
	}
	v, err := c.spaceVisitor(ctx, spaceName)
	if goesWithoutLogin(grants) && !c.process.config.Settings.Permissions().MayUseLogin(grants, spaceName) {
		v.Login = identity.Login{}
	}
	return v, err
}
