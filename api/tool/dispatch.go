package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Request is one call of a tool.
type Request struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// CanSample says that the client offers its model, so the reply may be a Round.
	CanSample bool `json:"can_sample,omitempty"`
	// Ticket and Answers continue the call that asked that Round.
	Ticket  string   `json:"ticket,omitempty"`
	Answers []Answer `json:"answers,omitempty"`
	// AnswerBy, unless zero, is the latest time at which a reply is sure to find the client still waiting.
	AnswerBy time.Time `json:"-"`
}

// Call is what a handler knows of its caller.
type Call struct {
	Session *session.Session
	// AnswerBy is the Request's. Only a call that does nothing but wait is cut short for it.
	AnswerBy time.Time
	// conversation is nil unless the client can sample.
	conversation *conversation
	given        arguments
}

// GaveEmpty reports whether the call has that argument as an empty string, which a struct cannot tell from none.
func (c *Call) GaveEmpty(name string) bool { return string(c.given[name]) == `""` }

// Gate returns nil once the owner's policy lets this agent act on target. It
// may wait for an approval.
func (c *Call) Gate(ctx context.Context, gate policy.Gate, target string) error {
	return c.Session.Permits.Check(ctx, gate, target)
}

// Recorder is told how each call ended: with "ok", or an error code.
type Recorder func(tool, outcome string, took time.Duration)

// Dispatcher runs calls to a set of tools.
type Dispatcher struct {
	tools  []Tool
	log    *slog.Logger
	record Recorder
	paused pausedCalls
}

// NewDispatcher serves tools in the order given.
func NewDispatcher(tools []Tool, log *slog.Logger, record Recorder) *Dispatcher {
	return &Dispatcher{tools: tools, log: log, record: record}
}

// Tools is the catalogue.
func (d *Dispatcher) Tools() []Tool { return d.tools }

// Find returns the named tool, or a not_found error.
func (d *Dispatcher) Find(name string) (Tool, error) {
	at := slices.IndexFunc(d.tools, func(t Tool) bool { return t.Name == name })
	if at < 0 {
		return Tool{}, errcode.Errorf(errcode.NotFound, "There is no tool %.40q. GET /v1/tools lists them.", name)
	}
	return d.tools[at], nil
}

// Dispatch runs a request for a session that the caller has entered.
func (d *Dispatcher) Dispatch(ctx context.Context, s *session.Session, request Request) Reply {
	if request.Ticket != "" {
		return d.paused.resume(ctx, s, request.Ticket, request.Answers)
	}
	tool, err := d.Find(request.Tool)
	if err != nil {
		return Failure(err)
	}
	run := func(ctx context.Context, c *conversation) Reply {
		return d.run(ctx, tool, &Call{Session: s, AnswerBy: request.AnswerBy, conversation: c}, request.Arguments)
	}
	if request.CanSample {
		return d.paused.begin(ctx, s, run)
	}
	ctx, cancel := s.Bind(ctx)
	defer cancel()
	return run(ctx, nil)
}

func (d *Dispatcher) run(ctx context.Context, tool Tool, call *Call, raw json.RawMessage) Reply {
	started := time.Now()
	reply, err := d.attempt(ctx, tool, call, raw)
	outcome := "ok"
	if err != nil {
		failure := Describe(err)
		if failure.Code == errcode.NotFound && call.Session.Transport == session.REST {
			failure.Message = strings.TrimSuffix(failure.Message, ".") + ". " + session.HeaderAdvice
		}
		reply, outcome = Failure(failure), string(failure.Code)
	}
	// Arguments and messages may hold URLs and secrets, so neither is logged.
	level := slog.LevelDebug
	if outcome == string(errcode.Internal) {
		level = slog.LevelError
	}
	took := time.Since(started)
	d.log.Log(ctx, level, "call", "tool", tool.Name, "agent", call.Session.Name, "outcome", outcome, "took", took)
	d.record(tool.Name, outcome, took)
	call.Session.NoteCall(tool.Name, outcome)
	return reply
}

func (d *Dispatcher) attempt(ctx context.Context, tool Tool, call *Call, raw json.RawMessage) (reply Reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			d.log.Error("tool panicked", "tool", tool.Name, "stack", string(debug.Stack()))
			err = fmt.Errorf("%v", cause)
		}
	}()
	var given arguments
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return Reply{}, Invalid("arguments", "must be a JSON object")
	}
	// An agent that was put out of its space is told before it acts as another visitor, unless it is choosing a space.
	if tool.Name != "space" {
		if err := call.Session.TakeEviction(); err != nil {
			return Reply{}, err
		}
	}
	result, err := tool.run(ctx, call, given)
	if err != nil {
		return Reply{}, cmp.Or(call.Session.TakeEviction(), err)
	}
	return success(result)
}
