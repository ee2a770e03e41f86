package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/queue"
)

type monitorArgs struct {
	walkArgs
	Every int `json:"every" required:"true" min:"60" doc:"Seconds between a monitor's checks, at least 60"`
}

func (c *Catalog) monitor(ctx context.Context, call *tool.Call, args monitorArgs) (tool.Result, error) {
	if call.Session.Space() == "" {
		return tool.Result{}, tool.Invalid("action", "a monitor needs a saved space: call `space` with action use first")
	}
	if args.TokenBudget != 0 {
		return tool.Result{}, tool.Invalid("token_budget", "a monitor runs when no client is there to sample")
	}
	spec := args.spec()
	if err := c.prepare(ctx, call, spec); err != nil {
		return tool.Result{}, err
	}
	var receipt struct {
		queue.MonitorStatus
		Login bool `json:"login,omitempty"`
	}
	err := call.Session.Stay(ctx, func(agent queue.Agent) (err error) {
		if receipt.Login, err = c.Queue.CarriesLogin(ctx, agent, spec); err == nil {
			receipt.MonitorStatus, err = c.Queue.Monitors.Create(ctx, agent, spec, args.Every)
		}
		return err
	})
	return tool.Textf(receipt, `Monitor %s checks now, for a baseline, and then every %d seconds. Read its changes with site {action: "monitors", monitor}; end it with cancel.%s%s`,
		receipt.Monitor, args.Every, loginNote(receipt.Login, spec.FollowUnsafe), strings.TrimSuffix(" "+receipt.Note, " ")), err
}

type monitorsArgs struct {
	Monitor string `json:"monitor" help:"the monitor whose changes are wanted; with none, the monitors are listed"`
	listArgs
}

func (c *Catalog) monitors(ctx context.Context, call *tool.Call, args monitorsArgs) (tool.Result, error) {
	if args.Monitor != "" {
		return c.changes(ctx, call, args)
	}
	list, err := c.Queue.Monitors.List(ctx, call.Session.Holder(), args.Offset, args.Limit)
	text := fmt.Sprintf("%d monitors.", len(list.Monitors))
	for _, monitor := range list.Monitors {
		text += "\n" + describeMonitor(monitor)
	}
	return tool.Result{Text: text + tool.More(list.NextOffset), Data: list}, err
}

func (c *Catalog) changes(ctx context.Context, call *tool.Call, args monitorsArgs) (tool.Result, error) {
	page, err := c.Queue.Monitors.Changes(ctx, call.Session.Holder(), args.Monitor, args.Offset, args.Limit)
	if err != nil {
		return tool.Result{}, err
	}
	text := describeMonitor(page.MonitorStatus)
	if args.Offset < page.FirstOffset {
		text += fmt.Sprintf("\nThe changes before offset %d are no longer kept.", page.FirstOffset)
	}
	if len(page.Changes) > 0 {
		lines, err := jsonLines(page.Changes)
		if err != nil {
			return tool.Result{}, err
		}
		text += "\n" + tool.Untrusted(lines)
	}
	return tool.Result{Text: text + tool.More(page.NextOffset), Data: page}, nil
}

func describeMonitor(m queue.MonitorStatus) string {
	return strings.TrimSpace(fmt.Sprintf("%s %.200s: %s, every %d s; %d checks, %d pages watched, %d changes. %s",
		m.Monitor, m.URL, m.State, m.Every, m.Checks, m.Pages, m.ChangeCount, m.Note))
}
