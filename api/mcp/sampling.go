package mcp

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/swarmtab/swarmtab/api/tool"
)

func canSample(ctx context.Context) bool {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		return info.ClientCapabilities != nil && info.ClientCapabilities.Sampling != nil
	}
	client, known := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return known && client.GetClientCapabilities().Sampling != nil
}

// messageFor builds a sampling request with no tools and none of the client's other context.
func messageFor(prompt tool.Prompt) mcp.CreateMessageParams {
	return mcp.CreateMessageParams{
		SystemPrompt: prompt.System,
		Messages:     []mcp.SamplingMessage{{Role: mcp.RoleUser, Content: mcp.NewTextContent(prompt.User)}},
		MaxTokens:    prompt.MaxTokens,
	}
}

func answerOf(result *mcp.CreateMessageResult, err error) tool.Answer {
	if err != nil {
		return tool.Answer{Refusal: err.Error()}
	}
	if result == nil {
		return tool.Answer{Refusal: "the client sent no message"}
	}
	text, err := textOf(result.Content)
	if err != nil {
		return tool.Answer{Refusal: err.Error()}
	}
	return tool.Answer{Text: text}
}

// textOf joins the text of a message, whose content is one block or, since 2025-11-25, a list of them.
func textOf(content any) (string, error) {
	content, err := mcp.ParseSamplingContent(content) // mcp-go has done this already, except on the stateless revision
	if err != nil {
		return "", fmt.Errorf("its answer could not be read: %w", err)
	}
	var blocks []mcp.Content
	switch content := content.(type) {
	case string:
		return content, nil
	case mcp.Content:
		blocks = []mcp.Content{content}
	case []mcp.Content:
		blocks = content
	}
	var texts []string
	for _, block := range blocks {
		if text, isText := mcp.AsTextContent(block); isText {
			texts = append(texts, text.Text)
		}
	}
	if texts == nil {
		return "", errors.New("its answer held no text")
	}
	return strings.Join(texts, ""), nil
}

// askDirectly samples by sending requests to the client, as MCP revisions with sessions do.
func askDirectly(ctx context.Context, round tool.Round) tool.Request {
	ctx, cancel := context.WithTimeout(ctx, tool.SamplingTime)
	defer cancel()
	answers := make([]tool.Answer, len(round.Prompts))
	var asking sync.WaitGroup
	for i, prompt := range round.Prompts {
		asking.Go(func() {
			//nolint:staticcheck // deprecated only in the stateless revision, which askInResult serves
			answers[i] = answerOf(server.ServerFromContext(ctx).RequestSampling(ctx, mcp.CreateMessageRequest{
				Request:             mcp.Request{Method: string(mcp.MethodSamplingCreateMessage)},
				CreateMessageParams: messageFor(prompt),
			}))
		})
	}
	asking.Wait()
	return tool.Request{Ticket: round.Ticket, Answers: answers}
}

// askInResult samples as the stateless revision does: the result carries the prompts, and the client repeats the call
// with the answers and the ticket.
func askInResult(round tool.Round) *mcp.CallToolResult {
	questions := server.NewInputRequestBuilder(round.Ticket)
	for i, prompt := range round.Prompts {
		questions.Sample(strconv.Itoa(i), messageFor(prompt))
	}
	return questions.ToolResult()
}

func answersIn(call mcp.CallToolRequest) tool.Request {
	request := tool.Request{Ticket: call.Params.RequestState}
	for i := range len(call.Params.InputResponses) {
		request.Answers = append(request.Answers, answerOf(server.SamplingResponse(call.Params.InputResponses, strconv.Itoa(i)), nil))
	}
	return request
}
