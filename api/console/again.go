package console

import (
	"context"
	"slices"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// checkWait is how long the owner's request waits for a monitor's check.
const checkWait = 20 * time.Second

type refreshBody struct {
	OnlyChanges bool `json:"only_changes"`
}

type monitorBody struct {
	Every int `json:"every"`
}

func (o *Console) mountAgain(owner gin.IRouter) {
	owner.GET("/jobs/:job/grants", answer(o.showGrants))
	owner.POST("/jobs/:job/refresh", answer(withBody(o.refreshJob)))
	owner.POST("/jobs/:job/monitor", answer(withBody(o.monitorJob)))
	owner.POST("/monitors/:monitor/check", answer(o.checkMonitor))
}

// showGrants says what a refresh or a monitor of a job would visit with, so that the owner knows before granting it.
func (o *Console) showGrants(c *gin.Context) (any, error) {
	ctx, job := c.Request.Context(), c.Param("job")
	spec, err := o.Queue.Jobs.Spec(ctx, queue.Owner(), job)
	if err != nil {
		return nil, err
	}
	spec.Past = nil
	agent, err := o.agentAfter(ctx, job, spec)
	if err != nil {
		return nil, err
	}
	var login bool
	nobody := agent.Grants.Login == egress.LoginNone
	if agent.Space == "" || !nobody && o.Settings.Permissions().MayUseLogin(agent.Grants, agent.Space) {
		login, err = o.Queue.CarriesLogin(ctx, agent, spec)
	}
	return gin.H{"nobody": nobody, "login": login, "local_origins": append([]string{}, agent.Grants.Origins...)}, err
}

func (o *Console) refreshJob(c *gin.Context, body refreshBody) (any, error) {
	ctx, job := c.Request.Context(), c.Param("job")
	spec, err := o.Queue.Jobs.Refreshment(ctx, queue.Owner(), job, body.OnlyChanges)
	if err != nil {
		return nil, err
	}
	return o.submitAfter(ctx, job, spec)
}

func (o *Console) monitorJob(c *gin.Context, body monitorBody) (any, error) {
	ctx, job := c.Request.Context(), c.Param("job")
	spec, err := o.Queue.Monitors.Baseline(ctx, queue.Owner(), job)
	if err != nil {
		return nil, err
	}
	agent, err := o.agentAfter(ctx, job, spec)
	if err != nil {
		return nil, err
	}
	return o.Queue.Monitors.Create(ctx, agent, spec, body.Every, nil)
}

func (o *Console) checkMonitor(c *gin.Context) (any, error) {
	return o.Queue.Monitors.Check(c.Request.Context(), queue.Owner(), c.Param("monitor"), checkWait)
}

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
