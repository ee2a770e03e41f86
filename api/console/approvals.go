package console

import (
	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
)

func (o *Console) mountApprovals(owner gin.IRouter) {
	owner.GET("/approvals", answer(o.listApprovals))
	owner.POST("/approvals/:id", answer(withBody(o.decide)))
}

func (o *Console) listApprovals(*gin.Context) (any, error) {
	return gin.H{"approvals": o.Policy.Open()}, nil
}

type decisionBody struct {
	policy.Decision
	Approve *bool `json:"approve"` // a pointer, so that a missing value is not read as a refusal
}

func (o *Console) decide(c *gin.Context, body decisionBody) (any, error) {
	if body.Approve == nil {
		return nil, tool.Invalid("approve", "is required: true or false")
	}
	body.Decision.Approve = *body.Approve
	approval, err := o.Policy.Find(c.Param("id"))
	if err != nil {
		return nil, err
	}
	if asker := o.Sessions.Named(approval.Agent); asker != nil && approval.Gate == policy.AskHuman {
		err = endTakeover(c.Request.Context(), asker, body.Decision)
	} else {
		err = o.Policy.Decide(c.Request.Context(), approval.ID, body.Decision)
	}
	return gin.H{"id": approval.ID, "approved": body.Approve}, err
}
