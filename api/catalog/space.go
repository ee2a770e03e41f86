package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (c *Catalog) spaceTool() tool.Tool {
	return tool.WithActions("space",
		"A space is a saved identity: its login and jobs outlive your session. use(name) enters or creates one, and closes your tabs. "+
			"Cookies move through a file (path).",
		tool.Adds,
		tool.On("use", unlessWithOwner(c.useSpace)),
		tool.On("list", c.listSpaces),
		tool.On("leave", unlessWithOwner(c.leaveSpace)),
		tool.On("export_cookies", unlessWithOwner(c.exportCookies)),
		tool.On("import_cookies", unlessWithOwner(c.importCookies)),
	).ByDefault("list")
}

// unlessWithOwner refuses a change of identity while the owner has the browser, as they may be logging in.
func unlessWithOwner[Args any](handle tool.Handler[Args]) tool.Handler[Args] {
	return func(ctx context.Context, call *tool.Call, args Args) (tool.Result, error) {
		if call.Session.WithOwner() {
			return tool.Result{}, errcode.Errorf(errcode.HumanControl, "The owner has the browser at the moment. Wait until they give it back, then repeat this call.")
		}
		return handle(ctx, call, args)
	}
}

type useSpaceArgs struct {
	Name string `json:"name" required:"true" help:"case and spacing do not matter"`
}

func (c *Catalog) useSpace(ctx context.Context, call *tool.Call, args useSpaceArgs) (tool.Result, error) {
	info, err := call.Session.UseSpace(ctx, args.Name)
	if err != nil {
		return tool.Result{}, err
	}
	paused, err := c.Queue.Jobs.PausedBySpace(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	text := fmt.Sprintf("You hold the space %q. Your logins and new jobs are saved there.", info.Name)
	if info.Login {
		text += " It has a saved login."
	}
	if count := paused[info.Name]; count > 0 {
		text += fmt.Sprintf(" It has %d paused jobs: list them with `site jobs`, and continue with `site resume`.", count)
	}
	return tool.Result{Text: text, Data: map[string]any{"name": info.Name, "space": info.Name, "login": info.Login, "paused_jobs": paused[info.Name]}}, nil
}

type spaceEntry struct {
	Name       string `json:"name"`
	Busy       bool   `json:"busy"`
	Login      bool   `json:"login"`
	PausedJobs int    `json:"paused_jobs"`
}

func (c *Catalog) listSpaces(ctx context.Context, call *tool.Call, _ struct{}) (tool.Result, error) {
	call.Session.SaveLogin(ctx)
	stored, err := c.Spaces.List(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	paused, err := c.Queue.Jobs.PausedBySpace(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	stored = slices.DeleteFunc(stored, call.Session.ShutOutOf)
	spaces := []spaceEntry{}
	text := fmt.Sprintf("%d spaces.", len(stored))
	for _, info := range stored {
		holder := c.Sessions.Holder(info.Name)
		spaces = append(spaces, spaceEntry{info.Name, holder != nil, info.Login, paused[info.Name]})
		state := "busy"
		switch holder {
		case nil:
			state = "free"
		case call.Session:
			state = "yours"
		}
		text += fmt.Sprintf("\n%q: %s, saved login %t, %d paused jobs", info.Name, state, info.Login, paused[info.Name])
	}
	return tool.Result{Text: text, Data: map[string]any{"spaces": spaces}}, nil
}

func (c *Catalog) leaveSpace(ctx context.Context, call *tool.Call, _ struct{}) (tool.Result, error) {
	left, err := call.Session.LeaveSpace(ctx)
	data := map[string]any{"space": nil}
	if left == "" {
		return tool.Textf(data, "You hold no space."), err
	}
	return tool.Textf(data, "You left %q and are private again. Its tabs are closed, and its running jobs are paused unless detached.", left), err
}
