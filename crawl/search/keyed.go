package search

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxRetryWait is the longest rate-limit pause that is waited for before the one retry. Free plans
// allow one request a second.
const maxRetryWait = 2 * time.Second

// service adapts the API of one provider that takes a key.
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

// keyed asks a service with the owner's key.
type keyed struct {
	service  service
	endpoint *url.URL
	key      string
}

func newKeyed(service service, key, baseURL string) (*keyed, error) {
	endpoint, _ := url.Parse(service.endpoint()) // a constant
	if baseURL != "" {
		base, err := parseBase(baseURL)
		if err != nil {
			return nil, err
		}
		endpoint.Scheme, endpoint.Host = base.Scheme, base.Host
	}
	return &keyed{service, endpoint, key}, nil
}

func (k *keyed) origin() string { return k.endpoint.Scheme + "://" + k.endpoint.Host }

func (k *keyed) search(ctx context.Context, route *egress.Route, query string, count int) (Found, error) {
	ask := func() (*http.Response, []byte, error) {
		req, err := k.service.request(ctx, k.endpoint.String(), k.key, query, count)
		if err != nil {
			return nil, nil, err
		}
		return send(route, req)
	}
	resp, body, err := ask()
	if err == nil && resp.StatusCode == http.StatusTooManyRequests {
		if seconds, unsaid := strconv.Atoi(k.service.pause(resp.Header)); unsaid == nil && seconds <= int(maxRetryWait.Seconds()) {
			select {
			case <-time.After(time.Duration(seconds) * time.Second):
			case <-ctx.Done():
			}
			resp, body, err = ask()
		}
	}
	if err != nil {
		return Found{}, unanswered(k.service.name(), err)
	}
	if resp.StatusCode != http.StatusOK {
		return Found{}, k.refused(resp, body)
	}
	results, err := k.service.results(body)
	if err != nil {
		return Found{}, unusualReply(k.service.name())
	}
	return Found{Results: results}, nil
}

func (k *keyed) refused(resp *http.Response, body []byte) error {
	detail, badKey := k.service.problem(resp.StatusCode, body)
	said := fmt.Sprintf("%s answered %d", k.service.name(), resp.StatusCode)
	if detail != "" {
		said += fmt.Sprintf(" (%.300s)", strings.ReplaceAll(detail, k.key, "[key]"))
	}
	switch status := resp.StatusCode; {
	case badKey:
		return errcode.New(errcode.NotConfigured, said+": it does not accept the key; the owner must set a valid search.key")
	case status == http.StatusTooManyRequests:
		when := "later"
		if seconds, err := strconv.Atoi(k.service.pause(resp.Header)); err == nil {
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
