package clients

import (
	"bytes"
	"flag"
	"io"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

var long = flag.Bool("long", false, "also run the tests that wait for a minute")

// withEachClient runs a test script for each official client on each transport, against a server of its own.
func withEachClient(t *testing.T, script string, env ...string) {
	for _, client := range []string{"sdk", "client"} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(client+" over "+transport, func(t *testing.T) {
				t.Parallel()
				server := rig.Serve(t, "--allow-local")
				// A call that ignored its cancellation would outlast the test.
				server.Configure(rig.Args{"page_seconds": 300})
				runScript(t, server, script, append([]string{"CLIENT=" + client, "TRANSPORT=" + transport}, env...))
			})
		}
	}
}

func runScript(t *testing.T, server *rig.Server, script string, env []string) {
	out := node(t, append(env,
		"SWARMTAB_BINARY="+rig.Binary(t), "SWARMTAB_DATA_DIR="+server.Home.Dir,
		"SWARMTAB_URL="+server.URL, "SWARMTAB_AGENT_TOKEN="+server.Tokens.Agent,
	), "--test-reporter=tap", script)
	require.Contains(t, out, "# fail 0")
}

func TestTheOfficialClients(t *testing.T) {
	t.Parallel()
	withEachClient(t, "official.test.mjs", "SHOP_URL="+rig.Site(t, &sitetest.Shop{Pages: 12}), "SHOP_SCHEMA="+sitetest.Schema)
}

func TestTheLongestWaitEndsWithinTheClientsDefaultTimeout(t *testing.T) {
	if !*long {
		t.Skip("takes a minute; -long runs it")
	}
	t.Parallel()
	withEachClient(t, "patience.test.mjs")
}

func TestLangChainConvertsTheCatalogueForGemini(t *testing.T) {
	t.Parallel()
	runScript(t, rig.Serve(t), "gemini.test.mjs", []string{"CLIENT=client", "TRANSPORT=http"})
}

// The suite's other scenarios call tools, prompts and resources of its own reference server, by name.
func TestTheConformanceSuitesGenericScenarios(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	target, err := url.Parse(server.URL)
	require.NoError(t, err)
	// The suite cannot send a token. This adds one, and leaves Host and Origin alone.
	withToken := rig.Site(t, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		// The proxy's server closes the body when a reply starts. A later read of it would cut that reply off.
		if body, _ := io.ReadAll(r.In.Body); len(body) > 0 {
			r.Out.Body = io.NopCloser(bytes.NewReader(body))
		}
		r.Out.Header.Set("Authorization", "Bearer "+server.Tokens.Agent)
	}})
	for _, scenario := range []string{
		"server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "server-sse-multiple-streams", "dns-rebinding-protection",
	} {
		t.Run(scenario, func(t *testing.T) {
			out := node(t, nil, "node_modules/.bin/conformance", "server", "--url", withToken+"/mcp", "--scenario", scenario)
			require.Regexp(t, `Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`, out)
		})
	}
}
