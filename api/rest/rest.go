// Package rest serves the catalogue as POST /v1/<tool>.
package rest

import (
	"net/http"
	"slices"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Front is the REST routes.
type Front struct {
	Tools    *tool.Dispatcher
	Sessions *session.Manager
	Version  string
}

// Mount adds the routes, which need the agent token.
func (f Front) Mount(agent gin.IRouter) {
	agent.POST("/v1/:tool", f.call)
	agent.DELETE("/v1/session", f.closeSession)
	agent.GET("/v1/tools", func(c *gin.Context) {
		tools := slices.Clone(f.Tools.Tools())
		for i := range tools {
			tools[i].InputSchema = tools[i].InputSchema.Plain()
		}
		wire.Reply(c, http.StatusOK, gin.H{"tools": tools})
	})
	agent.GET("/openapi.json", func(c *gin.Context) {
		wire.Reply(c, http.StatusOK, openAPI(f.Tools.Tools(), f.Version))
	})
}

func (f Front) call(c *gin.Context) {
	reply, err := f.dispatch(c)
	wire.Answer(c, reply, err)
}

// dispatch starts a session only after the other checks, so that a refused request does not use one up.
func (f Front) dispatch(c *gin.Context) (reply tool.Reply, err error) {
	var s *session.Session
	if id := c.GetHeader(session.Header); id != "" {
		if s, err = f.Sessions.Find(id); err != nil {
			return reply, err
		}
		c.Header(session.Header, s.ID)
	}
	request := tool.Request{Tool: c.Param("tool")}
	if _, err := f.Tools.Find(request.Tool); err != nil {
		return reply, err
	}
	if request.Arguments, err = wire.Object(c); err != nil {
		return reply, err
	}
	if s == nil {
		if s, err = f.Sessions.Start(session.REST, policy.Given{}); err != nil {
			return reply, err
		}
		c.Header(session.Header, s.ID)
		defer func() {
			if c.Request.Context().Err() != nil {
				s.Close() // the client has hung up, so nobody knows the ID
			}
		}()
	}
	leave, err := s.Enter()
	if err != nil {
		return reply, err
	}
	defer leave()
	return f.Tools.Dispatch(c.Request.Context(), s, request), nil
}

func (f Front) closeSession(c *gin.Context) {
	id := c.GetHeader(session.Header)
	if id == "" {
		wire.Fail(c, errcode.Errorf(errcode.InvalidArguments, "Name the session to close in the %s header.", session.Header))
		return
	}
	s, err := f.Sessions.Find(id)
	if err == nil {
		s.Close()
		c.Header(session.Header, id)
	}
	wire.Answer(c, gin.H{"closed": true}, err)
}
