package local

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const healthTimeout = 5 * time.Second

// Client calls the owner's routes of one running server.
type Client struct {
	Server datadir.Server
	dir    datadir.Dir
	http   *http.Client
}

func newClient(server datadir.Server, dir datadir.Dir) *Client {
	// The client has its own transport, because no proxy may see the window token. It dials for each request: a refused
	// connection proves that nothing ran, whereas a reused one fails the same way before a call and during one.
	return &Client{server, dir, &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
}

// Connect returns a client of the folder's server, if that is ready.
func Connect(ctx context.Context, dir datadir.Dir) (*Client, error) {
	server, _ := dir.Running()
	if server.URL == "" {
		return nil, fmt.Errorf("no server is ready on the data folder %s: start one with `swarmtab serve`", dir)
	}
	client := newClient(server, dir)
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	if err := client.Do(ctx, http.MethodGet, "/healthz", nil, nil); err != nil {
		return nil, fmt.Errorf("the server at %s is not ready: %w", server.URL, err)
	}
	return client, nil
}

// Tokens reads the tokens afresh, since the owner may rotate them at any time.
func (c *Client) Tokens() (token.Pair, error) { return token.Read(c.dir.Tokens()) }

// Retire stops the server if it runs in the background and has nothing to do.
func (c *Client) Retire(ctx context.Context) (retired bool, err error) {
	err = c.Do(ctx, http.MethodPost, "/owner/local/retire", nil, &retired)
	return retired, err
}

// Do sends body as JSON and decodes the reply into result. Either may be nil.
func (c *Client) Do(ctx context.Context, method, path string, body, result any) error {
	return c.doAs(ctx, "", method, path, body, result)
}

// Download streams a route's reply, for as long as that takes. One that is cut off ends in an error.
func (c *Client) Download(ctx context.Context, path string) (io.ReadCloser, error) {
	response, err := c.send(ctx, "", http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func (c *Client) doAs(ctx context.Context, sessionID, method, path string, body, result any) error {
	response, err := c.send(ctx, sessionID, method, path, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if result == nil {
		result = new(json.RawMessage)
	}
	values := json.NewDecoder(response.Body)
	if response.Header.Get("Content-Type") == wire.LinesType {
		return relayNotices(ctx, values, result)
	}
	return values.Decode(result)
}

// relayNotices passes a reply's notices to the context's listener, and decodes its last line into result.
func relayNotices(ctx context.Context, lines *json.Decoder, result any) error {
	for {
		var line json.RawMessage
		if err := lines.Decode(&line); err != nil {
			return err
		}
		if !gjson.GetBytes(line, "approval").Exists() {
			return json.Unmarshal(line, result)
		}
		var notice wire.NoticeLine
		if err := json.Unmarshal(line, &notice); err != nil {
			return err
		}
		policy.Tell(ctx, notice.Approval)
	}
}

// Refusal is an HTTP error from the server.
type Refusal struct {
	Status int
	Cause  errcode.Error `json:"error"`
}

func (r *Refusal) Error() string { return r.Cause.Message }

// ErrorCode implements errcode.Coded.
func (r *Refusal) ErrorCode() errcode.Code { return r.Cause.Code }

func (c *Client) send(ctx context.Context, sessionID, method, path string, body any) (*http.Response, error) {
	tokens, err := c.Tokens()
	if err != nil {
		return nil, err
	}
	var content []byte
	if body != nil {
		if content, err = tool.JSON(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.Server.URL+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+tokens.Window)
	request.Header.Set(session.Header, sessionID)
	request.Header.Set(wire.NoticesHeader, wire.ApprovalNotices)
	response, err := c.http.Do(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	refusal := &Refusal{response.StatusCode, errcode.Error{Code: errcode.Internal, Message: response.Status}}
	_ = json.NewDecoder(response.Body).Decode(refusal) // if this fails, the status alone describes the error
	return nil, refusal
}

// Hold is a session that lasts until Release, or until this process ends.
type Hold struct {
	ID     string
	Client *Client
	// Release ends the hold without waiting for the server to close the session.
	Release context.CancelFunc
	ended   chan struct{}
}

// Hold starts a session with the owner's grants. ctx bounds only its start.
func (c *Client) Hold(ctx context.Context, given policy.Given) (*Hold, error) {
	life, release := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, release)()
	response, err := c.send(life, "", http.MethodPost, "/owner/local/session", given)
	if err != nil {
		release()
		return nil, err
	}
	hold := &Hold{response.Header.Get(session.Header), c, release, make(chan struct{})}
	go func() {
		defer close(hold.ended)
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
	}()
	return hold, nil
}

// Ended reports whether the session is known to be over.
func (h *Hold) Ended() bool {
	select {
	case <-h.ended:
		return true
	default:
		return false
	}
}
