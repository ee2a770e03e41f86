// Package search asks the owner's web search provider: SearXNG, Brave or Tavily.
package search

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// DefaultCount and MaxCount bound the results of one search.
	DefaultCount, MaxCount = 10, 20
	// Brave and Tavily refuse a longer query.
	maxQueryChars, maxQueryWords = 399, 50
	timeout                      = 30 * time.Second
	// maxReplyBytes is many times the size of twenty results.
	maxReplyBytes = 4 << 20
)

// Provider is the owner's search setting.
type Provider struct {
	Name, Key string
	// BaseURL is a SearXNG instance's address. For the others it replaces the scheme and host, if set.
	BaseURL string
}

// Result is one hit. Rank counts from 1.
type Result struct {
	Address string `json:"address"`
	Rank    int    `json:"rank"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

// Found is what a search gives.
type Found struct {
	Results []Result `json:"results"`
	// Warning says why there are fewer results than the provider may have.
	Warning string `json:"warning,omitempty"`
}

// searcher is a provider that is ready to be asked.
type searcher interface {
	// origin is the only place that a search may reach.
	origin() string
	search(ctx context.Context, route *egress.Route, query string, count int) (Found, error)
}

// Check refuses, with a *schema.ArgError, what no provider would take. A count of zero is the default.
func Check(query string, count int) error {
	switch words := len(strings.Fields(query)); {
	case words == 0:
		return &schema.ArgError{Arg: "query", Problem: "is required: the words to search for"}
	case words > maxQueryWords || utf8.RuneCountInString(strings.TrimSpace(query)) > maxQueryChars:
		return &schema.ArgError{Arg: "query", Problem: fmt.Sprintf("may have at most %d words and %d characters", maxQueryWords, maxQueryChars)}
	case count < 0 || count > MaxCount:
		return &schema.ArgError{Arg: "count", Problem: fmt.Sprintf("must be from 1 to %d, not %d", MaxCount, count)}
	}
	return nil
}

// Query returns at most count results, best first.
func Query(ctx context.Context, guard *egress.Guard, provider Provider, query string, count int) (Found, error) {
	if err := Check(query, count); err != nil {
		return Found{}, err
	}
	asked, err := provider.searcher()
	if err != nil {
		return Found{}, err
	}
	// The owner configured this address, so it needs no separate grant.
	route, err := guard.Route(func() egress.Grants { return egress.Grants{Origins: []string{asked.origin()}} }, "")
	if err != nil {
		return Found{}, err
	}
	defer route.Close()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	count = cmp.Or(count, DefaultCount)
	found, err := asked.search(ctx, route, strings.TrimSpace(query), count)
	if err != nil {
		return Found{}, err
	}
	found.Results = found.Results[:min(len(found.Results), count)]
	for i := range found.Results {
		found.Results[i].Rank = i + 1
	}
	return found, nil
}

func (p Provider) searcher() (searcher, error) {
	switch name, key := strings.ToLower(p.Name), strings.TrimSpace(p.Key); {
	case name == "searxng":
		return newSearxng(p.BaseURL)
	case name == "brave" && key != "":
		return newKeyed(brave{}, key, p.BaseURL)
	case name == "tavily" && key != "":
		return newKeyed(tavily{}, key, p.BaseURL)
	}
	return nil, errcode.New(errcode.NotConfigured, "search needs a SearXNG instance, or a Brave or Tavily key. The owner sets one in the console's settings, or with "+
		"`swarmtab config search.provider searxng` and `swarmtab config search.base_url URL`, or with "+
		"`swarmtab config search.provider brave` (or tavily) and `swarmtab config search.key KEY`")
}

func parseBase(baseURL string) (*url.URL, error) {
	base, err := url.Parse(baseURL)
	if err != nil || base.Host == "" {
		return nil, errcode.New(errcode.NotConfigured, "the owner's search.base_url is not a URL such as https://host")
	}
	return base, nil
}

// send follows no redirect, which would carry the key or the query elsewhere.
func send(route *egress.Route, req *http.Request) (*http.Response, []byte, error) {
	req.Header.Set("Accept", "application/json")
	resp, err := route.RoundTrip(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	return resp, body, err
}

func unanswered(provider string, err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errcode.New(errcode.Timeout, provider+" did not answer in time; try again")
	}
	if _, denied := errors.AsType[*egress.DeniedError](err); denied || errors.Is(err, context.Canceled) {
		return err
	}
	return errcode.Errorf(errcode.Network, "%s could not be reached: %v", provider, err)
}

func unusualReply(provider string) error {
	return errcode.New(errcode.Network, provider+" sent a reply that is not its usual JSON; check the owner's search.base_url")
}

// decodeLeniently fills in what it can of an error reply, which may not be JSON at all.
func decodeLeniently(body []byte, into any) { _ = json.Unmarshal(body, into) }
