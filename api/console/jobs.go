package console

import (
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/queue"
)

const jobsPerPage = 200

func (o *Console) listJobs(c *gin.Context) {
	offset, _ := strconv.Atoi(c.Query("offset"))
	jobs, err := o.Jobs.Jobs(c.Request.Context(), queue.Owner(), max(offset, 0), jobsPerPage)
	wire.Answer(c, jobs, err)
}

func (o *Console) showJob(c *gin.Context) {
	status, err := o.Jobs.Status(c.Request.Context(), queue.Owner(), c.Param("job"))
	wire.Answer(c, status, err)
}
