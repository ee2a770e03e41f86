// Package console serves the owner: the routes under /owner, and the pages that use them.
package console

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
)

// Console is what the owner's routes work with.
type Console struct {
	Settings *settings.Store
	Policy   *policy.Policy
	Jobs     *queue.Engine
}

// Mount adds the routes. Those of owner need the window token.
func (o *Console) Mount(owner gin.IRouter) {
	owner.GET("/owner/settings", o.showSettings)
	owner.PATCH("/owner/settings", o.patchSettings)
	owner.GET("/owner/approvals", o.listApprovals)
	owner.POST("/owner/approvals/:id", o.decide)
	owner.GET("/owner/jobs", o.listJobs)
	owner.GET("/owner/jobs/:job", o.showJob)
}

func (o *Console) showSettings(c *gin.Context) {
	wire.Reply(c, http.StatusOK, o.Settings.Get().Public())
}

func (o *Console) patchSettings(c *gin.Context) {
	patch, err := wire.Object(c)
	if err != nil {
		wire.Fail(c, err)
		return
	}
	patched, err := o.Settings.Patch(c.Request.Context(), patch)
	wire.Answer(c, patched.Public(), err)
}
