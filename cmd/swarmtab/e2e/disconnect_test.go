package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// dropDuringFetch starts a fetch with the JSON-RPC ID "dropped", and closes its connection once the site has the request.
// The site answers when release is closed, and hungUp is closed if Swarmtab leaves first.
func dropDuringFetch(t *testing.T, server *rig.Server, meta args, headers ...string) (release, hungUp chan struct{}) {
	ctx, drop := context.WithCancel(t.Context())
	defer drop()
	release, hungUp = make(chan struct{}), make(chan struct{})
	site := rig.Site(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		drop()
		select {
		case <-release:
		case <-t.Context().Done():
		case <-r.Context().Done():
			close(hungUp)
		}
	}))
	body, err := json.Marshal(args{"jsonrpc": "2.0", "id": "dropped", "method": "tools/call", "params": args{"name": "fetch", "arguments": args{"url": site}, "_meta": meta}})
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/mcp", strings.NewReader(string(body)))
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	_, err = http.DefaultClient.Do(request)
	require.ErrorIs(t, err, context.Canceled)
	return release, hungUp
}

func closedWithin(signal chan struct{}, limit time.Duration) bool {
	select {
	case <-signal:
		return true
	case <-time.After(limit):
		return false
	}
}

func TestADroppedConnectionCancelsACallOnlyOnTheStatelessRevision(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	server.Configure(args{"page_seconds": 300}) // a call that was not cancelled would outlast the test
	agent := server.MCPAgent(rig.OldRevision)
	inSession := append(bearer(server.Tokens.Agent), "Mcp-Session-Id", agent.Session, "Mcp-Protocol-Version", rig.OldRevision)

	release, hungUp := dropDuringFetch(t, server, args{}, inSession...)
	require.False(t, closedWithin(hungUp, time.Second), "the call was cancelled")
	close(release)
	rig.Await(t, "the call to succeed", func() bool { return server.Metrics()[`swarmtab_tool_calls_total{outcome="ok",tool="fetch"}`] == 1 })

	_, hungUp = dropDuringFetch(t, server, args{}, inSession...)
	server.Request(http.MethodPost, "/mcp", args{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": args{"requestId": "dropped"}}, inSession...)
	require.True(t, closedWithin(hungUp, rig.Patience), "a notification still cancels it")

	inSession = append(bearer(server.Tokens.Agent), "Mcp-Session-Id", server.MCPAgent(rig.OldRevision).Session)
	_, hungUp = dropDuringFetch(t, server, args{}, inSession...)
	server.Request(http.MethodDelete, "/mcp", nil, inSession...)
	require.True(t, closedWithin(hungUp, rig.Patience), "and so does the end of its session")

	stateless := args{"io.modelcontextprotocol/protocolVersion": rig.NewRevision, "io.modelcontextprotocol/clientCapabilities": args{}}
	_, hungUp = dropDuringFetch(t, server, stateless,
		append(bearer(server.Tokens.Agent), "Mcp-Protocol-Version", rig.NewRevision, "Mcp-Method", "tools/call", "Mcp-Name", "fetch")...)
	require.True(t, closedWithin(hungUp, rig.Patience))
}
