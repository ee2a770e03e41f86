package browsertest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/mcp"
)

// hastyClient hangs up the moment that it has a reply, as one that reads an event stream does.
type hastyClient struct {
	*httptest.ResponseRecorder
	hangUp context.CancelFunc
}

func (c hastyClient) Write(reply []byte) (int, error) {
	defer c.hangUp()
	return c.ResponseRecorder.Write(reply)
}

func TestAStatelessSessionStaysOnlyIfItsClientWasThereForTheReply(t *testing.T) {
	s, router := newServer(t), gin.New()
	(&mcp.Front{Tools: s.dispatcher, Sessions: s.Sessions}).Mount(router)
	call := func(ctx context.Context, hangUp context.CancelFunc) string {
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/mcp", strings.NewReader(
			`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "settings", "_meta": {
				"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}}}`))
		request.Header = http.Header{"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"settings"}}
		client := hastyClient{httptest.NewRecorder(), hangUp}
		router.ServeHTTP(client, request)
		return client.Body.String()
	}

	gone, hangUp := context.WithCancel(t.Context())
	hangUp()
	call(gone, hangUp)
	assert.Empty(t, s.Sessions.All())

	reply := call(context.WithCancel(t.Context()))
	require.Len(t, s.Sessions.All(), 1, reply)
	assert.Contains(t, reply, s.Sessions.All()[0].ID)
}
