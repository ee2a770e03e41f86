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
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	sessionHeader  = "Swarmtab-Session-Id"
	defaultTimeout = 240 * time.Second
)

// Options configure a Client. The zero value uses SWARMTAB_URL and SWARMTAB_AGENT_TOKEN.
type Options struct {
	BaseURL string
	Token   string
	// Timeout bounds each request; the default is 240 s. A call that times out may still take effect.
	Timeout time.Duration
	// Session joins a session that exists already.
	Session string
}

// Client calls a server's tools. It is safe for concurrent use.
type Client struct {
	baseURL string
	token   string
	http    *http.Client
	session atomic.Pointer[string]
	// starting is held by the call that starts the session, so that calls made at once share it.
	starting chan struct{}
}

// New returns a Client. It does not contact the server.
func New(options Options) (*Client, error) {
	c := &Client{
		baseURL:  strings.TrimRight(cmp.Or(options.BaseURL, os.Getenv("SWARMTAB_URL")), "/"),
		token:    cmp.Or(options.Token, os.Getenv("SWARMTAB_AGENT_TOKEN")),
		starting: make(chan struct{}, 1),
		http: &http.Client{
			Timeout:       cmp.Or(options.Timeout, defaultTimeout),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	if c.baseURL == "" || c.token == "" {
		return nil, errors.New("swarmtab: set SWARMTAB_URL and SWARMTAB_AGENT_TOKEN, which `swarmtab connect` prints, or pass them in Options")
	}
	c.session.Store(&options.Session)
	return c, nil
}

// Session is the session's ID, or empty before the first call.
func (c *Client) Session() string { return *c.session.Load() }

// Args are a tool's arguments. Pass a schema as json.RawMessage to keep the order of its fields.
type Args = map[string]any

// Result is a tool's whole answer.
type Result struct {
	Content           []Block `json:"content"`
	StructuredContent struct {
		Data json.RawMessage `json:"data,omitempty"`
	} `json:"structuredContent"`
}

// Block is a text or an image.
type Block struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Data     []byte `json:"data,omitempty"`
	MIMEType string `json:"mimeType,omitempty"`
}

// Text is the answer as a model would read it.
func (r *Result) Text() string {
	var texts []string
	for _, block := range r.Content {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Decode unmarshals structuredContent.data into target.
func (r *Result) Decode(target any) error { return json.Unmarshal(r.StructuredContent.Data, target) }

// Error is a tool's failure, or the server's refusal of a request.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Status is the HTTP status, which is 200 when a tool failed.
	Status int `json:"-"`
	// RetryAfter is set when Status is 429.
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Call runs the named tool. Both a tool's failure and an HTTP error are an *Error.
func (c *Client) Call(ctx context.Context, name string, args Args) (*Result, error) {
	body, err := json.Marshal(withArgs(args, nil))
	if err != nil {
		return nil, err
	}
	if c.Session() == "" {
		select {
		case c.starting <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if c.Session() == "" {
			defer func() { <-c.starting }()
		} else {
			<-c.starting
		}
	}
	return c.send(ctx, http.MethodPost, "/v1/"+url.PathEscape(name), body)
}

// Close ends the session. A session that has ended already is no error.
func (c *Client) Close() error {
	if c.Session() == "" {
		return nil
	}
	_, err := c.send(context.Background(), http.MethodDelete, "/v1/session", nil)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Status == http.StatusNotFound {
		err = nil
	}
	if err == nil {
		c.session.Store(new(""))
	}
	return err
}

func (c *Client) send(ctx context.Context, method, path string, body []byte) (*Result, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	if id := c.Session(); id != "" {
		request.Header.Set(sessionHeader, id)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if id := response.Header.Get(sessionHeader); id != "" {
		c.session.Store(&id)
	}
	return readResult(response)
}

func readResult(response *http.Response) (*Result, error) {
	var reply struct {
		Content           []Block
		Error             *Error
		StructuredContent struct {
			Data  json.RawMessage
			Error *Error
		}
	}
	err := json.NewDecoder(response.Body).Decode(&reply)
	failure := cmp.Or(reply.Error, reply.StructuredContent.Error)
	if failure == nil && response.StatusCode != http.StatusOK {
		failure = &Error{Code: "http_error", Message: "the server answered " + response.Status}
	}
	if failure != nil {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		failure.Status, failure.RetryAfter = response.StatusCode, time.Duration(seconds)*time.Second
		return nil, failure
	}
	if err != nil {
		return nil, fmt.Errorf("swarmtab: read the reply: %w", err)
	}
	result := &Result{Content: reply.Content}
	result.StructuredContent.Data = reply.StructuredContent.Data
	return result, nil
}
