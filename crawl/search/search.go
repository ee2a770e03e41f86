// Package search asks the owner's web search provider, Brave or Tavily.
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
	"strconv"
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
	// Both providers refuse a longer query.
	maxQueryChars, maxQueryWords = 399, 50
	timeout                      = 30 * time.Second
	// maxReplyBytes is many times the size of twenty results.
	maxReplyBytes = 4 << 20
	// maxRetryWait is the longest rate-limit pause that is waited for before the one retry. Free plans
	// allow one request a second.
	maxRetryWait = 2 * time.Second
)

// Provider is the owner's search setting.
type Provider struct {
	Name, Key string
	// BaseURL, if set, replaces the provider's scheme and host.
	BaseURL string
}

// Result is one hit. Rank counts from 1.
type Result struct {
	Address string `json:"address"`
	Rank    int    `json:"rank"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

// service adapts one provider's API.
type service interface {
	name() string
	endpoint() string
	request(ctx context.Context, endpoint, key, query string, count int) (*http.Request, error)
	results(body []byte) ([]Result, error)
	// problem reads a refusal: the provider's own words, and whether it is about the key.
	problem(status int, body []byte) (detail string, badKey bool)
	// pause is how long a 429 asks us to wait.
	pause(http.Header) string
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
func Query(ctx context.Context, guard *egress.Guard, provider Provider, query string, count int) ([]Result, error) {
	if err := Check(query, count); err != nil {
		return nil, err
	}
	c, err := newCall(provider, strings.TrimSpace(query), cmp.Or(count, DefaultCount))
	if err != nil {
		return nil, err
	}
	// The owner configured this address, so it needs no separate grant.
	if c.route, err = guard.Route(func() egress.Grants { return egress.Grants{Origins: []string{c.endpoint}} }, ""); err != nil {
		return nil, err
	}
	defer c.route.Close()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return c.do(ctx)
}

type call struct {
	service              service
	route                *egress.Route
	endpoint, key, query string
	count                int
}

func newCall(provider Provider, query string, count int) (*call, error) {
	c := &call{key: strings.TrimSpace(provider.Key), query: query, count: count}
	c.service = map[string]service{"brave": brave{}, "tavily": tavily{}}[strings.ToLower(provider.Name)]
	if c.service == nil || c.key == "" {
		return nil, errcode.New(errcode.NotConfigured, "search needs a Brave or Tavily key. The owner sets one in the console's settings, or with "+
			"`swarmtab config search.provider brave` (or tavily) and `swarmtab config search.key KEY`")
	}
	c.endpoint = c.service.endpoint()
	if provider.BaseURL == "" {
		return c, nil
	}
	base, err := url.Parse(provider.BaseURL)
	if err != nil || base.Host == "" {
		return nil, errcode.New(errcode.NotConfigured, "the owner's search.base_url is not a URL such as https://host")
	}
	endpoint, _ := url.Parse(c.endpoint) // a constant
	endpoint.Scheme, endpoint.Host = base.Scheme, base.Host
	c.endpoint = endpoint.String()
	return c, nil
}

func (c *call) do(ctx context.Context) ([]Result, error) {
	resp, body, err := c.send(ctx)
	if err == nil && resp.StatusCode == http.StatusTooManyRequests {
		if seconds, unsaid := strconv.Atoi(c.service.pause(resp.Header)); unsaid == nil && seconds <= int(maxRetryWait.Seconds()) {
			select {
			case <-time.After(time.Duration(seconds) * time.Second):
			case <-ctx.Done():
			}
			resp, body, err = c.send(ctx)
		}
	}
	if err != nil {
		return nil, c.unanswered(err)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, c.refused(resp, body)
	}
	results, err := c.service.results(body)
	if err != nil {
		return nil, errcode.New(errcode.Network, c.service.name()+" sent a reply that is not its usual JSON; check the owner's search.base_url")
	}
	results = results[:min(len(results), c.count)]
	for i := range results {
		results[i].Rank = i + 1
	}
	return results, nil
}

// send follows no redirect, which would carry the key elsewhere.
func (c *call) send(ctx context.Context) (*http.Response, []byte, error) {
	req, err := c.service.request(ctx, c.endpoint, c.key, c.query, c.count)
	if err != nil {
		return nil, nil, err
	}
	req.Header.Set("Accept", "application/json")
	resp, err := c.route.RoundTrip(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	return resp, body, err
}

func (c *call) unanswered(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errcode.New(errcode.Timeout, c.service.name()+" did not answer in time; try again")
	}
	if _, denied := errors.AsType[*egress.DeniedError](err); denied || errors.Is(err, context.Canceled) {
		return err
	}
	return errcode.Errorf(errcode.Network, "%s could not be reached: %v", c.service.name(), err)
}

func (c *call) refused(resp *http.Response, body []byte) error {
	detail, badKey := c.service.problem(resp.StatusCode, body)
	said := fmt.Sprintf("%s answered %d", c.service.name(), resp.StatusCode)
	if detail != "" {
		said += fmt.Sprintf(" (%.300s)", strings.ReplaceAll(detail, c.key, "[key]"))
	}
	switch status := resp.StatusCode; {
	case badKey:
		return errcode.New(errcode.NotConfigured, said+": it does not accept the key; the owner must set a valid search.key")
	case status == http.StatusTooManyRequests:
		when := "later"
		if seconds, err := strconv.Atoi(c.service.pause(resp.Header)); err == nil {
			when = fmt.Sprintf("in %d seconds", seconds)
		}
		return errcode.New(errcode.Network, said+": its rate limit is reached; try again "+when)
	case status == tavilyPlanLimit || status == tavilySpendLimit || status == http.StatusPaymentRequired:
		return errcode.New(errcode.Denied, said+": the key's quota is used up; the owner must raise it")
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		return errcode.New(errcode.InvalidArguments, said+": it refused the query; rephrase it")
	}
	return errcode.New(errcode.Network, said+"; try again later")
}

// decodeLeniently fills in what it can of an error reply, which may not be JSON at all.
func decodeLeniently(body []byte, into any) { _ = json.Unmarshal(body, into) }
