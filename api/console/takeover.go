package console

import (
	"context"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxEvents is more input events than a person produces during one request.
const maxEvents = 1000

func (o *Console) mountTakeover(owner gin.IRouter) {
	owner.GET("/agents/:agent/live", answer(o.streamLive))
	owner.POST("/agents/:agent/takeover", answer(o.takeOver))
	owner.DELETE("/agents/:agent/takeover", answer(o.handBack))
	owner.POST("/agents/:agent/input", answer(inTakeover(o, sendInput)))
	owner.POST("/agents/:agent/navigate", answer(inTakeover(o, navigate)))
	owner.POST("/agents/:agent/dialog", answer(inTakeover(o, answerDialog)))
}

func (o *Console) takeOver(c *gin.Context) (any, error) {
	s, err := o.agent(c)
	if err != nil {
		return nil, err
	}
	ctx, done := s.Bind(c.Request.Context())
	defer done()
	_, err = s.TakeOver(ctx)
	return stateOf(ctx, s), err
}

// handBack also tells an agent that asked for help that the owner is done.
func (o *Console) handBack(c *gin.Context) (any, error) {
	s, err := o.agent(c)
	if err != nil {
		return nil, err
	}
	s.HandBack(c.Request.Context(), policy.Decision{Approve: true})
	return stateOf(c.Request.Context(), s), nil
}

// inTakeover makes a route for an action of the owner's in an agent's browser. The action counts as activity, so the
// session does not go idle.
func inTakeover[Body any](o *Console, act func(context.Context, *browse.Takeover, Body) error) route {
	return withBody(func(c *gin.Context, body Body) (any, error) {
		s, err := o.agent(c)
		if err != nil {
			return nil, err
		}
		takeover := s.Browser.Takeover()
		if takeover == nil {
			return nil, errcode.Errorf(errcode.NotActionable, "The agent has the browser. Take it over first.")
		}
		s.NoteOwnerAction()
		defer s.Connect()()
		ctx, done := s.Bind(c.Request.Context())
		defer done()
		return gin.H{}, act(ctx, takeover, body)
	})
}

type inputBody struct {
	Events []live.Input `json:"events"`
}

func sendInput(ctx context.Context, takeover *browse.Takeover, body inputBody) error {
	if len(body.Events) > maxEvents {
		return tool.Invalid("events", "may hold at most %d", maxEvents)
	}
	for _, event := range body.Events {
		if err := takeover.Send(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

type navigateBody struct {
	URL    string `json:"url"`
	Tab    string `json:"tab"`
	Action string `json:"action"`
}

func navigate(ctx context.Context, takeover *browse.Takeover, body navigateBody) error {
	step, isStep := map[string]browse.Step{"back": browse.Back, "forward": browse.Forward, "reload": browse.Reload}[body.Action]
	switch {
	case body.URL != "" && body == navigateBody{URL: body.URL}:
		return takeover.Open(ctx, body.URL)
	case body.Tab != "" && body == navigateBody{Tab: body.Tab}:
		return takeover.SwitchTab(body.Tab)
	case isStep && body == navigateBody{Action: body.Action}:
		return takeover.Go(ctx, step)
	}
	return tool.Invalid("url", "give one of url, tab and action (back, forward or reload)")
}

type dialogBody struct {
	Accept bool    `json:"accept"`
	Text   *string `json:"text"`
}

func answerDialog(ctx context.Context, takeover *browse.Takeover, body dialogBody) error {
	return takeover.AnswerDialog(ctx, body.Accept, body.Text)
}
