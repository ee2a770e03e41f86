// Package swarmtab is the Go client of a Swarmtab server. A Client is one
// agent: its session starts with the first call and ends with Close. Nothing is
// ever retried, since a repeated call could repeat input.
package swarmtab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

const (
	sessionHeader  = "Swarmtab-Session-Id"
	defaultTimeout = 240 * time.Second
	// maxRequestBytes is the server's limit. On a larger request it closes the connection, often
	// before its error can be read.
	maxRequestBytes = 4 << 20
	// idleTimeout is shorter than any server's or proxy's, so that no call is sent on a
	// connection that is being closed.
	idleTimeout = time.Second
)

// Options configure a Client. The zero value uses SWARMTAB_URL and SWARMTAB_AGENT_TOKEN.
type Options struct {
	BaseURL string
	Token   string
	// Timeout bounds each request; the default is 240 s. A call that times out may still take effect.
	Timeout time.Duration
	// Session joins a session that exists already.
	Session string
	// OnApproval is called when a call starts to wait for the owner. Unless set, the message goes to standard error.
	// It runs within that call, so it must not use the Client.
	OnApproval func(Approval)
}

// Client calls a server's tools. It is safe for concurrent use.
type Client struct {
	baseURL    string
	token      string
	http       *http.Client
	onApproval func(Approval)
	session    atomic.Pointer[string]
	// starting is held by the call that starts the session, so that concurrent calls share one session.
	starting chan struct{}
}

// New returns a Client. It does not contact the server.
func New(options Options) (*Client, error) {
	c := &Client{
		baseURL:  strings.TrimRight(strings.TrimSpace(cmp.Or(options.BaseURL, os.Getenv("SWARMTAB_URL"))), "/"),
		token:    strings.TrimSpace(cmp.Or(options.Token, os.Getenv("SWARMTAB_AGENT_TOKEN"))),
		starting: make(chan struct{}, 1),
		// Use no proxy and follow no redirect, so that only the server sees the token.
		http: &http.Client{
			Transport:     &http.Transport{IdleConnTimeout: idleTimeout},
			Timeout:       cmp.Or(options.Timeout, defaultTimeout),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	if c.baseURL == "" || c.token == "" {
		return nil, errors.New("swarmtab: set SWARMTAB_URL and SWARMTAB_AGENT_TOKEN, which `swarmtab connect` prints, or pass them in Options")
	}
	if server, err := url.Parse(c.baseURL); err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return nil, fmt.Errorf("swarmtab: the server's address must be an http:// or https:// URL, not %s", c.baseURL)
	}
	if options.Timeout < 0 {
		return nil, fmt.Errorf("swarmtab: the timeout must be positive, not %v", options.Timeout)
	}
	if c.onApproval = options.OnApproval; c.onApproval == nil {
		c.onApproval = printApproval
	}
	c.session.Store(&options.Session)
	return c, nil
}

// Session is the session's ID, from the first reply until Close.
func (c *Client) Session() string { return *c.session.Load() }

// Args are a tool's arguments. Pass a schema as json.RawMessage to keep the order of its fields.
type Args = map[string]any

// Call runs the named tool. Both a tool's failure and an HTTP error are an *Error.
func (c *Client) Call(ctx context.Context, name string, args Args) (*Result, error) {
	body, err := json.Marshal(withArgs(args, nil))
	if err != nil {
		return nil, err
	}
	if len(body) > maxRequestBytes {
		return nil, &Error{Code: "too_large", Message: "The request is larger than the limit of 4 MiB."}
	}
	select {
	case c.starting <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	joined := c.Session()
	if joined == "" {
		defer func() { <-c.starting }()
	} else {
		<-c.starting
	}
	return c.send(ctx, http.MethodPost, "/v1/"+url.PathEscape(name), body, joined)
}

// Close ends the session; a later call starts another. A session that has ended already is no error.
func (c *Client) Close() error {
	c.starting <- struct{}{}
	defer func() { <-c.starting }()
	defer c.http.CloseIdleConnections()
	if c.Session() == "" {
		return nil
	}
	_, err := c.send(context.Background(), http.MethodDelete, "/v1/session", nil, c.Session())
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code == "not_found" {
		err = nil
	}
	if err == nil {
		c.session.Store(new(""))
	}
	return err
}

func (c *Client) send(ctx context.Context, method, path string, body []byte, joined string) (*Result, error) {
	response, err := c.request(ctx, method, path, body, joined)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if joined == "" {
		c.session.Store(new(response.Header.Get(sessionHeader)))
	}
	return c.result(ctx, response)
}

func (c *Client) request(ctx context.Context, method, path string, body []byte, joined string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(noticesHeader, "approval")
	if joined != "" {
		request.Header.Set(sessionHeader, joined)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unanswered(ctx, err)
	}
	return response, nil
}

func (c *Client) result(ctx context.Context, response *http.Response) (*Result, error) {
	reply, err := c.readPastNotices(response)
	if err != nil {
		return nil, c.unanswered(ctx, err)
	}
	return decodeReply(response, reply)
}

func (c *Client) unanswered(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(cause, context.DeadlineExceeded) {
		return &Error{Code: "timeout", Message: fmt.Sprintf("No answer in %v. The call may still take effect.", c.http.Timeout), cause: cause}
	}
	return &Error{Code: "connection", Message: fmt.Sprintf("No answer (%v). A call that reached the server may have taken effect.", cause), cause: cause}
}
