package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/search"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// reissueAfter is how long a call waits before it takes its ticket for lost.
	reissueAfter = 3 * time.Second
	// maxMapBytes bounds the links of one map, which its cursor keeps in memory.
	maxMapBytes = 16 << 20
)

// Scrape reads one page, as a job that the caller waits for.
func (e *Engine) Scrape(ctx context.Context, a Agent, spec crawl.Spec) (row crawl.Row, err error) {
	spec.Kind = crawl.KindScrape
	log := &scratchLog{room: math.MaxInt64}
	if _, err := e.collect(ctx, a, spec, log); err != nil {
		return row, err
	}
	if len(log.rows) == 0 {
		return row, errcode.Errorf(errcode.Network, "the page gave no result. %s", log.head.Note)
	}
	err = json.Unmarshal(log.rows[0], &row)
	return row, err
}

// Map lists a site's URLs, as a job that the caller waits for. Limited says that
// discovery stopped early.
func (e *Engine) Map(ctx context.Context, a Agent, spec crawl.Spec) (links []crawl.Link, limited bool, err error) {
	spec.Kind = crawl.KindMap
	log := &scratchLog{room: maxMapBytes}
	stop, err := e.collect(ctx, a, spec, log)
	if err != nil {
		return nil, false, err
	}
	if stop == crawl.StopNetwork && len(log.rows) == 0 {
		return nil, false, errcode.Errorf(errcode.Network, "the site cannot be mapped. %s", log.head.Note)
	}
	links = make([]crawl.Link, len(log.rows))
	for i, row := range log.rows {
		if err := json.Unmarshal(row, &links[i]); err != nil {
			return nil, false, err
		}
	}
	return links, stop != crawl.StopExhausted, nil
}

// Search asks the owner's search service, as a job that the caller waits for.
func (e *Engine) Search(ctx context.Context, _ Agent, query string, count int) (results []search.Result, err error) {
	if err := search.Check(query, count); err != nil {
		return nil, err
	}
	err = e.call(ctx, func(ctx context.Context) (err error) {
		s := e.config.Settings.Get().Search
		results, err = search.Query(ctx, e.config.Guard, search.Provider{Name: s.Provider, Key: s.Key, BaseURL: s.BaseURL}, query, count)
		return err
	})
	return results, err
}

// Fetch makes one request as the agent, with no queue and no browser.
func (e *Engine) Fetch(ctx context.Context, a Agent, url string, formats []string) (crawl.Fetched, error) {
	env, closeEnv, err := e.callEnv(ctx, a)
	if err != nil {
		return crawl.Fetched{}, err
	}
	defer closeEnv()
	return crawl.Fetch(ctx, env.Env, e.Limits(), url, formats)
}

func (e *Engine) collect(ctx context.Context, a Agent, spec crawl.Spec, log *scratchLog) (stop crawl.Stop, err error) {
	plan, err := crawl.Compile(spec, e.Limits())
	if err != nil {
		return "", err
	}
	env, closeEnv, err := e.callEnv(ctx, a)
	if err != nil {
		return "", err
	}
	defer closeEnv()
	err = e.call(ctx, func(ctx context.Context) (err error) {
		stop, err = e.safeRun(ctx, plan, env, log)
		return err
	})
	return stop, err
}

// call is work that waits in memory for a River worker of this process.
type call struct {
	ctx     context.Context
	do      func(context.Context) error
	claimed atomic.Bool
	done    chan error
}

// call runs do in the lane of calls. If do has begun, it waits for its end.
func (e *Engine) call(ctx context.Context, do func(context.Context) error) error {
	c := &call{ctx: ctx, do: do, done: make(chan error, 1)}
	ticket := dispatch.Ticket{ID: ledger.NewID('c')}
	e.calls.Store(ticket.ID, c)
	defer e.calls.Delete(ticket.ID)
	e.totals.calls.Add(1)
	for !c.claimed.Load() {
		err := outage.PatientlyDo(ctx, func() error { return e.dispatcher.Issue(ctx, &e.lanes.calls, ticket, 0) })
		if err == nil {
			select {
			case err := <-c.done:
				return err
			case <-time.After(reissueAfter):
				continue
			case <-e.stopping:
			case <-ctx.Done():
			}
		}
		if c.claimed.CompareAndSwap(false, true) {
			return cmp.Or(ctx.Err(), e.explain("", err), errcode.Errorf(errcode.Network, "the server is stopping; call again once it is back"))
		}
	}
	return <-c.done
}

func (e *Engine) workCall(workCtx context.Context, ticket dispatch.Ticket) {
	found, _ := e.calls.Load(ticket.ID)
	c, waiting := found.(*call)
	if !waiting || !c.claimed.CompareAndSwap(false, true) {
		return
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	defer context.AfterFunc(workCtx, cancel)()
	err := errcode.Errorf(errcode.Internal, "the call met a fault in Swarmtab; the server's log has more")
	defer func() { c.done <- err }() // also after a panic, which River logs
	err = c.do(ctx)
}

// scratchLog is the crawl.Log of work that is never resumed.
type scratchLog struct {
	head crawl.Head
	rows []json.RawMessage
	room int64
}

func (*scratchLog) Restore(context.Context) (crawl.Head, [][]byte, error) {
	return crawl.Head{}, nil, nil
}

func (l *scratchLog) Append(_ context.Context, checkpoint crawl.Checkpoint) error {
	l.head = checkpoint.Head
	for _, row := range checkpoint.Rows {
		l.rows = append(l.rows, row)
		l.room -= int64(len(row))
	}
	return nil
}

func (l *scratchLog) Room(context.Context) (int64, error) { return l.room, nil }
