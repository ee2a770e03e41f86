package crawl

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
)

const (
	// defaultWindow is how many pages a job may be ahead of its last checkpoint.
	// It lets the others go on at full speed while one page takes seconds.
	defaultWindow = 1024
	// windowBytes bounds the rows and links that wait for their turn or their checkpoint.
	windowBytes = 12 << 20
	// spareVisitors is how many visits, beyond the concurrency, may be parsing while the others
	// keep every request slot busy.
	spareVisitors = 4
	// maxBatchVisitors bounds the connections and bodies that a batch on many hosts has open.
	maxBatchVisitors = 128
)

// loop owns a job's frontier and head. All its methods run on one goroutine.
type loop struct {
	job      *job
	log      Log
	frontier *frontier.Frontier
	head     Head
	preamble preamble

	tasks    chan task
	outcomes chan *outcome
	visitors sync.WaitGroup
	spawned  int // visitors started
	busy     int // visitors with a task

	window    int
	next      int              // position of the next entry to hand out
	waiting   map[int]*outcome // finished, by position, and not yet committed
	held      int              // bytes in waiting and in the backlog
	heldRows  int              // the part of held that is rows
	halted    bool             // an outcome in waiting will end the run
	lastAlone bool             // the last task handed out must be the only one under way
	cutShort  bool             // a map ran out of time, or could not read a page or a sitemap
	backlogging
	checkpoints
	feed feed
}

// task is an entry and its position.
type task struct {
	frontier.Entry
	position int
	// other is set for a closer: a page that can show whether the rest of the site answers.
	other string
	// saved is the page itself, in a job that reads files.
	saved *kept.Page
}

func newLoop(j *job, log Log) *loop {
	visitors := j.spec.Concurrency + spareVisitors
	if !j.explores() {
		visitors = max(visitors, min(len(j.spec.URLs), maxBatchVisitors)) // each may be on a host of its own
	}
	limit := j.spec.Limit
	if j.replays() {
		limit = math.MaxInt32
	}
	return &loop{
		job: j, log: log, frontier: frontier.New(limit, j.depth),
		tasks: make(chan task, visitors), outcomes: make(chan *outcome, visitors),
		window: cmp.Or(j.env.Window, defaultWindow), waiting: map[int]*outcome{},
		backlogging: backlogging{helped: make(chan func(), visitors+1)},
	}
}

func (l *loop) run(ctx context.Context) (Stop, error) {
	if l.job.followsLinks() && l.next > 0 && len(l.frontier.Ahead()) > 0 {
		if err := l.job.rereadRobots(ctx); err != nil {
			return "", err
		}
	}
	visitCtx, stopVisits := context.WithCancel(ctx)
	defer l.visitors.Wait()
	defer close(l.tasks)
	defer stopVisits()
	tick := time.NewTicker(checkpointEvery)
	defer tick.Stop()
	for {
		halt := l.commitReady()
		l.takeFromFeed()
		if final := halt != nil || len(l.frontier.Ahead()) == 0; l.unsettled || l.lookingAhead && final {
			l.settle(visitCtx, final)
		}
		if stop, err := l.logReady(ctx); stop != "" || err != nil {
			return stop, err
		}
		if len(l.backlog) == 0 && halt != nil {
			return "", halt
		}
		if len(l.backlog)+len(l.frontier.Ahead()) == 0 && l.job.refreshes() && !l.frontier.Closed() {
			l.closeList()
		}
		if len(l.backlog)+len(l.frontier.Ahead()) == 0 {
			return l.finalStop(), nil
		}
		l.dispatch(visitCtx)
		if l.checkpointDue() {
			l.startCheckpoint(ctx)
		}
		if l.unsettled || l.waiting[l.frontier.Position()] != nil && halt == nil && len(l.backlog) < maxBacklog {
			continue
		}
		select {
		case done := <-l.helped:
			l.helping, l.unsettled = l.helping-1, true
			done()
		case out := <-l.outcomes:
			l.busy--
			l.hold(out)
		case result := <-l.appending:
			if err := l.finishCheckpoint(result); err != nil {
				return "", err
			}
		case <-tick.C:
			l.startCheckpoint(ctx)
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (l *loop) finalStop() Stop {
	skipped := l.frontier.Skipped()
	capped := l.job.spec.Kind == KindMap && (l.cutShort || skipped[frontier.TooDeep.Reason()] > 0)
	if capped || skipped[frontier.OverLimit.Reason()] > 0 {
		return StopLimit
	}
	return StopExhausted
}

// dispatch hands out entries until the visitors are busy or the window is full.
func (l *loop) dispatch(ctx context.Context) {
	for _, entry := range l.frontier.Ahead()[l.next-l.frontier.Position():] {
		alone := l.job.closers.hadBefore(entry.Key)
		if l.busy == cap(l.tasks) || !l.hasRoom() || l.busy > 0 && (alone || l.lastAlone) {
			return
		}
		t := task{Entry: entry, position: l.next, saved: l.feed.take()}
		if l.lastAlone = alone; alone {
			t.other = l.otherPage(t)
		}
		l.next++
		if entry.Absence == frontier.Present && l.frontier.Seen(entry.Key) { // a redirect got there first
			l.hold(&outcome{task: t, skip: frontier.Duplicate})
			continue
		}
		if l.busy++; l.busy > l.spawned {
			l.spawned++
			l.visitors.Go(func() { l.work(ctx) })
		}
		l.tasks <- t
	}
}

func (l *loop) hasRoom() bool {
	ahead := l.next - l.saved
	if l.lookingAhead {
		ahead -= len(l.backlog) // or a narrow window could never show a page its template
	}
	if ahead >= l.window || l.studying { // a page that comes during a study may have to be parsed twice
		return false
	}
	if l.next == l.frontier.Position() && l.unsavedBytes == 0 && (len(l.backlog) == 0 || l.lookingAhead) {
		return true // always try one page, however large
	}
	return !l.halted && l.held+l.unsavedBytes < windowBytes && int64(l.heldRows) <= l.room
}

func (l *loop) work(ctx context.Context) {
	for t := range l.tasks {
		out := l.job.visit(ctx, t)
		if ctx.Err() != nil {
			return // an interruption is not recorded as a failed page
		}
		l.outcomes <- out
	}
}

func (l *loop) hold(out *outcome) {
	l.waiting[out.position] = out
	l.weigh(out, +1)
	l.halted = l.halted || out.halt != nil
}

// weigh adds an outcome to what the loop holds, or with a sign of -1 takes it away.
func (l *loop) weigh(out *outcome, sign int) {
	l.held += sign * out.weight()
	l.heldRows += sign * len(out.row.json)
}
