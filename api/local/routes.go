// Package local joins the owner's commands to the data folder's server: the
// routes that they use, and their client. They act with the window token, so a
// session that they start can carry the owner's grants.
package local

import (
	"context"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// answerByParameter carries a tool.Request's AnswerBy.
const answerByParameter = "answer_by"

// Routes is the server's side.
type Routes struct {
	Tools        *tool.Dispatcher
	Sessions     *session.Manager
	Queue        *queue.Engine
	ReadArtifact func(ctx context.Context, s *session.Session, uri string) (string, error)
	// Retire stops a background server that has nothing to do, and reports whether it did.
	Retire func(context.Context) bool
}

// Mount adds the routes, which need the window token.
func (r Routes) Mount(owner gin.IRouter) {
	owner.POST("/owner/local/session", r.hold)
	owner.POST("/owner/local/retire", func(c *gin.Context) { wire.Answer(c, r.Retire(c.Request.Context()), nil) })
	owner.POST("/owner/local/call", r.asSession(r.call))
	owner.GET("/owner/local/artifact", r.asSession(func(c *gin.Context, s *session.Session) {
		text, err := r.ReadArtifact(c.Request.Context(), s, c.Query("uri"))
		wire.Answer(c, text, err)
	}))
	r.mountJobs(owner)
}

// hold starts a session that lasts as long as the request, so that a command
// which is killed frees its slot and its space at once.
func (r Routes) hold(c *gin.Context) {
	var given policy.Given
	if !wire.Decode(c, &given) {
		return
	}
	s, err := r.Sessions.Start(session.Local, given)
	if err != nil {
		wire.Fail(c, err)
		return
	}
	defer s.Close()
	defer s.Connect()()
	c.Header(session.Header, s.ID)
	c.Status(http.StatusOK)
	c.Writer.Flush()
	select {
	case <-c.Request.Context().Done():
	case <-s.Context().Done():
	}
}

func (r Routes) asSession(handle func(*gin.Context, *session.Session)) gin.HandlerFunc {
	return func(c *gin.Context) {
		s, err := r.Sessions.Find(c.GetHeader(session.Header))
		if err != nil {
			wire.Refuse(c, http.StatusGone, errcode.NotFound, err.Error())
			return
		}
		handle(c, s)
	}
}

// call runs a tool. Unlike the REST route, it supports sampling.
func (r Routes) call(c *gin.Context, s *session.Session) {
	var request tool.Request
	if !wire.Decode(c, &request) {
		return
	}
	request.AnswerBy, _ = time.Parse(time.RFC3339Nano, c.Query(answerByParameter)) // zero if absent
	leave, err := s.Enter()
	if err != nil {
		wire.Fail(c, err)
		return
	}
	wire.RunCall(c, func(ctx context.Context) tool.Reply {
		defer leave()
		return r.Tools.Dispatch(ctx, s, request)
	})
}
