package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
)

// heartbeatInterval keeps an idle event stream open through proxies.
const heartbeatInterval = 25 * time.Second

// Front is the /mcp route. It finds a request's session first, while a cap can still be reported as an HTTP status, and
// then hands the request to mcp-go.
type Front struct {
	Tools    *tool.Dispatcher
	Sessions *session.Manager
	// ReadArtifact reads a resource on a session's behalf.
	ReadArtifact func(ctx context.Context, s *session.Session, uri string) (string, error)
	Version      string

	protocol *server.StreamableHTTPServer
}

// Mount adds the route, which needs the agent token.
func (f *Front) Mount(agent gin.IRouter) {
	f.protocol = server.NewStreamableHTTPServer(
		newServer(f.Tools.Tools(), f.Version, server.WithToolFilter(offerSessionArgument)),
		server.WithSessionIdManagerResolver(sessionIDs{}),
		server.WithHeartbeatInterval(heartbeatInterval),
		server.WithDisableLocalhostProtection(true), // the router checks Host, and knows the proxies' names
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)
	agent.Match([]string{http.MethodPost, http.MethodGet, http.MethodDelete}, "/mcp", func(c *gin.Context) {
		if err := f.serve(c); err != nil {
			wire.Fail(c, err)
		}
	})
}

// message is the part of a JSON-RPC message that determines its session.
type message struct {
	Method mcp.MCPMethod `json:"method"`
	Params struct {
		Meta      *mcp.Meta `json:"_meta"`
		Name      string    `json:"name"`
		State     string    `json:"requestState"`
		Arguments struct {
			Session string `json:"session"`
		} `json:"arguments"`
	} `json:"params"`
}

func (f *Front) serve(c *gin.Context) error {
	body, err := wire.Body(c)
	if err != nil {
		return err
	}
	c.Request.Body, c.Request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	c.Request.Header.Set("Content-Type", "application/json")
	c.Header("X-Accel-Buffering", "no") // nginx would hold back events
	var m message
	_ = json.Unmarshal(body, &m) // mcp-go reports a malformed message in the protocol's own way

	switch id := c.GetHeader(server.HeaderKeySessionID); {
	case mcp.IsModernProtocol(c.GetHeader(mcp.HeaderProtocolVersion)) || mcp.IsModernProtocol(m.Params.Meta.ProtocolVersion()):
		return f.serveStateless(c, m)
	case m.Method == mcp.MethodInitialize:
		return f.initialize(c)
	case id == "":
		f.protocol.ServeHTTP(c.Writer, c.Request) // mcp-go reports the missing session ID
		return nil
	default:
		s, err := f.Sessions.Find(id)
		if err != nil {
			return err
		}
		if c.Request.Method == http.MethodDelete {
			s.Close()
			c.Status(http.StatusOK)
			return nil
		}
		return f.serveAs(c, m, &caller{front: f, session: s})
	}
}

func (f *Front) initialize(c *gin.Context) error {
	s, err := f.Sessions.Start(session.MCP, policy.Given{})
	if err != nil {
		return err
	}
	context.AfterFunc(s.Context(), func() { f.forget(s) })
	err = f.serveAs(c, message{}, &caller{front: f, session: s})
	if c.Writer.Header().Get(server.HeaderKeySessionID) == "" {
		s.Close() // the handshake failed, so nobody knows the ID
	}
	return err
}

func (f *Front) serveAs(c *gin.Context, m message, who *caller) (err error) {
	c.Header(session.Header, who.session.ID)
	if m.Method != mcp.MethodToolsCall && m.Method != mcp.MethodResourcesRead {
		who.leave = who.session.Connect()
	} else if who.leave, err = who.session.Enter(); err != nil {
		return err
	}
	defer who.leave()

	ctx := withAgent(c.Request.Context(), who)
	if !strings.Contains(strings.Join(c.Request.Header.Values("Accept"), ","), "text/event-stream") {
		ctx = context.WithValue(ctx, noStreamKey{}, true)
	}
	if m.Method == mcp.MethodToolsCall && who.stateless == nil {
		// Only the stateless revision cancels by disconnecting. The others send a notification, or end the session.
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if c.Request.Method == http.MethodGet { // an event stream ends with its session
		defer context.AfterFunc(who.session.Context(), cancel)()
	}
	f.protocol.ServeHTTP(c.Writer, c.Request.WithContext(ctx))
	return nil
}

// forget frees mcp-go's state for a session. mcp-go does that only on a DELETE, so forget sends it one.
func (f *Front) forget(s *session.Session) {
	request, _ := http.NewRequest(http.MethodDelete, "/mcp", http.NoBody) // constant and valid
	request.Header.Set(server.HeaderKeySessionID, s.ID)
	f.protocol.ServeHTTP(discard{}, request)
}

type discard struct{}

func (discard) Header() http.Header         { return http.Header{} }
func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) WriteHeader(int)             {}

// caller is the Agent of one HTTP request.
type caller struct {
	front   *Front
	session *session.Session
	leave   func()
	// stateless adapts calls on the revision without sessions; it is nil otherwise.
	stateless *statelessCall
}

func (c *caller) Call(ctx context.Context, request tool.Request) tool.Reply {
	if c.stateless != nil {
		request = c.stateless.unwrap(request)
	}
	reply := c.front.Tools.Dispatch(ctx, c.session, request)
	if reply.Sampling == nil {
		c.leave()
	}
	if c.stateless != nil {
		c.stateless.wrap(ctx, &reply, c.session)
	}
	return reply
}

func (c *caller) ReadArtifact(ctx context.Context, uri string) (string, error) {
	return c.front.ReadArtifact(ctx, c.session, uri)
}

// sessionIDs makes mcp-go use our session's ID as its own. Front has checked it already.
type sessionIDs struct{ id string }

func (sessionIDs) ResolveSessionIdManager(r *http.Request) server.SessionIdManager {
	if r != nil {
		if who, found := r.Context().Value(agentKey{}).(*caller); found {
			return sessionIDs{who.session.ID}
		}
	}
	return sessionIDs{}
}

func (ids sessionIDs) Generate() string { return ids.id }

func (ids sessionIDs) Validate(id string) (isTerminated bool, err error) {
	if id == "" || id != ids.id {
		return false, &session.UnknownError{}
	}
	return false, nil
}

func (sessionIDs) Terminate(string) (isNotAllowed bool, err error) { return false, nil }
