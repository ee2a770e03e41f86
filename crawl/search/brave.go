package search

import (
	"context"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

type brave struct{}

func (brave) name() string     { return "Brave" }
func (brave) endpoint() string { return "https://api.search.brave.com/res/v1/web/search" }

func (brave) request(ctx context.Context, endpoint, key, query string, count int) (*http.Request, error) {
	params := url.Values{"q": {query}, "count": {strconv.Itoa(count)}, "text_decorations": {"false"}}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint+"?"+params.Encode(), nil)
	if err == nil {
		req.Header.Set("X-Subscription-Token", key)
	}
	return req, err
}

func (brave) results(body []byte) ([]Result, error) {
	var reply struct {
		Web struct {
			Results []struct{ Title, URL, Description string }
		}
	}
	err := json.Unmarshal(body, &reply)
	results := []Result{}
	for _, hit := range reply.Web.Results {
		results = append(results, Result{Address: hit.URL, Title: html.UnescapeString(hit.Title), Snippet: html.UnescapeString(hit.Description)})
	}
	return results, err
}

// problem has to read the code, since a bad key and a bad parameter are both 422.
func (brave) problem(status int, body []byte) (detail string, badKey bool) {
	var reply struct{ Error struct{ Code, Detail string } }
	decodeLeniently(body, &reply)
	return reply.Error.Detail, status == http.StatusUnauthorized || strings.Contains(reply.Error.Code, "TOKEN")
}

// pause reads the rate-limit headers, which list the per-second window and then the per-month one. A plan with no
// monthly limit gives 0 both as that limit and as what remains of it.
func (brave) pause(header http.Header) string {
	windows := func(name string) (second, month string) {
		second, month, _ = strings.Cut(strings.Join(header.Values(name), ","), ",")
		return strings.TrimSpace(second), strings.TrimSpace(month)
	}
	_, limit := windows("X-RateLimit-Limit")
	_, left := windows("X-RateLimit-Remaining")
	second, month := windows("X-RateLimit-Reset")
	if left == "0" && limit != "0" {
		return month
	}
	return second
}
