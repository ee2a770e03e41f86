package catalog

import (
	"context"
	"fmt"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/queue"
)

func (c *Catalog) pause(ctx context.Context, call *tool.Call, args jobArgs) (tool.Result, error) {
	return statusResult(c.Queue.Jobs.Pause(ctx, call.Session.Holder(), args.Job))
}

func (c *Catalog) resume(ctx context.Context, call *tool.Call, args jobArgs) (tool.Result, error) {
	lack, err := c.Queue.Jobs.Lacks(ctx, call.Session.Holder(), args.Job)
	if err != nil {
		return tool.Result{}, err
	}
	for _, url := range lack.URLs {
		if err := c.admit(ctx, call, url); err != nil {
			return tool.Result{}, err
		}
	}
	var status queue.Status
	err = call.Session.Stay(ctx, func(agent queue.Agent) (err error) {
		status, err = c.Queue.Jobs.Resume(ctx, agent, args.Job)
		return err
	})
	return statusResult(status, err)
}

type cancelArgs struct {
	Job     string `json:"job" help:"the job to end for good; its rows stay readable"`
	Monitor string `json:"monitor" help:"or the monitor to end"`
}

func (c *Catalog) cancel(ctx context.Context, call *tool.Call, args cancelArgs) (tool.Result, error) {
	switch {
	case (args.Job == "") == (args.Monitor == ""):
		return tool.Result{}, tool.Invalid("job", "give either job or monitor")
	case args.Job != "":
		return statusResult(c.Queue.Jobs.Cancel(ctx, call.Session.Holder(), args.Job))
	}
	monitor, err := c.Queue.Monitors.Cancel(ctx, call.Session.Holder(), args.Monitor)
	return tool.Textf(monitor, "Monitor %s is cancelled.", args.Monitor), err
}

type releaseArgs struct {
	jobArgs
	Offset *int `json:"offset" min:"0" help:"free the rows before this one; with none, delete the job"`
}

func (c *Catalog) release(ctx context.Context, call *tool.Call, args releaseArgs) (tool.Result, error) {
	var result tool.Result
	err := call.Session.Stay(ctx, func(agent queue.Agent) (err error) {
		if args.Offset == nil {
			result = tool.Textf(map[string]any{"job": args.Job, "deleted": true}, "Job %s and its rows are deleted.", args.Job)
			return c.Queue.Jobs.Delete(ctx, agent, args.Job)
		}
		result, err = statusResult(c.Queue.Jobs.Release(ctx, agent, args.Job, *args.Offset))
		return err
	})
	return result, err
}

type listArgs struct {
	Offset int `json:"offset" min:"0" help:"entries to skip"`
	Limit  int `json:"limit" min:"1" max:"1000" help:"entries wanted; 50 unless set"`
}

func (c *Catalog) jobs(ctx context.Context, call *tool.Call, args listArgs) (tool.Result, error) {
	list, err := c.Queue.Jobs.List(ctx, call.Session.Holder(), args.Offset, args.Limit)
	if err != nil {
		return tool.Result{}, err
	}
	text := fmt.Sprintf("%d jobs, newest first.", len(list.Jobs))
	if len(list.Jobs) == 0 {
		text = "No jobs. A space's jobs appear after `space use`."
		if call.Session.Transport == session.REST {
			text += " " + session.HeaderAdvice
		}
	}
	for _, job := range list.Jobs {
		text += fmt.Sprintf("\n%s %s %.200s: %s, %d rows", job.Job, job.Kind, job.URL, job.State, job.RowCount)
		if job.Reason != nil {
			text += " (" + *job.Reason + ")"
		}
	}
	return tool.Result{Text: text + tool.More(list.NextOffset), Data: list}, nil
}
