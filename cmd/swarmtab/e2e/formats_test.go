package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestFormatsComeBesideValuesEverywhere(t *testing.T) {
	t.Parallel()
	page := `<h1>Ode</h1><p>To <a href="https://a.test/joy">joy</a><img src="i.png"><!--` + strings.Repeat("x", 13_000) + `-->`
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	server, model := rig.Serve(t, "--allow-local"), new(blockModel)
	model.blocks.Store(&[]mcp.Content{mcp.NewTextContent(`{"mood": "glad"}`)})
	agent := server.MCPAgent(rig.NewRevision, client.WithSamplingHandler(model))
	const want = `{"markdown": "# Ode\n\nTo joy", "links": [{"url": "https://a.test/joy", "text": "joy"}]}`

	scraped := agent.Site("scrape", args{"url": site, "fields": args{"name": "h1"}, "formats": []string{"markdown", "links"}, "link_targets": false})
	assert.JSONEq(t, `[{"name": "Ode"}, `+want+`]`, scraped.Data("[data,formats]").Raw)
	assert.Contains(t, scraped.Text(), "[formats.markdown]\n# Ode")
	requireRefused(t, agent.TrySite("scrape", args{"url": site, "formats": []string{"raw_html"}}), "invalid_arguments", "markdown, text, html, links, seo")

	sampled := agent.Site("batch", args{"urls": []string{site}, "schema": moodSchema, "token_budget": 300, "formats": []string{"html"}, "main_only": false})
	assert.Contains(t, sampled.Data("rows.0.formats.html").Str, "-->")
	assert.True(t, gjson.Get(sampled.Data("rows.0.text").Str, "complete").Bool(), "the model saw all of the Markdown")

	file := filepath.Join(t.TempDir(), "ode.html")
	require.NoError(t, os.WriteFile(file, []byte(page), 0o600))
	for command, source := range map[string]string{"scrape": site, "batch": site, "extract": file} {
		assert.JSONEq(t, want, gjson.Get(server.Home.MustRun(command, source, "--formats", "markdown,links", "--link-targets=false"), "formats").Raw, command)
	}
}
