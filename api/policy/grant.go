package policy

import (
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Approve gives the agent a grant that it did not ask for, as if the owner had allowed its request. Only the owner's
// routes may call it.
func (p *Permits) Approve(grant Grant) error {
	if p.policy.settings.Get().Gate(string(grant.Gate)) == settings.Deny {
		return errcode.Errorf(errcode.Denied, "The gate %s is set to deny. Change that in Settings first.", grant.Gate)
	}
	revision := p.policy.settings.Permissions().Revision
	p.policy.mu.Lock()
	p.approved[grant] = revision
	p.policy.mu.Unlock()
	p.policy.Settle() // it answers the agent's own request, if there is one
	return nil
}
