package local

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"syscall"
	"time"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const lostSession = "Note: your earlier session ended (it expired or was closed, or the server restarted), so this call ran in a new one. " +
	"Its tabs, files, private jobs and approvals are lost. Saved jobs are kept: `space use`, then `site jobs` and `site resume`."

// Bridge is the one agent of `swarmtab mcp`. Its session starts with the first
// call, and again after it is lost.
type Bridge struct {
	// Reach returns the server, starting it if need be.
	Reach func(context.Context) (*Client, error)
	Given policy.Given

	mu   sync.Mutex
	hold *Hold
	// lossUnreported is set until the agent has been told that its session was lost.
	lossUnreported bool
}

// Call runs a tool on the server.
func (b *Bridge) Call(ctx context.Context, request tool.Request) tool.Reply {
	var reply tool.Reply
	// The time goes in the query because a server of an earlier release refuses a body with an unknown field.
	query := url.Values{answerByParameter: {request.AnswerBy.Format(time.RFC3339Nano)}}
	if err := b.do(ctx, http.MethodPost, "/owner/local/call?"+query.Encode(), request, &reply); err != nil {
		reply = tool.Failure(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lossUnreported && reply.Sampling == nil {
		reply.Append(lostSession)
		b.lossUnreported = false
	}
	return reply
}

// ReadArtifact reads a resource from the server.
func (b *Bridge) ReadArtifact(ctx context.Context, uri string) (text string, err error) {
	err = b.do(ctx, http.MethodGet, "/owner/local/artifact?uri="+url.QueryEscape(uri), nil, &text)
	return text, err
}

// Close releases the session.
func (b *Bridge) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.hold != nil {
		b.hold.Release()
	}
}

// do repeats a request only when the server cannot have run it.
func (b *Bridge) do(ctx context.Context, method, path string, body, result any) error {
	var lost *Hold
	for {
		hold, err := b.session(ctx, lost)
		if err != nil {
			return err
		}
		err = hold.Client.doAs(ctx, hold.ID, method, path, body, result)
		refusal, refused := errors.AsType[*Refusal](err)
		if lost == nil && (refused && refusal.Status == http.StatusGone || errors.Is(err, syscall.ECONNREFUSED)) {
			lost = hold
			continue
		}
		if err != nil && !refused && ctx.Err() == nil {
			return errcode.Errorf(errcode.Network, "The Swarmtab server stopped during the call, so its outcome is unknown. The next call starts a new session.")
		}
		return err
	}
}

// session returns the live session, replacing one that ended or that the caller found lost.
func (b *Bridge) session(ctx context.Context, lost *Hold) (*Hold, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.hold != nil && b.hold != lost && !b.hold.Ended() {
		return b.hold, nil
	}
	client, err := b.Reach(ctx)
	if err != nil {
		return nil, err
	}
	hold, err := client.Hold(ctx, b.Given)
	if err != nil {
		return nil, err
	}
	if b.hold != nil {
		b.hold.Release()
		b.lossUnreported = true
	}
	b.hold = hold
	return hold, nil
}
