package console

import (
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/crawl/warc"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (o *Console) mountArchive(owner gin.IRouter) {
	owner.GET("/archive", answer(o.showArchive))
	owner.DELETE("/archive", answer(o.dropAllPages))
	owner.DELETE("/archive/:id", answer(o.dropPages))
}

func (o *Console) showArchive(c *gin.Context) (any, error) {
	return o.Queue.Pages.Usage(c.Request.Context())
}

func (o *Console) dropAllPages(c *gin.Context) (any, error) {
	pages, err := o.Queue.Pages.Drop(c.Request.Context(), "")
	return gin.H{"dropped": pages}, err
}

func (o *Console) dropPages(c *gin.Context) (_ any, err error) {
	ctx, id := c.Request.Context(), c.Param("id")
	if strings.HasPrefix(id, "m_") {
		_, err = o.Queue.Monitors.Changes(ctx, queue.Owner(), id, 0, 1)
	} else {
		_, err = o.Queue.Jobs.Status(ctx, queue.Owner(), id)
	}
	if errcode.Of(err) == errcode.NotFound { // one that is damaged can still lose its pages
		return nil, errcode.Errorf(errcode.NotFound, "there is no job or monitor %.60q", id)
	}
	pages, err := o.Queue.Pages.Drop(ctx, id)
	return gin.H{"dropped": pages}, err
}

func (o *Console) downloadPages(c *gin.Context, job string) error {
	pages, err := o.Queue.Jobs.KeptPages(c.Request.Context(), queue.Owner(), job)
	if err != nil {
		return err
	}
	// Once the reply has begun, an error can only cut it off. So the pages are first read for damage.
	for _, err := range pages {
		if err != nil {
			return err
		}
	}
	attach(c, job+".warc.gz", "application/gzip")
	_, err = warc.Write(c.Writer, pages, "Swarmtab/"+o.Version)
	return err
}
