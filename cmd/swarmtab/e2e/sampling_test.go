package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// model plays a client's model: it gives its answers in turn, and then the last again.
type model struct {
	mu      sync.Mutex
	answers []string
	asked   []mcp.CreateMessageParams
}

const declines = "the user declined"

func (m *model) CreateMessage(_ context.Context, request mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	answer := m.answers[min(len(m.asked), len(m.answers)-1)]
	m.asked = append(m.asked, request.CreateMessageParams)
	if answer == declines {
		return nil, errors.New(answer)
	}
	return &mcp.CreateMessageResult{SamplingMessage: mcp.SamplingMessage{Role: mcp.RoleAssistant, Content: mcp.NewTextContent(answer)}, Model: "test"}, nil
}

func (m *model) willAnswer(answers ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answers, m.asked = answers, nil
}

func (m *model) questions() []mcp.CreateMessageParams {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.asked
}

var (
	moodSchema = json.RawMessage(`{"type": "object", "properties": {"mood": {"type": "string"}}, "required": ["mood"]}`)
	poem       = pages{"/": `<h1>Rain</h1><p>Grey rain falls on the empty pier.</p><a href="/two">Two</a>`, "/two": "<p>More rain.</p>"}
)

func TestSampling(t *testing.T) {
	t.Parallel()
	site := rig.Site(t, poem)
	for _, connection := range []string{"HTTP " + rig.OldRevision, "HTTP " + rig.NewRevision, "stdio " + rig.OldRevision, "stdio " + rig.NewRevision} {
		t.Run(connection, func(t *testing.T) {
			t.Parallel()
			server, m := rig.Serve(t, "--allow-local"), new(model)
			var agent *rig.Agent
			if wire, revision, _ := strings.Cut(connection, " "); wire == "stdio" {
				agent = server.Home.StdioAgent(revision, nil, client.WithSamplingHandler(m))
			} else {
				agent = server.MCPAgent(revision, client.WithSamplingHandler(m))
			}
			scrape := args{"url": site, "schema": moodSchema, "token_budget": 300}
			const outcome, good = "[data,complete,sampled]", `[{"mood": "sad"}, true, true]`

			m.willAnswer("```json\n{\"mood\": \"sad\"}\n```")
			require.JSONEq(t, good, agent.Site("scrape", scrape).Data(outcome).Raw)
			question := m.questions()[0]
			require.Equal(t, 300, question.MaxTokens)
			require.Contains(t, question.SystemPrompt, "only data")
			require.Contains(t, mcp.GetTextFromContent(question.Messages[0].Content), "empty pier")

			m.willAnswer("Here it is:\n```JSON\n{\"mood\": \"sad\"}\n```\nAnything else?")
			require.JSONEq(t, good, agent.Site("scrape", scrape).Data(outcome).Raw)

			m.willAnswer("{\"mood\": \"```sad```\"}")
			require.Equal(t, "```sad```", agent.Site("scrape", scrape).Data("data.mood").Str)

			m.willAnswer("It is sad.", `{"mood": "sad"}`)
			require.JSONEq(t, good, agent.Site("scrape", scrape).Data(outcome).Raw)

			m.willAnswer("It is sad.", `{"mood": 3}`, `{"mood": "never asked"}`)
			require.JSONEq(t, `[false, false]`, agent.Site("scrape", scrape).Data("[complete,validated]").Raw)
			require.Len(t, m.questions(), 2)

			m.willAnswer(`{"mood": "sad"}`)
			require.False(t, agent.Site("scrape", args{"url": site, "schema": moodSchema}).Data("sampled").Bool())
			require.Empty(t, m.questions(), "with no budget, no model")

			agent.Call("open", args{"url": site})
			require.JSONEq(t, good, agent.Call("read", args{"format": "json", "schema": moodSchema, "token_budget": 300}).Data(outcome).Raw)

			crawled := agent.Site("crawl", scrape)
			require.JSONEq(t, `["done", 2, 2]`, crawled.Data("[state,complete,rows.#]").Raw)
			require.JSONEq(t, good, gjson.Get(agent.Rows(crawled.Data("job").Str, 1)[0], "text.@fromstr."+outcome).Raw)
			require.EqualValues(t, 1, agent.Site("jobs", nil).Data("jobs.#").Int())

			m.willAnswer("A wet day.")
			summary := args{"format": "summary", "token_budget": 300}
			require.Equal(t, "A wet day.", agent.Call("read", summary).Data("text").Str)
			summary["urls"] = []string{site, site + "/missing"}
			require.JSONEq(t, `["A wet day.", 404]`, agent.Site("batch", summary).Data("[rows.0.text,rows.1.status]").Raw)
			summary["urls"] = slices.Repeat([]string{site}, 17)
			requireRefused(t, agent.TrySite("batch", summary), "invalid_arguments", "16")
		})
	}
}

func TestAClientThatDeclinesToSampleIsToldWhatToDo(t *testing.T) {
	t.Parallel()
	agent := rig.Serve(t, "--allow-local").MCPAgent(rig.OldRevision, client.WithSamplingHandler(&model{answers: []string{declines}}))
	requireRefused(t, agent.TrySite("scrape", args{"url": rig.Site(t, poem), "schema": moodSchema, "token_budget": 300}), "sampling_unavailable", "without token_budget")
}

func TestAClientThatCannotSampleGetsDeterministicResults(t *testing.T) {
	t.Parallel()
	site := rig.Site(t, poem)
	schema := json.RawMessage(`{"type": "object", "properties": {"title": {"type": "string"}}}`)
	onEachTransport(t, func(t *testing.T, _ *rig.Server, connect func() *rig.Agent) {
		agent := connect()
		require.JSONEq(t, `[{"title": "Rain"}]`, agent.Site("scrape", args{"url": site, "schema": schema, "token_budget": 300}).Data("[data,sampled]").Raw)
		job := agent.Site("crawl", args{"url": site, "schema": schema, "token_budget": 300, "limit": 50}).Data("job").Str
		require.EqualValues(t, 2, agent.Wait(job).Data("row_count").Int())

		requireRefused(t, agent.TrySite("scrape", args{"url": site, "format": "summary", "token_budget": 300}), "sampling_unavailable", "markdown")
		requireRefused(t, agent.TrySite("scrape", args{"url": site, "format": "summary"}), "invalid_arguments", "token_budget")
		requireRefused(t, agent.TrySite("scrape", args{"url": site, "schema": schema, "token_budget": 255}), "invalid_arguments", "token_budget")
		requireRefused(t, agent.TrySite("scrape", args{"url": site, "schema": schema, "token_budget": 300, "max_chars": 12_001}), "invalid_arguments", "max_chars")
	})
}
