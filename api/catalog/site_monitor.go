package catalog

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

type monitorArgs struct {
	URL string `json:"url" help:"where to start"`
	Job string `json:"job" help:"or a stopped job of the space, which gives the options and the baseline"`
	walkArgs
	unsafeArgs
	archiveArgs
	webhookArgs
	Every int `json:"every" required:"true" min:"60" doc:"Seconds, at least 60" help:"seconds between a monitor's checks, at least 60"`
}

func (c *Catalog) monitor(ctx context.Context, call *tool.Call, args monitorArgs) (tool.Result, error) {
	if call.Session.Space() == "" {
		return tool.Result{}, tool.Invalid("action", "a monitor needs a saved space: call `space` with action use first")
	}
	if args.TokenBudget != 0 {
		return tool.Result{}, tool.Invalid("token_budget", "a monitor runs when no client is there to sample")
	}
	spec, err := c.monitorSpec(ctx, call, args)
	if err != nil {
		return tool.Result{}, err
	}
	spec.FollowUnsafe = args.FollowUnsafe
	spec = args.apply(spec)
	hook, err := webhook.ForMonitor(args.hook())
	if err != nil {
		return tool.Result{}, err
	}
	if err := c.prepareWithHook(ctx, call, spec, hook); err != nil {
		return tool.Result{}, err
	}
	var receipt struct {
		queue.MonitorStatus
		Login bool `json:"login,omitempty"`
	}
	err = call.Session.Stay(ctx, func(agent queue.Agent) (err error) {
		if receipt.Login, err = c.Queue.CarriesLogin(ctx, agent, spec); err == nil {
			receipt.MonitorStatus, err = c.Queue.Monitors.Create(ctx, agent, spec, args.Every, hook)
		}
		return err
	})
	start := "checks now, for a baseline, and then"
	if args.Job != "" {
		start = "has that job as its baseline, and checks"
	}
	return tool.Textf(receipt, `Monitor %s %s every %d seconds. Read its changes with site {action: "monitors", monitor}; check looks at once, and cancel ends it.%s%s`,
		receipt.Monitor, start, args.Every, loginNote(receipt.Login, spec.FollowUnsafe), strings.TrimSuffix(" "+receipt.Note, " ")), err
}

func (c *Catalog) monitorSpec(ctx context.Context, call *tool.Call, args monitorArgs) (crawl.Spec, error) {
	switch {
	case (args.URL == "") == (args.Job == ""):
		return crawl.Spec{}, tool.Invalid("url", "give either url or job")
	case args.URL != "":
		return args.spec(args.URL), nil
	case !reflect.ValueOf(args.walkArgs).IsZero():
		return crawl.Spec{}, tool.Invalid("job", "gives the monitor its page and crawl options, so leave those out; to change how pages are read, reextract the job first")
	}
	return c.Queue.Monitors.Baseline(ctx, call.Session.Holder(), args.Job)
}

// checkWait is how long a check is waited for unless the call says otherwise.
const checkWait = 20

type monitorCheckArgs struct {
	Monitor string `json:"monitor" required:"true" help:"the monitor whose next check is to run now"`
	Wait    *int   `json:"wait" min:"0" max:"50" help:"seconds to wait for the check's changes; 20 unless set"`
}

func (c *Catalog) check(ctx context.Context, call *tool.Call, args monitorCheckArgs) (tool.Result, error) {
	wait := time.Duration(*cmp.Or(args.Wait, new(checkWait))) * time.Second
	page, err := c.Queue.Monitors.Check(ctx, call.Session.Holder(), args.Monitor, wait)
	if err != nil {
		return tool.Result{}, err
	}
	text := "The check is done."
	if !page.Finished {
		text = fmt.Sprintf("Unfinished: the check goes on; read its changes later with monitors, from offset %d.", page.ChangeCount)
	}
	result, err := changesResult(warningLines(page.Warnings, maxWarningsShown)+text+"\n"+describeMonitor(page.MonitorStatus), page.ChangePage)
	result.Data = page
	return result, err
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
	text := warningLines(page.Warnings, maxWarningsShown) + describeMonitor(page.MonitorStatus)
	if args.Offset < page.FirstOffset {
		text += fmt.Sprintf("\nThe changes before offset %d are no longer kept.", page.FirstOffset)
	}
	return changesResult(text, page)
}

// changesResult leaves the rows out of the text, where the fields and diffs say what changed.
func changesResult(text string, page queue.ChangePage) (tool.Result, error) {
	if len(page.Changes) > 0 {
		shown := slices.Clone(page.Changes)
		for i := range shown {
			shown[i].Row = nil
		}
		lines, err := jsonLines(shown)
		if err != nil {
			return tool.Result{}, err
		}
		text += "\n" + tool.Untrusted(lines)
	}
	return tool.Result{Text: text + tool.More(page.NextOffset), Data: page}, nil
}

func describeMonitor(m queue.MonitorStatus) string {
	return strings.TrimSpace(fmt.Sprintf("%s %.200s: %s, every %d s; %d checks, %d pages watched, %d changes. %s",
		m.Monitor, m.URL, m.State, m.Every, m.Checks, m.Pages, m.ChangeCount, m.Note)) + webhookNote(m.Webhook)
}
