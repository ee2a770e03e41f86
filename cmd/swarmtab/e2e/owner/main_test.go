// Package owner tests the owner's side of the built binary: the console in a
// real browser, the gates, takeover and saved logins.
package owner

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render"
)

// desktop is the owner's own browser, which is no part of the server under test.
var desktop *render.Pool

func TestMain(m *testing.M) {
	desktop = render.NewPool(render.Config{})
	defer desktop.Close()
	rig.Main(m)
}

type args = rig.Args

// longWait is an approval_seconds that no test outlasts.
const longWait = 3600

// serve starts a server whose agents reach loopback sites, and wait for the owner as long as it takes.
func serve(t *testing.T) *rig.Server {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	server.Configure(args{"approval_seconds": longWait})
	return server
}

// inBackground starts a call that will wait for the owner.
func inBackground(call func() rig.Reply) (result func() rig.Reply) {
	replies := make(chan rig.Reply, 1)
	go func() {
		defer close(replies)
		replies <- call()
	}()
	return func() rig.Reply { return <-replies }
}

// ownerCalls sends an owner's request that has to succeed.
func ownerCalls(t *testing.T, server *rig.Server, method, route string, body any) rig.Response {
	t.Helper()
	response := server.Owner(method, "/owner/"+route, body)
	require.Equal(t, http.StatusOK, response.Status, response.Body)
	return response
}

func ownerGets(t *testing.T, server *rig.Server, route string) rig.Response {
	t.Helper()
	return ownerCalls(t, server, http.MethodGet, route, nil)
}

func awaitApproval(t *testing.T, server *rig.Server, gate string) (approval gjson.Result) {
	t.Helper()
	rig.Await(t, "an approval of "+gate, func() bool {
		approval = ownerGets(t, server, "approvals").Get(`approvals.#(gate=="` + gate + `")`)
		return approval.Exists()
	})
	return approval
}

func decide(t *testing.T, server *rig.Server, gate string, decision args) {
	t.Helper()
	ownerCalls(t, server, http.MethodPost, "approvals/"+awaitApproval(t, server, gate).Get("id").Str, decision)
}

// newestAgent is the route of the session that started last.
func newestAgent(t *testing.T, server *rig.Server) string {
	t.Helper()
	return "agents/" + ownerGets(t, server, "agents").Get("agents.@reverse.0.agent").Str
}

func spaceRoute(name string) string { return "space?name=" + url.QueryEscape(name) }

func requireCode(t *testing.T, code string, reply rig.Reply) {
	t.Helper()
	require.Equal(t, code, reply.Code(), reply.Text())
}
