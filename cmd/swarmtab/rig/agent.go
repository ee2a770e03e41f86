package rig

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/session"
)

// The MCP revisions under test: the last that has sessions, and the stateless one.
const (
	OldRevision = "2025-11-25"
	NewRevision = "2026-07-28"
)

// Args are a tool's arguments.
type Args = map[string]any

// Reply is a tool's answer, as it came over the wire.
type Reply struct{ JSON string }

// Data reads a value under structuredContent.data, by a gjson path.
func (r Reply) Data(path string) gjson.Result {
	return gjson.Get(r.JSON, "structuredContent.data."+path)
}

// Text is the first text block.
func (r Reply) Text() string { return gjson.Get(r.JSON, "content.0.text").Str }

// Code is the error's code, or empty if the call succeeded.
func (r Reply) Code() string { return gjson.Get(r.JSON, "structuredContent.error.code").Str }

// Agent is one session, over any transport.
type Agent struct {
	// Session is the ID, once the transport has told it.
	Session string
	// MCP is nil over REST.
	MCP *client.Client
	// Close ends the session.
	Close func()
	// Try calls a tool, which may fail.
	Try func(tool string, args Args) Reply

	t testing.TB
}

// Agent returns a REST agent, whose session starts with its first call.
func (s *Server) Agent() *Agent {
	a := &Agent{t: s.Home.t}
	send := func(method, path string, body any) Response {
		return s.Request(method, path, body, "Authorization", "Bearer "+s.Tokens.Agent, session.Header, a.Session)
	}
	a.Close = func() { require.Equal(a.t, http.StatusOK, send(http.MethodDelete, "/v1/session", nil).Status) }
	a.Try = func(tool string, args Args) Reply {
		a.t.Helper()
		if args == nil {
			args = Args{}
		}
		response := send(http.MethodPost, "/v1/"+tool, args)
		require.Equal(a.t, http.StatusOK, response.Status, response.Body)
		if a.Session == "" {
			a.Session = response.Header.Get(session.Header)
		}
		return Reply{response.Body}
	}
	return a
}

// MCPAgent connects to /mcp in that revision. In the stateless one it keeps the
// session as a model would: it reads the ID in the text, and passes it on.
func (s *Server) MCPAgent(revision string, options ...client.ClientOption) *Agent {
	wire, err := transport.NewStreamableHTTP(s.URL+"/mcp", transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + s.Tokens.Agent}))
	require.NoError(s.Home.t, err)
	a := connect(s.Home.t, wire, revision, options)
	if revision == OldRevision {
		a.Session = wire.GetSessionId()
		return a
	}
	try := a.Try
	a.Try = func(tool string, args Args) Reply {
		if a.Session != "" {
			return try(tool, with(args, "session", a.Session))
		}
		reply := try(tool, args)
		a.Session = sessionID.FindString(reply.Text())
		return reply
	}
	a.Close = func() { a.Call("settings", Args{"close": true}) }
	return a
}

var sessionID = regexp.MustCompile(`\bs_[a-z2-7]{26}\b`)

// StdioAgent runs `swarmtab mcp` with the given flags.
func (h *Home) StdioAgent(revision string, flags []string, options ...client.ClientOption) *Agent {
	cmd := h.Command(append([]string{"mcp"}, flags...)...)
	return connect(h.t, transport.NewStdioWithOptions(cmd.Path, nil, nil,
		transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) { return cmd, nil }),
	), revision, options)
}

func connect(t testing.TB, wire transport.Interface, revision string, options []client.ClientOption) *Agent {
	t.Helper()
	c := client.NewClient(wire, options...)
	require.NoError(t, c.Start(context.Background()))
	t.Cleanup(func() { c.Close() })
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo = revision, mcp.Implementation{Name: "rig", Version: "1"}
	greeting, err := c.Initialize(t.Context(), hello)
	require.NoError(t, err)
	require.Equal(t, revision, greeting.ProtocolVersion)

	return &Agent{t: t, MCP: c, Close: func() { c.Close() }, Try: func(tool string, args Args) Reply {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), Patience)
		defer cancel()
		var call mcp.CallToolRequest
		call.Params.Name, call.Params.Arguments = tool, args
		result, err := c.CallTool(ctx, call)
		require.NoError(t, err)
		encoded, err := json.Marshal(result)
		require.NoError(t, err)
		return Reply{string(encoded)}
	}}
}

// Call calls a tool that has to succeed.
func (a *Agent) Call(tool string, args Args) Reply {
	a.t.Helper()
	reply := a.Try(tool, args)
	require.Empty(a.t, reply.Code(), reply.Text())
	return reply
}

// Site is Call for an action of the site tool.
func (a *Agent) Site(action string, args Args) Reply {
	a.t.Helper()
	return a.Call("site", with(args, "action", action))
}

// TrySite is Try for an action of the site tool.
func (a *Agent) TrySite(action string, args Args) Reply {
	a.t.Helper()
	return a.Try("site", with(args, "action", action))
}

// UseSpace enters a space.
func (a *Agent) UseSpace(name string) *Agent {
	a.t.Helper()
	a.Call("space", Args{"action": "use", "name": name})
	return a
}

// Wait returns a job's status once it has stopped.
func (a *Agent) Wait(job string) Reply {
	a.t.Helper()
	for deadline := time.Now().Add(3 * Patience); ; {
		status := a.Site("status", Args{"job": job, "wait": 10})
		if state := status.Data("state").Str; state != "queued" && state != "running" {
			return status
		}
		require.True(a.t, time.Now().Before(deadline), status.Text())
	}
}

// Rows returns the JSON of each row that a job holds now, from offset on.
func (a *Agent) Rows(job string, offset int) (rows []string) {
	a.t.Helper()
	for {
		page := a.Site("status", Args{"job": job, "offset": offset + len(rows), "limit": 1000}).Data("rows").Array()
		if len(page) == 0 {
			return rows
		}
		for _, row := range page {
			rows = append(rows, row.Raw)
		}
	}
}

func with(args Args, name string, value any) Args {
	extended := Args{name: value}
	maps.Copy(extended, args)
	return extended
}
