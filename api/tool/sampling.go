package tool

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// SamplingTime bounds a call that uses the client's model.
const SamplingTime = 180 * time.Second

// Prompt is one question for the client's model.
type Prompt struct {
	System    string `json:"system"`
	User      string `json:"user"`
	MaxTokens int    `json:"max_tokens"`
}

// Answer is the model's text, or why the client gave none.
type Answer struct {
	Text    string `json:"text,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

// Round is a call's pause for the client's model. A Request with its Ticket and
// an Answer for each prompt continues the call.
type Round struct {
	Ticket  string   `json:"ticket"`
	Prompts []Prompt `json:"prompts"`
}

// CanSample reports whether the client offers its model.
func (c *Call) CanSample() bool { return c.conversation != nil }

// Sample asks the client's model, and needs CanSample. The newest MCP revision
// ends the request to ask and brings the answers in another, so the handler
// waits here in between.
func (c *Call) Sample(ctx context.Context, prompts []Prompt) ([]Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, SamplingTime)
	defer cancel()
	talk := c.conversation
	ticket := talk.paused.add(talk)
	defer talk.paused.take(ticket, talk.session)

	talk.replies <- Reply{Sampling: &Round{ticket, prompts}}
	select {
	case answers := <-talk.answers:
		if len(answers) != len(prompts) {
			return nil, errcode.Errorf(errcode.SamplingUnavailable, "The client answered %d of %d sampling requests. Call again without token_budget.", len(answers), len(prompts))
		}
		return answers, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// conversation is a running call that may outlive the request that began it.
type conversation struct {
	session *session.Session
	paused  *pausedCalls
	replies chan Reply
	answers chan []Answer
	cancel  context.CancelFunc
}

func (c *conversation) nextReply(ctx context.Context) Reply {
	select {
	case reply := <-c.replies:
		return reply
	case <-ctx.Done():
		c.cancel()
		return Failure(ctx.Err())
	}
}

// pausedCalls holds, by ticket, the conversations that wait for answers.
type pausedCalls struct {
	mu      sync.Mutex
	waiting map[string]*conversation
}

func (p *pausedCalls) begin(ctx context.Context, s *session.Session, run func(context.Context, *conversation) Reply) Reply {
	life, cancel := s.Bind(context.WithoutCancel(ctx))
	// The buffers hold an unread round and the last reply, so the handler never blocks on a client that left.
	talk := &conversation{s, p, make(chan Reply, 2), make(chan []Answer, 1), cancel}
	go func() {
		defer cancel()
		talk.replies <- run(life, talk)
	}()
	return talk.nextReply(ctx)
}

func (p *pausedCalls) resume(ctx context.Context, s *session.Session, ticket string, answers []Answer) Reply {
	talk := p.take(ticket, s)
	if talk == nil {
		return Failure(errcode.Errorf(errcode.Timeout, "The call that asked for this sampling is no longer waiting. Call the tool again."))
	}
	talk.answers <- answers
	return talk.nextReply(ctx)
}

func (p *pausedCalls) add(talk *conversation) (ticket string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiting == nil {
		p.waiting = map[string]*conversation{}
	}
	ticket = rand.Text()
	p.waiting[ticket] = talk
	return ticket
}

// take removes and returns the conversation, if it is that session's.
func (p *pausedCalls) take(ticket string, s *session.Session) *conversation {
	p.mu.Lock()
	defer p.mu.Unlock()
	talk := p.waiting[ticket]
	if talk == nil || talk.session != s {
		return nil
	}
	delete(p.waiting, ticket)
	return talk
}
