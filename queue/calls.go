package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/search"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// reissueAfter is how long a call waits before it assumes that its ticket was lost.
const reissueAfter = 3 * time.Second

// Calls runs the work that a caller waits for. It has a lane of its own, and so never waits for a crawl.
type Calls struct {
	process *process
	crawler *crawler
	agents  *Agents
	lane    dispatch.Lane
	waiting sync.Map // ticket ID → *call
}

// Scrape reads one page, as a job that the caller waits for.
func (cs *Calls) Scrape(ctx context.Context, a Agent, spec crawl.Spec) (row crawl.Row, err error) {
	spec.Kind = crawl.KindScrape
	var pages []kept.Batch
	log := &scratchLog{room: math.MaxInt64, keep: func(_ context.Context, batch kept.Batch) error {
		pages = append(pages, batch)
		return nil
	}}
	if _, err := cs.collect(ctx, a, spec, log); err != nil {
		return row, err
	}
	if len(log.rows) == 0 {
		return row, errcode.Errorf(errcode.Network, "the page gave no result. %s", log.head.Note)
	}
	if err = json.Unmarshal(log.rows[0], &row); err == nil && row.Error == nil && pages != nil {
		cs.crawler.pages.private.PutScrape(cmp.Or(a.Space, a.ID), row.URL, pages)
	}
	return row, err
}

// Search asks the owner's search service, as a job that the caller waits for.
func (cs *Calls) Search(ctx context.Context, _ Agent, query string, count int) (found search.Found, err error) {
	if err := search.Check(query, count); err != nil {
		return found, err
	}
	err = cs.call(ctx, func(ctx context.Context) (err error) {
		s := cs.process.config.Settings.Get().Search
		found, err = search.Query(ctx, cs.process.config.Guard, search.Provider{Name: s.Provider, Key: s.Key, BaseURL: s.BaseURL}, query, count)
		return err
	})
	return found, err
}

// Fetch makes one request as the agent, with no queue and no browser.
func (cs *Calls) Fetch(ctx context.Context, a Agent, url string, formats []string) (crawl.Fetched, error) {
	env, closeEnv, err := cs.callEnv(ctx, a)
	if err != nil {
		return crawl.Fetched{}, err
	}
	defer closeEnv()
	return crawl.Fetch(ctx, env.Env, cs.process.rules.limits(), url, formats)
}

func (cs *Calls) collect(ctx context.Context, a Agent, spec crawl.Spec, log *scratchLog) (stop crawl.Stop, err error) {
	plan, err := crawl.Compile(spec, cs.process.rules.limits())
	if err != nil {
		return "", err
	}
	env, closeEnv, err := cs.callEnv(ctx, a)
	if err != nil {
		return "", err
	}
	defer closeEnv()
	env.Recent = cs.crawler.pages.recent(plan, cmp.Or(a.Space, a.ID), a.Space != "")
	env.Keeping = func() bool { return log.keep != nil && !plan.Interacts() }
	err = cs.call(ctx, func(ctx context.Context) (err error) {
		stop, err = cs.crawler.run(ctx, plan, env, log)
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

// call runs do in the calls lane. Once do has begun, call always waits for it to finish.
func (cs *Calls) call(ctx context.Context, do func(context.Context) error) error {
	pending := &call{ctx: ctx, do: do, done: make(chan error, 1)}
	ticket := dispatch.Ticket{ID: ledger.NewID('c')}
	cs.waiting.Store(ticket.ID, pending)
	defer cs.waiting.Delete(ticket.ID)
	cs.process.totals.calls.Add(1)
	for !pending.claimed.Load() {
		err := dbretry.BrieflyDo(ctx, func() error { return cs.process.dispatcher.Issue(ctx, &cs.lane, ticket, 0) })
		if err == nil {
			select {
			case err := <-pending.done:
				return err
			case <-time.After(reissueAfter):
				continue
			case <-cs.process.stopping:
			case <-ctx.Done():
			}
		}
		if pending.claimed.CompareAndSwap(false, true) {
			return cmp.Or(ctx.Err(), cs.process.explain("", err), errcode.Errorf(errcode.Network, "the server is stopping; call again once it is back"))
		}
	}
	return <-pending.done
}

func (cs *Calls) work(workCtx context.Context, ticket dispatch.Ticket) {
	found, _ := cs.waiting.Load(ticket.ID)
	pending, waiting := found.(*call)
	if !waiting || !pending.claimed.CompareAndSwap(false, true) {
		return
	}
	ctx, cancel := context.WithCancel(pending.ctx)
	defer cancel()
	defer context.AfterFunc(workCtx, cancel)()
	err := errcode.Errorf(errcode.Internal, "the call met a fault in Swarmtab; the server's log has more")
	defer func() { pending.done <- err }() // also after a panic, which River logs
	err = pending.do(ctx)
}
