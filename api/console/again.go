package console

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// submitAfter starts a reextract or a refresh of a job. One of a saved job is detached. One of a private job is private
// to the same session, so that nothing of it reaches a disk.
func (o *Console) submitAfter(ctx context.Context, job string, spec crawl.Spec) (queue.Status, error) {
	agent, err := o.agentAfter(ctx, job, spec)
	if err != nil {
		return queue.Status{}, err
	}
	return o.Queue.Jobs.Submit(ctx, agent, spec, queue.Terms{Detach: agent.Space != ""})
}

// agentAfter returns the agent that runs a spec made from a job. The owner's request grants it the local origins that
// the spec names, and the space's login if the job went with that. A gate that is set to deny grants nothing, and
// refuses all but a reextract, which reads kept pages.
func (o *Console) agentAfter(ctx context.Context, job string, spec crawl.Spec) (queue.Agent, error) {
	agent, err := o.Queue.Jobs.StandIn(ctx, job)
	if err != nil {
		return agent, err
	}
	local, err := o.localOrigins(ctx, spec)
	if err != nil {
		return agent, err
	}
	now, grants, visits := o.Settings.Permissions(), &agent.Grants, spec.Past == nil || !spec.Past.Replay
	grants.AllLocal = grants.AllLocal || now.Initial().AllLocal
	if now.Gate(settings.GateAllowLocal) != settings.Deny {
		grants.Origins = slices.Compact(slices.Sorted(slices.Values(slices.Concat(grants.Origins, local))))
	} else if barred := slices.DeleteFunc(local, now.Reach(*grants).Allows); visits && len(barred) > 0 {
		return agent, errcode.Errorf(errcode.Denied, "This job visits the local address %s, and the gate allow_local is set to deny. Change that in Settings first.", barred[0])
	}
	switch {
	case !grants.NeedsLogin:
	case now.Gate(settings.GateSavedLogin) != settings.Deny:
		grants.Login = egress.LoginGranted
	case visits:
		return agent, errcode.Errorf(errcode.Denied, "This job used the login of the space %q, and the gate saved_login is set to deny. Change that in Settings first.", agent.Space)
	}
	return agent, nil
}

// localOrigins checks a spec, and returns the local origins that it names.
func (o *Console) localOrigins(ctx context.Context, spec crawl.Spec) (origins []string, err error) {
	plan, err := crawl.Compile(spec, o.Queue.Limits())
	if err != nil {
		return nil, err
	}
	for _, verdict := range o.Guard.JudgeAll(ctx, plan.URLs()) {
		if verdict.Err != nil {
			return nil, verdict.Err
		}
		if verdict.Local {
			origins = append(origins, verdict.Origin)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(origins))), nil
}
