package queue

import (
	"context"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
)

// StandIn returns the agent as which the owner starts work that follows a job: the owner in a saved job's space, or
// a private job's own agent with the login that the job had. It has what remains of the job's local origins, and no
// grant of the space's login. Its Grants.NeedsLogin says whether the job went with that, and the space still has one.
func (js *Jobs) StandIn(ctx context.Context, id string) (Agent, error) {
	job, err := js.store.find(ctx, Owner(), id)
	if err != nil {
		return Agent{}, err
	}
	grants := js.process.config.Settings.Permissions().Remaining(grantsOf(job))
	if grants.Login != egress.LoginNone {
		grants.NeedsLogin, grants.Login = job.Saved && !goesWithoutLogin(grants), egress.LoginWhileOpen
	}
	if grants.NeedsLogin {
		if grants.NeedsLogin, err = js.process.config.Spaces.HoldsLogin(ctx, job.Owner); err != nil {
			return Agent{}, js.process.explain(id, err)
		}
	}
	if job.Saved {
		return Agent{ID: Owner().ID, Space: job.Owner, Grants: grants}, nil
	}
	return Agent{ID: job.Owner, Grants: grants, Login: func() identity.Login { return job.Login }}, nil
}
