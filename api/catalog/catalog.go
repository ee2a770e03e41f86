// Package catalog declares Swarmtab's tools, a file for each. REST, MCP and the
// reference manual all read this one list.
package catalog

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
)

// Catalog holds the handlers' dependencies. The zero value can declare the tools, but not run them.
type Catalog struct {
	Settings *settings.Store
	Spaces   *space.Store
	Sessions *session.Manager
	Files    *files.Store
	Guard    *egress.Guard
	Queue    *queue.Engine
	// Version is named in the WARC files that export writes.
	Version string
}

// Tools returns every tool, in the order in which they are listed to a model.
func (c *Catalog) Tools() []tool.Tool {
	return slices.Concat([]tool.Tool{c.siteTool(), c.fetchTool()}, c.browserTools(), []tool.Tool{c.spaceTool(), c.askHumanTool()})
}

// admit passes an http or https URL that the agent named through the allow_local gate.
func (c *Catalog) admit(ctx context.Context, call *tool.Call, url string) error {
	origin, local, err := c.Guard.Judge(ctx, url)
	if err != nil || !local {
		return err
	}
	return call.Gate(ctx, policy.AllowLocal, origin)
}
