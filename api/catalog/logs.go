package catalog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/journal"
)

const defaultLogEntries = 50

type logsArgs struct {
	Kind         string `json:"kind" enum:"console,network,har"`
	Limit        int    `json:"limit" min:"1"`
	Contains     string `json:"contains"`
	OnlyFailures bool   `json:"only_failures"`
}

func logsTool() tool.Tool {
	return tool.New("logs", "Your tabs' newest console messages or requests. har saves the requests.", tool.Adds, inBrowser(readLogs))
}

func readLogs(ctx context.Context, call *tool.Call, args logsArgs) (tool.Result, error) {
	filter := journal.Filter{Limit: cmp.Or(args.Limit, defaultLogEntries), Contains: args.Contains, OnlyFailures: args.OnlyFailures}
	if args.Kind == "har" {
		filter.Limit = cmp.Or(args.Limit, journal.Kept)
		return saveHAR(ctx, call, filter)
	}
	logs, err := call.Session.Browser.Journal(ctx)
	switch {
	case err != nil:
		return tool.Result{}, err
	case args.Kind == "network":
		return listEntries(logs.Requests(filter)), nil
	}
	return listEntries(logs.Messages(filter)), nil
}

func listEntries[E fmt.Stringer](entries []E) tool.Result {
	result := tool.Result{Text: "No entries.", Data: map[string]any{"entries": entries}}
	if len(entries) > 0 {
		lines := make([]string, len(entries))
		for i, entry := range entries {
			lines[i] = entry.String()
		}
		result.Text = "Oldest first:\n" + tool.Untrusted(strings.Join(lines, "\n"))
	}
	return result
}

func saveHAR(ctx context.Context, call *tool.Call, filter journal.Filter) (tool.Result, error) {
	if err := call.Gate(ctx, policy.HAR, call.Session.Browser.Origin()); err != nil {
		return tool.Result{}, err
	}
	logs, err := call.Session.Browser.Journal(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	archive, requests, err := logs.HAR(filter)
	if err != nil {
		return tool.Result{}, err
	}
	return saveFile(call.Session.Files, "requests.har", bytes.NewReader(archive), fmt.Sprintf("Saved %d requests", requests))
}
