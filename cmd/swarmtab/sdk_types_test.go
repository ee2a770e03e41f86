package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/surface"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// sdkTypes names the type that each SDK has for the server's types, and for the tour's results.
var sdkTypes = map[string][]string{
	"Page": {
		"type job", "result site crawl", "result site batch", "result site reextract", "result site refresh", "result site pause",
		"result site status", "result site status refresh", "result site status warnings", "result site status formats", "result site status webhook",
	},
	"Envelope":      {"type envelope"},
	"Review":        {"type review", "result site review"},
	"Records":       {"type records", "result site rows", "result site rows csv", "result site rows distinct"},
	"MonitorStatus": {"result site monitor", "result site monitor job", "result site monitor webhook"},
	"MonitorList":   {"type monitors", "result site monitors"},
	"ChangePage":    {"type changes", "result site monitors changes"},
	"CheckResult":   {"result site check", "result site check redesign"},
	"Export":        {"type export", "result site export"},
	"JobEvent":      {"event job.rows", "event job.paused", "event job.ended"},
	"MonitorEvent":  {"event monitor.changed"},
	"Approval":      {"notice approval"},
	"ScrapedPage":   {"type row", "result site scrape", "result site scrape formats"},
	"ScrapedData":   {"result site scrape json", "result site scrape json formats"},
}

// assertTheSDKsHaveEveryField fails if the server gives a field that an SDK's type lacks. Arguments need no such test:
// Node's types, OpenAPI and the flags are made from the catalogue, and Python and Go take any.
func assertTheSDKsHaveEveryField(t *testing.T, today surface.Surface) {
	const goSDK = "go-json"
	declared := maps.Clone(today)
	declared.AddGoShapes(goSDK, swarmtab.Status{}, swarmtab.Envelope{}, swarmtab.Review{}, swarmtab.Records{}, swarmtab.Export{},
		swarmtab.ScrapedPage{}, swarmtab.ScrapedData{}, swarmtab.Approval{},
		swarmtab.MonitorStatus{}, swarmtab.MonitorList{}, swarmtab.ChangePage{}, swarmtab.CheckResult{}, swarmtab.JobEvent{}, swarmtab.MonitorEvent{})
	declared.AddText(goSDK + " Page: extends Status")
	var lacking []string
	for typeName, subjects := range sdkTypes {
		for _, subject := range subjects {
			assert.Contains(t, today[subject], "object", subject)
			for _, sdk := range []string{goSDK, "node", "python"} {
				lacking = append(lacking, declared.Lacks(sdk, typeName, today, subject)...)
			}
		}
	}
	slices.Sort(lacking)
	if len(lacking) > 0 {
		t.Errorf("The SDKs' types lack:\n%s", strings.Join(slices.Compact(lacking), "\n"))
	}
}
