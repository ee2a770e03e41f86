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

	owner.GET("/connect", answer(o.showConnection))
	owner.POST("/tokens/:kind", answer(o.rotateToken))
	owner.GET("/settings", answer(o.showSettings))
	owner.PATCH("/settings", answer(o.patchSettings))
	owner.GET("/approvals", answer(o.listApprovals))
	owner.POST("/approvals/:id", answer(withBody(o.decide)))

	owner.GET("/agents", answer(o.listAgents))
	owner.DELETE("/agents/:agent", answer(o.closeAgent))
	owner.GET("/agents/:agent/replay", answer(o.exportReplay))
	owner.GET("/agents/:agent/live", answer(o.streamLive))
	owner.POST("/agents/:agent/takeover", answer(o.takeOver))
	owner.DELETE("/agents/:agent/takeover", answer(o.handBack))
	owner.POST("/agents/:agent/input", answer(inTakeover(o, sendInput)))
	owner.POST("/agents/:agent/navigate", answer(inTakeover(o, navigate)))
	owner.POST("/agents/:agent/dialog", answer(inTakeover(o, answerDialog)))

	owner.POST("/scrape", answer(withBody(o.scrape)))
	owner.POST("/crawl", answer(withBody(o.crawl)))
	owner.GET("/jobs", answer(o.listJobs))
	owner.GET("/jobs/:job", answer(o.showJob))
	owner.DELETE("/jobs/:job", answer(o.deleteJob))
	owner.POST("/jobs/:job/pause", answer(steerJob(o.Queue.Jobs.Pause)))
	owner.POST("/jobs/:job/resume", answer(o.resumeJob))
	owner.POST("/jobs/:job/cancel", answer(steerJob(o.Queue.Jobs.Cancel)))
	owner.GET("/jobs/:job/rows", answer(o.showRows))
	owner.GET("/jobs/:job/progress", answer(o.showProgress))
	owner.GET("/jobs/:job/review", answer(o.reviewJob))
	owner.GET("/jobs/:job/download", answer(o.downloadRows))
	owner.GET("/archive", answer(o.showArchive))
	owner.DELETE("/archive", answer(o.dropAllPages))
	owner.DELETE("/archive/:id", answer(o.dropPages))
	owner.GET("/monitors", answer(o.listMonitors))
	owner.GET("/monitors/:monitor", answer(o.showChanges))
	owner.POST("/monitors/:monitor/cancel", answer(o.cancelMonitor))

	// A space's name can be any text, so it cannot be part of the path.
	owner.GET("/spaces", answer(o.listSpaces))
	owner.POST("/spaces", answer(withBody(o.createSpace)))
	owner.GET("/space", answer(o.showSpace))
	owner.PUT("/space", answer(withBody(o.configureSpace)))
	owner.DELETE("/space", answer(o.deleteSpace))
	owner.GET("/space/login", answer(o.showLogin))
	owner.DELETE("/space/login", answer(o.forgetLogin))

	owner.GET("/files/:box", answer(o.inBox(listFiles)))
	owner.POST("/files/:box/:name", answer(o.inBox(addFile)))
	owner.GET("/files/:box/:name", answer(o.inBox(downloadFile)))
	owner.DELETE("/files/:box/:name", answer(o.inBox(removeFile)))
}
