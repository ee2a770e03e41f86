package firecrawl

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestAllClientsAreOneAgent(t *testing.T) {
	t.Parallel()
	server, site := serve(t), newSite(t)
	server.Configure(args{"max_agents": 1})

	waiting := server.do(http.MethodPost, "/v2/scrape", args{"url": site.url, "timeout": 300})
	approval := server.Owner(http.MethodGet, "/owner/approvals", nil).Get("approvals.0")
	assertRefused(t, waiting, 403, "swarmtab approvals approve "+approval.Get("id").Str)
	assert.Regexp(t, "^firecrawl-", approval.Get("agent").Str)
	assert.Zero(t, site.requests("/"))
	server.Home.MustRun("approvals", "approve", approval.Get("id").Str)

	var calls sync.WaitGroup
	for range 30 {
		calls.Go(func() {
			assert.Equal(t, http.StatusOK, server.do(http.MethodPost, "/v2/scrape", args{"url": site.url + "/held"}).Status)
		})
	}
	rig.Await(t, "the first requests", func() bool { return site.requests("/held") >= 8 })
	site.release()
	calls.Wait()
	job := server.start("/v2/crawl", args{"url": site.url})
	assert.Equal(t, `[["firecrawl","firecrawl"]]`, server.Owner(http.MethodGet, "/owner/agents", nil).Get("agents.#.[transport,space]").Raw)

	stale := server.Tokens.Agent
	server.Tokens.Agent = server.Owner(http.MethodPost, "/owner/tokens/agent", nil).Get("agent_token").Str
	assertRefused(t, server.do(http.MethodGet, job, nil, "Authorization", "Bearer "+stale), 401)
	server.Agent().Call("space", args{"action": "list"})
	assertRefused(t, server.do(http.MethodPost, "/v2/scrape", args{"url": site.url}), 429, "max_agents")
	assert.Equal(t, "completed", server.awaitEnd(job).Get("status").Str, "reading a job needs no place")
}

func TestTheFrontsSpaceIsItsOwn(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)
	agent := server.Agent()
	use := func(name string) string { return agent.Try("space", args{"action": "use", "name": name}).Code() }
	crawl := args{"url": site.url + "/article"}
	assert.Equal(t, "denied", use("firecrawl"), "the name is reserved")
	first := server.start("/v2/crawl", crawl)

	seen := make(chan string, 1)
	echo := rig.Site(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { seen <- r.Header.Get("X-Key") }))
	headers := args{"headers": []args{{"name": "X-Key", "value": "k", "hosts": []string{"127.0.0.1"}}}}
	require.Equal(t, http.StatusOK, server.Owner(http.MethodPut, "/owner/space?name=firecrawl", headers).Status)
	server.do(http.MethodPost, "/v2/scrape", args{"url": echo})
	assert.Equal(t, "k", <-seen)

	require.Empty(t, use("mine"))
	server.Configure(args{"firecrawl_space": "Mine"})
	assertRefused(t, server.do(http.MethodPost, "/v2/crawl", crawl), 409, "firecrawl_space")
	server.Configure(args{"firecrawl_space": "second"})
	server.awaitEnd(server.start("/v2/crawl", crawl))
	assert.Equal(t, []string{"denied", "denied"}, []string{use("firecrawl"), use("second")})
	assert.Equal(t, `["mine"]`, agent.Call("space", args{"action": "list"}).Data("spaces.#.name").Raw)
	assert.Len(t, server.documents(first), 1)

	require.Equal(t, http.StatusOK, server.Owner(http.MethodDelete, "/owner/space?name=firecrawl", nil).Status)
	assertRefused(t, server.do(http.MethodGet, first, nil), 404)
	require.Empty(t, use("firecrawl"))
	server.Configure(args{"firecrawl_space": nil})
	assertRefused(t, server.do(http.MethodPost, "/v2/crawl", crawl), 409, "did not make")
}
