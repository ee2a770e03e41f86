package e2e

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// blockModel is a client's model that answers with a list of blocks.
type blockModel struct{ blocks atomic.Pointer[[]mcp.Content] }

func (m *blockModel) CreateMessage(context.Context, mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	return &mcp.CreateMessageResult{SamplingMessage: mcp.SamplingMessage{Role: mcp.RoleAssistant, Content: *m.blocks.Load()}, Model: "test"}, nil
}

func TestASampledAnswerMayBeAListOfBlocks(t *testing.T) {
	t.Parallel()
	server, site, m := rig.Serve(t, "--allow-local"), rig.Site(t, poem), new(blockModel)
	picture := mcp.NewImageContent("AAAA", "image/png")
	sampling := client.WithSamplingHandler(m)
	for _, revision := range []string{rig.OldRevision, rig.NewRevision} {
		for _, agent := range []*rig.Agent{server.MCPAgent(revision, sampling), server.Home.StdioAgent(revision, nil, sampling)} {
			m.blocks.Store(&[]mcp.Content{mcp.NewTextContent(`{"mood": "s`), picture, mcp.NewTextContent(`ad"}`)})
			scraped := agent.Site("scrape", args{"url": site, "schema": moodSchema, "token_budget": 300})
			require.JSONEq(t, `[{"mood": "sad"}, true]`, scraped.Data("[data,complete]").Raw)

			for _, blocks := range [][]mcp.Content{{}, {picture}} {
				m.blocks.Store(&blocks)
				requireRefused(t, agent.TrySite("scrape", args{"url": site, "format": "summary", "token_budget": 300}), "sampling_unavailable", "no text")
			}
		}
	}
}
