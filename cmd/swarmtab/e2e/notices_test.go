package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestAnMCPClientAndTheLogHearOfAWaitingApproval(t *testing.T) {
	t.Parallel()
	served := rig.Serve(t)
	site := rig.Site(t, pages{"/private-path": "<h1>Lamp</h1>"})
	const progress, log = "notifications/progress", "notifications/message"
	for _, c := range []struct {
		name, method string
		agent        *rig.Agent
	}{
		{"HTTP", log, served.MCPAgent(rig.OldRevision)},
		{"HTTP", progress, served.MCPAgent(rig.OldRevision)},
		{"stateless HTTP", progress, served.MCPAgent(rig.NewRevision)},
		{"stdio", log, served.Home.StdioAgent(rig.OldRevision, nil)},
		{"stateless stdio", progress, served.Home.StdioAgent(rig.NewRevision, nil)},
	} {
		heard := make(chan string, 100)
		c.agent.MCP.OnNotification(func(n mcp.JSONRPCNotification) {
			if said := fmt.Sprint(n.Params.AdditionalFields); n.Method == c.method && strings.Contains(said, "approval") {
				heard <- said
			}
		})
		var call mcp.CallToolRequest
		call.Params.Name, call.Params.Arguments = "fetch", args{"url": site + "/private-path"}
		if c.method == progress {
			call.Params.Meta = &mcp.Meta{ProgressToken: "fetching"}
		}
		var calling sync.WaitGroup
		calling.Go(func() {
			result, err := c.agent.MCP.CallTool(t.Context(), call)
			assert.True(t, err == nil && !result.IsError, "%s: %v %v", c.name, err, result)
		})
		rig.Await(t, c.name+" "+c.method, func() bool { return len(heard) > 0 })
		approval := served.Owner(http.MethodGet, "/owner/approvals", nil).Get("approvals.0")
		id := approval.Get("id").Str
		require.Contains(t, <-heard, "swarmtab approvals approve "+id)
		served.AwaitLog(fmt.Sprintf(`"gate":"allow_local","agent":%s,"approval":%q,"command":"swarmtab approvals approve %[2]s"`, approval.Get("agent").Raw, id))
		served.Home.MustRun("approvals", "approve", id)
		calling.Wait()
	}
	require.NotContains(t, served.Log(), strings.TrimPrefix(site, "http://"))
}

func TestAClientThatAsksForNoNoticeGetsPlainJSON(t *testing.T) {
	t.Parallel()
	served := rig.Serve(t)
	served.Configure(args{"approval_seconds": 1})
	page, token := args{"url": rig.Site(t, pages{})}, "Bearer "+served.Tokens.Agent
	for _, reply := range []rig.Response{
		served.Request(http.MethodPost, "/v1/fetch", page, "Authorization", token),
		served.Request(http.MethodPost, "/mcp", args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": args{"name": "fetch", "arguments": page}},
			"Authorization", token, server.HeaderKeySessionID, served.MCPAgent(rig.OldRevision).Session),
	} {
		require.True(t, gjson.Valid(reply.Body), reply.Body)
		require.Contains(t, reply.Body, "approval_pending")
	}
}
