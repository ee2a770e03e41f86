package console

import (
	"context"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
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
	o.mountPrompts(owner)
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
	err = endTakeover(c.Request.Context(), s, policy.Decision{Approve: true})
	return stateOf(c.Request.Context(), s), err
}

// endTakeover hands the browser back. Unless the owner refuses, their input and what it set off finish first, and the
// agent is told of anything that did not.
func endTakeover(ctx context.Context, s *session.Session, decision policy.Decision) error {
	if takeover := s.Browser.Takeover(); takeover != nil && decision.Approve {
		bound, done := s.Bind(context.WithoutCancel(ctx)) // the owner may close the console at once
		caveats, err := takeover.Finish(bound)
		done()
		if err != nil {
			return err
		}
		if note := strings.Join(caveats, " "); note != "" && s.Permits.AwaitsHuman() {
			decision.Answer = strings.TrimSpace(decision.Answer + " (From Swarmtab: " + note + ")")
		} else if note != "" {
			takeover.Tell(note)
		}
	}
	s.HandBack(ctx, decision)
	return nil
}

// inTakeover makes a route that calls asOwner with a JSON body.
func inTakeover[Body any](o *Console, act func(context.Context, *browse.Takeover, Body) error) route {
	return withBody(func(c *gin.Context, body Body) (any, error) {
		return o.asOwner(c, func(ctx context.Context, takeover *browse.Takeover) error { return act(ctx, takeover, body) })
	})
}

// asOwner runs an action of the owner's in an agent's browser. It counts as activity, so the session does not go idle.
func (o *Console) asOwner(c *gin.Context, act func(context.Context, *browse.Takeover) error) (any, error) {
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
	return gin.H{}, act(ctx, takeover)
}

type inputBody struct {
	Events []live.Input `json:"events"`
}

func sendInput(ctx context.Context, takeover *browse.Takeover, body inputBody) error {
	if len(body.Events) > maxEvents {
		return tool.Invalid("events", "may hold at most %d", maxEvents)
	}
	return takeover.Send(ctx, body.Events...)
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
