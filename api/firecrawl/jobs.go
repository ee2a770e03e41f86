package firecrawl

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (f *Front) cancel(c *gin.Context) (any, error) {
	j, err := f.find(c.Request.Context(), c.Param("id"))
	if err != nil {
		return nil, err
	}
	status, err := f.Queue.Jobs.Cancel(c.Request.Context(), queue.Owner(), j.Job)
	if err != nil {
		return nil, readingError(err)
	}
	if status.State != ledger.Cancelled {
		return nil, statusError{http.StatusConflict, errcode.Errorf(errcode.InvalidArguments, "The job has already %s.", stateOf(status))}
	}
	return gin.H{"status": cancelled}, nil
}

func (f *Front) listErrors(c *gin.Context) (any, error) {
	j, err := f.find(c.Request.Context(), c.Param("id"))
	if err != nil {
		return nil, err
	}
	pages := make([]pageError, len(j.gaps))
	for i, gap := range j.gaps {
		pages[i] = gap.pageError
	}
	blocked, err := f.Queue.Jobs.SkippedURLs(c.Request.Context(), queue.Owner(), j.Job, frontier.Forbidden.Reason())
	return gin.H{"errors": pages, "robotsBlocked": append([]string{}, blocked...)}, readingError(err)
}

func (f *Front) activeCrawls(c *gin.Context) (any, error) {
	jobs, err := f.jobs.List(c.Request.Context(), ledger.Queued, ledger.Running, ledger.Paused)
	crawls := []gin.H{}
	for _, job := range jobs {
		if job.Kind == crawl.KindCrawl {
			crawls = append(crawls, gin.H{"id": uuidOf(job.Job), "teamId": job.Space, "url": job.URL})
		}
	}
	return gin.H{"success": true, "crawls": crawls}, err
}
