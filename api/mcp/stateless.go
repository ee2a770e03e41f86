package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
)

// sessionArgument names a call's session where the protocol has none.
const sessionArgument = "session"

// sessionDescription is short because every tool repeats it.
const sessionDescription = "ID from your first reply; omit it only to start anew"

// serveStateless joins a call to the session that it names, or starts one.
func (f *Front) serveStateless(c *gin.Context, m message) error {
	_, unknownTool := f.Tools.Find(m.Params.Name)
	isCall := m.Method == mcp.MethodToolsCall && unknownTool == nil
	header := c.GetHeader(session.Header)
	named := cmp.Or(header, m.Params.Arguments.Session)
	fromTicket, _, _ := strings.Cut(m.Params.State, ".")
	call := &statelessCall{announce: named == ""}

	switch id := cmp.Or(named, fromTicket); {
	case id != "":
		s, err := f.Sessions.Find(id)
		if err == nil {
			return f.serveAs(c, m, &caller{front: f, session: s, stateless: call})
		}
		if header != "" {
			return err
		}
		// The model chose this ID, and an HTTP error might never reach the model.
		c.Request = c.Request.WithContext(withAgent(c.Request.Context(), lostAgent{err}))
	case isCall:
		s, err := f.Sessions.Start(session.MCP, policy.Given{})
		if err != nil {
			return err
		}
		err = f.serveAs(c, m, &caller{front: f, session: s, stateless: call})
		if !call.answered {
			s.Close() // mcp-go refused the message or the client has hung up, so nobody knows the ID
		}
		return err
	}
	f.protocol.ServeHTTP(c.Writer, c.Request)
	return nil
}

// statelessCall carries the session in the argument, the reply and the sampling
// ticket of a call.
type statelessCall struct {
	// announce is set when the call named no session, so the reply must give the new session's ID.
	announce bool
	// answered is set if the client was still connected when the reply was ready. It may disconnect right afterwards.
	answered bool
}

func (*statelessCall) unwrap(request tool.Request) tool.Request {
	if _, ticket, found := strings.Cut(request.Ticket, "."); found {
		request.Ticket = ticket
	}
	_, request.Arguments = cutArgument(request.Arguments, sessionArgument)
	return request
}

func (call *statelessCall) wrap(ctx context.Context, reply *tool.Reply, s *session.Session) {
	call.answered = ctx.Err() == nil
	switch {
	case reply.Sampling != nil:
		reply.Sampling.Ticket = s.ID + "." + reply.Sampling.Ticket
	case call.announce && s.Context().Err() == nil:
		reply.Append(fmt.Sprintf("New session %s: pass it as the `session` argument of every later call, or you lose its tabs and jobs. `settings` with close ends it.", s.ID))
	}
}

// offerSessionArgument declares the argument only to the clients that need it.
func offerSessionArgument(ctx context.Context, tools []mcp.Tool) []mcp.Tool {
	if !server.IsModernRequest(ctx) {
		return tools
	}
	offered := make([]mcp.Tool, len(tools))
	for i, t := range tools {
		offered[i] = withArgument(t, sessionArgument, tool.Schema{Type: "string", Description: sessionDescription})
	}
	return offered
}

// lostAgent stands in for a session that has ended, and fails every request with err.
type lostAgent struct{ err error }

func (l lostAgent) Call(context.Context, tool.Request) tool.Reply { return tool.Failure(l.err) }

func (l lostAgent) ReadArtifact(context.Context, string) (string, error) { return "", l.err }
