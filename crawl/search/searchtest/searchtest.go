// Package searchtest stands in for SearXNG, Brave and Tavily, answering as their documents say that they do.
package searchtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
)

// Key is the only key that a Service accepts.
const Key = "stand-in-key"

// Queries with a special answer. Any other gets as many results as it asks for.
const (
	QueryNothing   = "nothing"
	QueryOverQuota = "over quota"
	// QueryTooFast is refused once, with a pause of one second.
	QueryTooFast = "too fast"
	QueryBroken  = "broken"
)

// Service is an http.Handler with every provider's route; use a pointer to it.
type Service struct {
	// NoMonthlyLimit makes Brave answer as for a paid plan.
	NoMonthlyLimit bool
	slowedDown     atomic.Bool
}

type object = map[string]any

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, body := http.StatusNotFound, object{}
	switch r.Method + " " + r.URL.Path {
	case "GET /res/v1/web/search":
		status, body = s.brave(w.Header(), r)
	case "POST /search":
		status, body = s.tavily(w.Header(), r)
	case "GET /search":
		status, body = searxng(r)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *Service) brave(header http.Header, r *http.Request) (int, object) {
	failure := func(status int, code, detail string) (int, object) {
		return status, object{"type": "ErrorResponse", "error": object{"status": status, "code": code, "detail": detail}}
	}
	query := r.FormValue("q")
	count, _ := strconv.Atoi(r.FormValue("count"))
	limit, left := "2000", "900"
	if s.NoMonthlyLimit {
		limit, left = "0", "0"
	}
	header.Set("X-RateLimit-Limit", "1, "+limit)
	header.Set("X-RateLimit-Reset", "1, 86400")
	switch {
	case r.Header.Get("X-Subscription-Token") != Key:
		return failure(http.StatusUnprocessableEntity, "SUBSCRIPTION_TOKEN_INVALID", "The provided subscription token is invalid.")
	case query == "" || count < 1 || count > 20 || r.FormValue("text_decorations") != "false":
		return failure(http.StatusUnprocessableEntity, "VALIDATION", "Unable to validate request parameter(s).")
	case query == QueryOverQuota:
		header.Set("X-RateLimit-Remaining", "1, 0")
		return failure(http.StatusTooManyRequests, "QUOTA_LIMITED", "Request quota limit exceeded for plan.")
	case query == QueryTooFast && !s.slowedDown.Swap(true):
		header.Set("X-RateLimit-Remaining", "0, "+left)
		return failure(http.StatusTooManyRequests, "RATE_LIMITED", "Request rate limit exceeded for plan.")
	case query == QueryBroken:
		return http.StatusBadGateway, nil
	case query == QueryNothing:
		return http.StatusOK, object{"type": "search"}
	}
	return http.StatusOK, object{"type": "search", "web": object{"results": hits(query, count, "description")}}
}

func (s *Service) tavily(header http.Header, r *http.Request) (int, object) {
	failure := func(status int, detail string) (int, object) {
		return status, object{"detail": object{"error": detail}}
	}
	var asked struct {
		Query string `json:"query"`
		Count int    `json:"max_results"`
		Depth string `json:"search_depth"`
	}
	switch err := json.NewDecoder(r.Body).Decode(&asked); {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		return failure(http.StatusUnauthorized, "Unauthorized: missing or invalid API key.")
	case err != nil || asked.Query == "" || asked.Count > 20 || asked.Depth != "basic":
		return failure(http.StatusBadRequest, "Invalid request.")
	case asked.Query == QueryOverQuota:
		return failure(432, "This request exceeds your plan's set usage limit.")
	case asked.Query == QueryTooFast && !s.slowedDown.Swap(true):
		header.Set("Retry-After", "1")
		return failure(http.StatusTooManyRequests, "Too many requests.")
	case asked.Query == QueryBroken:
		return http.StatusBadGateway, nil
	case asked.Query == QueryNothing:
		asked.Count = 0
	}
	return http.StatusOK, object{"query": asked.Query, "results": hits(asked.Query, asked.Count, "content")}
}

// searxng has three pages of eight results. Each later page repeats two of the page before.
func searxng(r *http.Request) (int, object) {
	query := r.FormValue("q")
	page, _ := strconv.Atoi(r.FormValue("pageno"))
	switch {
	case r.FormValue("format") != "json" || query == "" || page < 1:
		return http.StatusBadRequest, object{"error": "No query"}
	case query == QueryOverQuota:
		return http.StatusTooManyRequests, nil
	case query == QueryBroken:
		return http.StatusInternalServerError, object{"error": "search error"}
	case query == QueryNothing || page > 3:
		return http.StatusOK, object{"query": query, "results": []object{}, "unresponsive_engines": []any{}}
	}
	return http.StatusOK, object{"query": query, "results": hits(query, 6*page+2, "content")[6*(page-1):], "unresponsive_engines": []any{}}
}

func hits(query string, count int, snippetField string) []object {
	found := make([]object, count)
	for i := range found {
		found[i] = object{"title": fmt.Sprintf("Result %d", i+1), "url": fmt.Sprintf("https://example.com/%d", i+1), snippetField: "About " + query}
	}
	return found
}
