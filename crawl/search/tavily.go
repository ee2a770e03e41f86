package search

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
)

// Tavily's own statuses for a quota that is used up.
const tavilyPlanLimit, tavilySpendLimit = 432, 433

type tavily struct{}

func (tavily) name() string     { return "Tavily" }
func (tavily) endpoint() string { return "https://api.tavily.com/search" }

func (tavily) request(ctx context.Context, endpoint, key, query string, count int) (*http.Request, error) {
	body, err := json.Marshal(map[string]any{"query": query, "max_results": count, "search_depth": "basic"})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err == nil {
		req.Header.Set("Authorization", "Bearer "+key)
		req.Header.Set("Content-Type", "application/json")
	}
	return req, err
}

func (tavily) results(body []byte) ([]Result, error) {
	var reply struct {
		Results []struct{ Title, URL, Content string }
	}
	err := json.Unmarshal(body, &reply)
	results := []Result{}
	for _, hit := range reply.Results {
		results = append(results, Result{Address: hit.URL, Title: hit.Title, Snippet: hit.Content})
	}
	return results, err
}

func (tavily) problem(status int, body []byte) (detail string, badKey bool) {
	var reply struct{ Detail struct{ Error string } }
	decodeLeniently(body, &reply)
	return reply.Detail.Error, status == http.StatusUnauthorized
}

func (tavily) pause(header http.Header) string { return header.Get("Retry-After") }
