package console

import (
	"context"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// viewPatience bounds the wait for tabs' titles, since a frozen browser never answers.
const viewPatience = 2 * time.Second

// agentState never holds the session's ID, which would let its reader act as the agent.
type agentState struct {
	Agent       string            `json:"agent"`
	Transport   session.Transport `json:"transport"`
	Space       string            `json:"space,omitempty"`
	Started     time.Time         `json:"started_at"`
	LastCall    session.Call      `json:"last_call,omitzero"`
	AwaitsHuman bool              `json:"awaits_human"`
	ReplaySteps int               `json:"replay_steps"`
	Recording   string            `json:"recording"`
	ShowEntries bool              `json:"show_entries"`
	browse.View
}

func (o *Console) mountAgents(owner gin.IRouter) {
	owner.GET("/agents", answer(o.listAgents))
	owner.PATCH("/agents/:agent", answer(withBody(o.changeAgent)))
	owner.DELETE("/agents/:agent", answer(o.closeAgent))
	owner.GET("/agents/:agent/replay", answer(o.exportReplay))
}

func stateOf(ctx context.Context, s *session.Session) agentState {
	ctx, cancel := context.WithTimeout(ctx, viewPatience)
	defer cancel()
	return agentState{
		s.Name, s.Transport, s.WorksIn(), s.Started, s.LastCall(), s.Permits.AwaitsHuman(), s.Replay.Len(),
		s.Recording(), s.Browser.ShowsEntries(), s.Browser.View(ctx),
	}
}

func (o *Console) listAgents(c *gin.Context) (any, error) {
	ctx, cancel := context.WithTimeout(c.Request.Context(), viewPatience)
	defer cancel()
	agents := []agentState{}
	for _, s := range o.Sessions.All() {
		agents = append(agents, stateOf(ctx, s))
	}
	return gin.H{"agents": agents, "past_replays": o.Sessions.PastReplays()}, nil
}

func (o *Console) agent(c *gin.Context) (*session.Session, error) {
	if s := o.Sessions.Named(c.Param("agent")); s != nil {
		return s, nil
	}
	return nil, errcode.Errorf(errcode.NotFound, "No agent named %.40q is connected. Its session may have ended.", c.Param("agent"))
}

type agentPatch struct {
	ShowEntries *bool `json:"show_entries"`
}

func (o *Console) changeAgent(c *gin.Context, patch agentPatch) (any, error) {
	if patch.ShowEntries == nil {
		return nil, tool.Invalid("show_entries", "is required: true or false")
	}
	s, err := o.agent(c)
	if err != nil {
		return nil, err
	}
	s.Browser.ShowEntries(c.Request.Context(), *patch.ShowEntries)
	return stateOf(c.Request.Context(), s), nil
}

func (o *Console) closeAgent(c *gin.Context) (any, error) {
	s, err := o.agent(c)
	if err == nil {
		s.Close()
	}
	return gin.H{"closed": true}, err
}

func (o *Console) exportReplay(c *gin.Context) (any, error) {
	agent := c.Param("agent")
	recorder := o.Sessions.Replay(agent)
	if recorder == nil || recorder.Len() == 0 {
		return nil, errcode.Errorf(errcode.NotFound, "Nothing is recorded of %.40q. The replay setting must be on while an agent browses, and a private session's recording ends with it.", agent)
	}
	switch c.DefaultQuery("format", "html") {
	case "html":
		attach(c, agent+"-replay.html", "text/html; charset=utf-8")
		return nil, recorder.WriteHTML(c.Writer, agent)
	case "zip":
		attach(c, agent+"-replay.zip", "application/zip")
		return nil, recorder.WriteZIP(c.Writer, agent)
	}
	return nil, tool.Invalid("format", "must be html or zip")
}
