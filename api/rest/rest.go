// Package rest serves the catalogue as POST /v1/<tool>.
package rest

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"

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
	// Download opens one of a session's files. masked says that secrets in it were replaced.
	Download func(s *session.Session, name string) (content io.ReadCloser, size int64, masked bool, err error)
	Version  string
}

// Mount adds the routes, which need the agent token.
func (f Front) Mount(agent gin.IRouter) {
	agent.POST("/v1/:tool", orFail(f.call))
	agent.GET("/v1/files/:name", orFail(f.download))
	agent.DELETE("/v1/session", orFail(f.closeSession))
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

// call starts a session only after the other checks, so that a refused request does not use one up.
func (f Front) call(c *gin.Context) (err error) {
	var s *session.Session
	if id := c.GetHeader(session.Header); id != "" {
		if s, err = f.Sessions.Find(id); err != nil {
			return err
		}
		c.Header(session.Header, s.ID)
	}
	request := tool.Request{Tool: c.Param("tool")}
	if _, err := f.Tools.Find(request.Tool); err != nil {
		return err
	}
	if request.Arguments, err = wire.Object(c); err != nil {
		return err
	}
	starts := s == nil
	if starts {
		if s, err = f.Sessions.Start(session.REST, policy.Given{}); err != nil {
			return err
		}
		c.Header(session.Header, s.ID)
	}
	leave, err := s.Enter()
	if err != nil {
		return err
	}
	var hungUp bool
	noticed := wire.RunCall(c, func(ctx context.Context) tool.Reply {
		defer leave()
		reply := f.Tools.Dispatch(ctx, s, request)
		hungUp = ctx.Err() != nil
		return reply
	})
	if starts && hungUp && !noticed {
		s.Close() // nobody knows the ID
	}
	return nil
}

// download sends a file's bytes as they are, which a tool's reply cannot do for a large one.
func (f Front) download(c *gin.Context) error {
	s, err := f.namedSession(c, "whose file you want")
	if err != nil {
		return err
	}
	leave, err := s.Enter()
	if err != nil {
		return err
	}
	defer leave()
	content, size, masked, err := f.Download(s, c.Param("name"))
	if err != nil {
		return err
	}
	defer content.Close()
	if masked {
		c.Header("Swarmtab-Masked", "true")
	}
	c.Header("Content-Type", "application/octet-stream")
	c.Header("Content-Length", strconv.FormatInt(size, 10))
	_, _ = io.CopyN(c.Writer, content, size) // the client tells a reply that was cut off by its length
	return nil
}

func (f Front) closeSession(c *gin.Context) error {
	s, err := f.namedSession(c, "to close")
	if err != nil {
		return err
	}
	s.Close()
	wire.Reply(c, http.StatusOK, gin.H{"closed": true})
	return nil
}

// namedSession finds the session of a request that cannot start one.
func (f Front) namedSession(c *gin.Context, purpose string) (*session.Session, error) {
	id := c.GetHeader(session.Header)
	if id == "" {
		return nil, errcode.Errorf(errcode.InvalidArguments, "Name the session %s in the %s header.", purpose, session.Header)
	}
	s, err := f.Sessions.Find(id)
	if err == nil {
		c.Header(session.Header, s.ID)
	}
	return s, err
}

// orFail answers with the error of a route that has not answered.
func orFail(route func(*gin.Context) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		if err := route(c); err != nil {
			wire.Fail(c, err)
		}
	}
}
