package console

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
)

func (o *Console) listApprovals(c *gin.Context) {
	wire.Reply(c, http.StatusOK, gin.H{"approvals": o.Policy.Open()})
}

func (o *Console) decide(c *gin.Context) {
	var body struct {
		policy.Decision
		Approve *bool `json:"approve"` // a missing one must not pass for a refusal
	}
	if !wire.Decode(c, &body) {
		return
	}
	if body.Approve == nil {
		wire.Fail(c, tool.Invalid("approve", "is required: true or false"))
		return
	}
	body.Decision.Approve = *body.Approve
	err := o.Policy.Decide(c.Request.Context(), c.Param("id"), body.Decision)
	wire.Answer(c, gin.H{"id": c.Param("id"), "approved": body.Approve}, err)
}
