package firecrawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxVisits leaves the queue enough slots for the calls of all other agents. More wait for their turn.
const maxVisits = 100

// call is a request that visits pages, and so passes the gates as the front's agent.
type call struct {
	*request
	http    *gin.Context
	body    gjson.Result
	session *session.Session
}

// asAgent runs a route in the front's session. Reading a job needs none, so that no cap can stop a client that polls.
func (f *Front) asAgent(route func(context.Context, call) (any, error)) gin.HandlerFunc {
	return answer(func(c *gin.Context) (any, error) {
		body, err := wire.Object(c)
		if errcode.Of(err) == errcode.TooLarge {
			return nil, statusError{http.StatusRequestEntityTooLarge, err}
		} else if err != nil {
			return nil, err
		}
		s, leave, err := f.Sessions.EnterFront()
		if err != nil {
			return nil, err
		}
		defer leave()
		ctx, done := s.Bind(c.Request.Context())
		defer done()
		reply, err := route(ctx, call{&request{version: versionOf(c)}, c, gjson.ParseBytes(body), s})
		_, name := splitPath(c.Request.URL.Path)
		outcome := "ok"
		if err != nil {
			outcome = string(tool.Describe(err).Code)
		}
		s.NoteCall(name, outcome)
		return reply, err
	})
}

// within applies a client's timeout, unless that is zero.
func within(ctx context.Context, timeoutMS int) (context.Context, context.CancelFunc) {
	if timeoutMS == 0 {
		return context.WithCancel(ctx)
	}
	late := errcode.Errorf(errcode.Timeout, "The request did not finish within its timeout of %d milliseconds.", timeoutMS)
	return context.WithTimeoutCause(ctx, time.Duration(timeoutMS)*time.Millisecond, late)
}

// visit runs work that the client waits for, once it has a place.
func visit[Result any](ctx context.Context, f *Front, work func() (Result, error)) (result Result, err error) {
	select {
	case f.visits <- struct{}{}:
		defer func() { <-f.visits }()
		result, err = work()
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, inTheirWords(err)
}

// agent returns the front's agent once it may reach every one of the canonical URLs.
func (f *Front) agent(ctx context.Context, c call, urls ...string) (queue.Agent, error) {
	return f.agentJudged(ctx, c, f.Guard.JudgeAll(ctx, urls))
}

func (f *Front) agentJudged(ctx context.Context, c call, verdicts []egress.Verdict) (queue.Agent, error) {
	if at := slices.IndexFunc(verdicts, func(v egress.Verdict) bool { return v.Err != nil }); at >= 0 {
		return queue.Agent{}, verdicts[at].Err
	}
	if deadline, ok := ctx.Deadline(); ok { // a client gives up at its timeout, and must hear of the approval first
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
		defer cancel()
	}
	var awaited *policy.Notice
	ctx = policy.WithListener(ctx, func(notice *policy.Notice) { awaited = cmp.Or(notice, awaited) })
	agent, err := passGates(ctx, c.session, verdicts)
	if awaited != nil && errors.Is(err, context.DeadlineExceeded) {
		err = errcode.New(errcode.ApprovalPending, awaited.Message+" Then repeat this call.")
	}
	return agent, err
}

func passGates(ctx context.Context, s *session.Session, verdicts []egress.Verdict) (queue.Agent, error) {
	for _, v := range verdicts {
		if !v.Local {
			continue
		}
		if err := s.Permits.Check(ctx, policy.AllowLocal, v.Origin); err != nil {
			return queue.Agent{}, err
		}
	}
	return s.FrontAgent(ctx)
}
