package policy

import (
	"context"

	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Approve gives the agent a grant that it did not ask for, as if the owner had allowed its request. Only the owner's
// routes may call it.
func (p *Permits) Approve(ctx context.Context, grant Grant) error {
	if p.policy.settings.Get().Gate(string(grant.Gate)) == settings.Deny {
		return errcode.Errorf(errcode.Denied, "The gate %s is set to deny. Change that in Settings first.", grant.Gate)
	}
	p.policy.drop(func(a *Approval) bool { return a.asker == p && a.Grant == grant && a.decision != nil })
	approval, err := p.open(grant, "")
	if err != nil {
		return err
	}
	return p.policy.Decide(ctx, approval.ID, Decision{Approve: true})
}
