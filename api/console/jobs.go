package console

import (
	"cmp"
	"context"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/queue/settings"
)

const (
	jobsPerPage = 200
	// maxPerPage bounds a page of jobs, rows, monitors or changes.
	maxPerPage = 1000
)

func (o *Console) mountJobs(owner gin.IRouter) {
	owner.GET("/jobs", answer(o.listJobs))
	owner.GET("/jobs/:job", answer(o.showJob))
	owner.DELETE("/jobs/:job", answer(o.deleteJob))
	owner.POST("/jobs/:job/pause", answer(steerJob(o.Queue.Jobs.Pause)))
	owner.POST("/jobs/:job/resume", answer(o.resumeJob))
	owner.POST("/jobs/:job/cancel", answer(steerJob(o.Queue.Jobs.Cancel)))
	owner.GET("/jobs/:job/rows", answer(o.showRows))
	owner.GET("/jobs/:job/outline", answer(o.outlineJob))
	owner.GET("/jobs/:job/progress", answer(o.showProgress))
	owner.GET("/jobs/:job/review", answer(o.reviewJob))
	owner.GET("/jobs/:job/download", answer(o.downloadRows))
}

func (o *Console) listJobs(c *gin.Context) (any, error) {
	offset, limit, err := paging(c, 0, maxPerPage)
	if err != nil {
		return nil, err
	}
	return o.Queue.Jobs.List(c.Request.Context(), queue.Owner(), offset, cmp.Or(limit, jobsPerPage))
}

func (o *Console) showJob(c *gin.Context) (any, error) {
	return o.Queue.Jobs.Status(c.Request.Context(), queue.Owner(), c.Param("job"))
}

func (o *Console) reviewJob(c *gin.Context) (any, error) {
	return o.Queue.Jobs.PlaceReview(c.Request.Context(), queue.Owner(), c.Param("job"))
}

func (o *Console) outlineJob(c *gin.Context) (any, error) {
	return o.Queue.Jobs.Outline(c.Request.Context(), queue.Owner(), c.Param("job"))
}

func steerJob(steer func(context.Context, queue.Agent, string) (queue.Status, error)) route {
	return func(c *gin.Context) (any, error) { return steer(c.Request.Context(), queue.Owner(), c.Param("job")) }
}

// resumeJob grants a job that is paused as denied what it lacks, except at a gate that is still set to deny.
func (o *Console) resumeJob(c *gin.Context) (any, error) {
	ctx, owner, now := c.Request.Context(), queue.Owner(), o.Settings.Permissions()
	lack, err := o.Queue.Jobs.Lacks(ctx, owner, c.Param("job"))
	if err != nil {
		return nil, err
	}
	owner.Grants = now.Initial()
	if !lack.Login || now.Gate(settings.GateSavedLogin) == settings.Deny {
		owner.Grants.Login = egress.LoginWhileOpen
	}
	if now.Gate(settings.GateAllowLocal) != settings.Deny {
		for _, url := range lack.URLs {
			if origin, local, _ := o.Guard.Judge(ctx, url); local {
				owner.Grants.Origins = append(owner.Grants.Origins, origin)
			}
		}
	}
	return o.Queue.Jobs.Resume(ctx, owner, c.Param("job"))
}

func (o *Console) deleteJob(c *gin.Context) (any, error) {
	return gin.H{"deleted": true}, o.Queue.Jobs.Delete(c.Request.Context(), queue.Owner(), c.Param("job"))
}

func (o *Console) showRows(c *gin.Context) (any, error) {
	if filter := (query.Filter{Only: c.Query("only"), Field: c.Query("field"), Code: c.Query("code"), Search: c.Query("search")}); filter != (query.Filter{}) {
		return o.showMatches(c, filter)
	}
	offset, limit, err := paging(c, queue.FirstRetained, maxPerPage)
	if err != nil {
		return nil, err
	}
	return o.Queue.Jobs.Rows(c.Request.Context(), queue.Owner(), c.Param("job"), offset, limit, tool.MaxMessageBytes)
}

func (o *Console) showMatches(c *gin.Context, filter query.Filter) (any, error) {
	offset, limit, err := paging(c, 0, maxPerPage)
	if err != nil {
		return nil, err
	}
	return o.Queue.Jobs.Matches(c.Request.Context(), queue.Owner(), c.Param("job"), filter, offset, limit, tool.MaxMessageBytes)
}

func (o *Console) showProgress(c *gin.Context) (any, error) {
	status, err := o.Queue.Jobs.Status(c.Request.Context(), queue.Owner(), c.Param("job"))
	return gin.H{"samples": o.progress.of(status.Job)}, err
}
