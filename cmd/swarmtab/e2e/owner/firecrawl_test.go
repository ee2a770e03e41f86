package owner

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestTheConsoleConnectsAndShowsFirecrawlsClients(t *testing.T) {
	t.Parallel()
	server, site := rig.Serve(t), rendertest.Serve(t, map[string]string{"/": "<p>Local"})
	console := openConsole(t, server)
	console.visit("connect", "FIRECRAWL_API_URL='"+server.URL+"'")
	assert.NotContains(t, console.text(), server.Tokens.Agent)

	console.visit("settings", "Webhook secret")
	console.fill("firecrawl_space", "Pipelines")
	console.fill("secret", "between us")
	console.send(keys("\r")...)
	console.awaitText("Stop signing")
	assert.Equal(t, `["pipelines",true]`, ownerGets(t, server, "settings").Get("[firecrawl_space,firecrawl_webhook_signed,firecrawl_webhook_secret]").Raw)

	scraped := make(chan int)
	go func() {
		scraped <- server.Request(http.MethodPost, "/v2/scrape", args{"url": site.URL}, "Authorization", "Bearer "+server.Tokens.Agent).Status
	}()
	console.visit("agents", "wants to reach a local address", "all Firecrawl clients", "pipelines")
	console.answer("Allow")
	assert.Equal(t, http.StatusOK, <-scraped)
	console.visit("spaces", "pipelines", "Firecrawl’s clients")
}
