package queue

import (
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// Agent is who makes a call.
type Agent struct {
	ID string
	// Space is the normalised name of the space that it holds, if any.
	Space string
	// Grants are the agent's own. They leave out what is open to every agent, which is read at each request.
	Grants egress.Grants
	// Login gives the live browser state of an agent with no space. It may be nil.
	Login func() identity.Login

	owner bool
}

// Owner returns the Agent that sees every job, monitor and artifact.
func Owner() Agent { return Agent{ID: "owner", owner: true} }

func (a Agent) login() identity.Login {
	if a.Login == nil {
		return identity.Login{}
	}
	return a.Login()
}

func (a Agent) holds(space string) bool { return a.owner || a.Space != "" && a.Space == space }

func (a Agent) sees(job ledger.Job) bool {
	if job.Saved {
		return a.holds(job.Owner)
	}
	return a.owner || a.ID == job.Owner
}
