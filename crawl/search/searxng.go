package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxSearxngPages bounds the requests of one search. An instance cannot be asked for a number of results.
const maxSearxngPages = 5

// searxng asks an instance that the owner runs. It holds no key.
type searxng struct{ endpoint url.URL }

// newSearxng takes the instance's address, or that of its search page. Parameters in it, such as a language, are sent too.
func newSearxng(baseURL string) (*searxng, error) {
	if baseURL == "" {
		return nil, errcode.New(errcode.NotConfigured, "search needs the address of the SearXNG instance. The owner sets it in the console's settings, or with "+
			"`swarmtab config search.base_url http://localhost:8080`")
	}
	base, err := parseBase(baseURL)
	if err != nil {
		return nil, err
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/search") + "/search"
	return &searxng{*base}, nil
}

func (s *searxng) origin() string { return s.endpoint.Scheme + "://" + s.endpoint.Host }

// search reads pages until it has count results or a page adds none. A later page that fails leaves the results so far.
func (s *searxng) search(ctx context.Context, route *egress.Route, query string, count int) (Found, error) {
	results, seen := []Result{}, map[string]bool{}
	for page := 1; page <= maxSearxngPages && len(results) < count; page++ {
		hits, err := s.page(ctx, route, query, page)
		if err != nil && page == 1 {
			return Found{}, err
		} else if err != nil {
			return Found{results, fmt.Sprintf("There may be more results, but page %d of them failed: %v.", page, err)}, nil
		}
		before := len(results)
		for _, hit := range hits {
			if !seen[hit.Address] {
				seen[hit.Address] = true
				results = append(results, hit)
			}
		}
		if len(results) == before {
			break
		}
	}
	return Found{Results: results}, nil
}

func (s *searxng) page(ctx context.Context, route *egress.Route, query string, page int) ([]Result, error) {
	address, params := s.endpoint, s.endpoint.Query()
	params.Set("q", query)
	params.Set("format", "json")
	params.Set("pageno", strconv.Itoa(page))
	address.RawQuery = params.Encode()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	resp, body, err := send(route, req)
	switch {
	case err != nil:
		return nil, unanswered("SearXNG", err)
	case resp.StatusCode != http.StatusOK:
		return nil, searxngRefusal(resp.StatusCode, body)
	}
	return searxngResults(body)
}

// searxngResults leaves out entries that are not web pages, such as a database's records or a magnet link.
func searxngResults(body []byte) ([]Result, error) {
	var reply struct {
		Results []struct{ Title, URL, Content string }
		// Unresponsive holds pairs of an engine and its trouble.
		Unresponsive [][]string `json:"unresponsive_engines"`
	}
	// Each engine fills its own entries, so one odd value must not lose the others.
	err := json.Unmarshal(body, &reply)
	if _, oddValue := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !oddValue || reply.Results == nil {
		return nil, unusualReply("SearXNG")
	}
	var results []Result
	for _, hit := range reply.Results {
		if address, err := url.Parse(hit.URL); err == nil && (address.Scheme == "http" || address.Scheme == "https") {
			results = append(results, Result{Address: hit.URL, Title: hit.Title, Snippet: hit.Content})
		}
	}
	if len(results) > 0 || len(reply.Unresponsive) == 0 {
		return results, nil
	}
	troubles := make([]string, len(reply.Unresponsive))
	for i, pair := range reply.Unresponsive {
		troubles[i] = strings.Join(pair, ": ")
	}
	return nil, errcode.Errorf(errcode.Network, "SearXNG has no results, but these engines did not answer it (%.300s); try again later, or with other words",
		strings.Join(troubles, ", "))
}

func searxngRefusal(status int, body []byte) error {
	var reply struct{ Error string }
	decodeLeniently(body, &reply)
	said := fmt.Sprintf("SearXNG answered %d", status)
	if reply.Error != "" {
		said += fmt.Sprintf(" (%.300s)", reply.Error)
	}
	switch {
	case status == http.StatusForbidden:
		return errcode.New(errcode.NotConfigured, said+", as it does while its JSON format is off. The owner must add json to search.formats in its settings.yml, and restart it")
	case status == http.StatusTooManyRequests:
		return errcode.New(errcode.Network, said+": its rate limiter refused the search; try again later. "+
			"The owner can add this machine to pass_ip in its limiter.toml, or set server.limiter to false in its settings.yml")
	case status == http.StatusBadRequest:
		return errcode.New(errcode.InvalidArguments, said+": it refused the query; rephrase it")
	case status/100 == 3:
		return errcode.New(errcode.NotConfigured, said+", a redirect, which is not followed. Leave out any word that starts with !!, or else the owner must set search.base_url to the instance's final address")
	case status/100 == 4:
		return errcode.New(errcode.NotConfigured, said+": the owner's search.base_url must be the instance's address, with any path, and must need no login")
	}
	return errcode.New(errcode.Network, said+"; try again later")
}
