package console

import (
	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/queue"
)

func (o *Console) mountMonitors(owner gin.IRouter) {
	owner.GET("/monitors", answer(o.listMonitors))
	owner.GET("/monitors/:monitor", answer(o.showChanges))
	owner.POST("/monitors/:monitor/cancel", answer(o.cancelMonitor))
}

func (o *Console) listMonitors(c *gin.Context) (any, error) {
	offset, limit, err := paging(c, 0, maxPerPage)
	if err != nil {
		return nil, err
	}
	return o.Queue.Monitors.List(c.Request.Context(), queue.Owner(), offset, limit)
}

func (o *Console) showChanges(c *gin.Context) (any, error) {
	offset, limit, err := paging(c, 0, maxPerPage)
	if err != nil {
		return nil, err
	}
	return o.Queue.Monitors.Changes(c.Request.Context(), queue.Owner(), c.Param("monitor"), offset, limit)
}

func (o *Console) cancelMonitor(c *gin.Context) (any, error) {
	return o.Queue.Monitors.Cancel(c.Request.Context(), queue.Owner(), c.Param("monitor"))
}
