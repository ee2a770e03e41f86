// Package console serves the owner: the routes under /owner, and the pages that use them.
package console

import (
	"context"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
)

// Config is what the owner's routes work with.
type Config struct {
	Dir datadir.Dir
	// URL is the address that the owner gives to agents.
	URL     string
	Version string

	Tokens   *token.Store
	Settings *settings.Store
	Policy   *policy.Policy
	Sessions *session.Manager
	Spaces   *space.Store
	Files    *files.Store
	Guard    *egress.Guard
	Queue    *queue.Engine
}

// Console is the owner's side of a server.
type Console struct {
	Config
	progress *progress
	stop     context.CancelFunc
}

// New returns a Console that follows the progress of jobs until Close.
func New(config Config) *Console {
	ctx, stop := context.WithCancel(context.Background())
	o := &Console{config, newProgress(), stop}
	go o.progress.follow(ctx, config.Queue.Jobs)
	return o
}

// Close stops what New started.
func (o *Console) Close() { o.stop() }

// Mount adds the routes. Those added to owner need the window token.
func (o *Console) Mount(public, owner gin.IRouter) {
	mountPages(public)
	owner = owner.Group("/owner")

	o.mountSettings(owner)
	o.mountApprovals(owner)
	o.mountAgents(owner)
	o.mountTakeover(owner)
	o.mountCollect(owner)
	o.mountJobs(owner)
	o.mountRow(owner)
	o.mountMonitors(owner)
	o.mountArchive(owner)
	o.mountSpaces(owner)
	o.mountFiles(owner)
}
