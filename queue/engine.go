// Package queue runs jobs on River and keeps their rows. No row that a status
// has shown is lost or doubled, whichever process dies.
//
// A job's record is in a ledger, and its runs are numbered by an epoch. Pausing, cancelling and taking over all
// raise the epoch, after which the previous run cannot write. Every process sweeps for the jobs of dead processes.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/queue/artifact"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/fleet"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/monitor"
	"github.com/swarmtab/swarmtab/queue/notify"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// DefaultWorkers lets every agent of a full server run a job at once. A job mostly waits for its site, and parsing
	// is bounded separately, by the number of cores.
	DefaultWorkers = 64

	// callSlots covers every call that a full server's sessions may have pending.
	callSlots = 512
	// monitorSlots is how many monitors one process checks at once.
	monitorSlots = 16

	// defaultLease lets another process take over a job within ten seconds of a crash.
	defaultLease = 8 * time.Second
)

// Config is what an Engine works with. The caller closes these after Stop.
type Config struct {
	Pool     *pgxpool.Pool
	Key      *seal.Key
	Settings *settings.Store
	Spaces   *space.Store
	Guard    *egress.Guard
	// Browsers may be nil; pages that need one then say so.
	Browsers *render.Pool
	// CacheDir keeps the compiled PDF reader between starts. It may be empty.
	CacheDir string
	// Serve is false in a worker, which has no agents and only runs saved jobs.
	Serve bool
	// Workers is how many saved jobs this process runs at once. Zero leaves
	// them, and monitors, to other processes.
	Workers int
	// OwnPorts are forbidden to jobs in every process.
	OwnPorts    []int
	ArtifactDir string
	// DiskFull, if set, reports whether the database's disk is full. It is called when the database does not answer.
	DiskFull func() bool
	// DiskLow, if set, reports whether that disk is too full for pages to be kept.
	DiskLow func() bool
	// Dialects word the events of the webhooks that name them.
	Dialects map[string]webhook.Dialect
	Logger   *slog.Logger
	// Lease is how long a process keeps its jobs without renewing; zero is 8 s. With much less, a busy process may be
	// treated as dead, and its jobs then fetch some pages again.
	Lease time.Duration
}

// Engine runs the queue in one process. It starts and stops its parts, which callers use directly. All
// are safe for concurrent use.
type Engine struct {
	Agents    *Agents
	Jobs      *Jobs
	Calls     *Calls
	Monitors  *Monitors
	Artifacts *Artifacts
	Pages     *Pages

	process    *process
	crawler    *crawler
	store      *jobStore
	runner     *runner
	quota      *ledger.Quota
	deliveries *deliveries

	unlisten   func()
	background sync.WaitGroup
	stopOnce   sync.Once
}

// Start adds this process to the fleet on a migrated database. When it returns, the jobs that a dead predecessor left
// have been paused or queued again.
func Start(ctx context.Context, config Config) (*Engine, error) {
	if config.Workers < 0 || !config.Serve && config.Workers == 0 {
		return nil, errors.New("workers: a worker needs at least 1, and a server at least 0")
	}
	config.Lease = cmp.Or(config.Lease, defaultLease)
	p := newProcess(ctx, config)
	e := newEngine(p)
	var err error
	if p.dispatcher, err = dispatch.New(ctx, config.Pool, p.member.ID, p.log, e.lanes()...); err != nil {
		return nil, err
	}
	e.deliveries.saved.Dispatcher, e.deliveries.private.Dispatcher = p.dispatcher, p.dispatcher
	if err := e.join(ctx); err != nil {
		e.close()
		return nil, fmt.Errorf("start the job engine: %w", err)
	}
	e.background.Go(e.keepSweeping)
	e.background.Go(e.deliveries.keepWaking)
	e.background.Go(func() { p.pulse.keepBeating(p.life) })
	if config.Serve {
		e.background.Go(e.keepTidying)
	}
	return e, nil
}

func newEngine(p *process) *Engine {
	config := p.config
	e := &Engine{Pages: newPages(p), process: p, quota: ledger.NewQuota(config.Pool), unlisten: func() {}}
	e.crawler = &crawler{process: p, pages: e.Pages, shared: load.NewShared(load.SharedConfig{CacheDir: config.CacheDir, Peers: p.member})}
	e.store = &jobStore{process: p, saved: ledger.NewPostgres(config.Pool, config.Key, e.Pages.saved, announce)}
	e.store.private = ledger.NewMemory(e.quota, e.Pages.private, announce, e.store.changed)
	e.runner = &runner{process: p, store: e.store, crawler: e.crawler}

	e.Agents = &Agents{jobs: e.store}
	e.Artifacts = &Artifacts{process: p, store: artifact.NewStore(config.Pool, e.store.saved, config.ArtifactDir)}
	e.Jobs = &Jobs{process: p, store: e.store, agents: e.Agents, artifacts: e.Artifacts, pages: e.Pages}
	e.deliveries = newDeliveries(p, e.store, e.Artifacts)
	e.Calls = &Calls{process: p, crawler: e.crawler, agents: e.Agents}
	e.Monitors = &Monitors{process: p, crawler: e.crawler, agents: e.Agents, jobs: e.store, store: monitor.NewStore(config.Pool, config.Key, e.Pages.saved)}
	return e
}

// lanes sets up a lane for each kind of work. Only a server has private jobs and calls.
func (e *Engine) lanes() []*dispatch.Lane {
	saved, private, calls, monitors := &e.store.savedLane, &e.store.privateLane, &e.Calls.lane, &e.Monitors.lane
	workers := e.process.config.Workers
	*saved = dispatch.Lane{Name: "saved", Slots: workers, Work: e.runner.jobWorker(e.store.saved)}
	*monitors = dispatch.Lane{Name: "monitors", Slots: min(workers, monitorSlots), Work: e.Monitors.work}
	*private = dispatch.Lane{Name: "private", Local: true, Work: e.runner.jobWorker(e.store.private)}
	*calls = dispatch.Lane{Name: "calls", Local: true, Work: e.Calls.work}
	if e.process.config.Serve {
		private.Slots, calls.Slots = max(workers, DefaultWorkers), callSlots
	}
	return []*dispatch.Lane{saved, private, calls, monitors, &e.deliveries.saved.Lane, &e.deliveries.private.Lane}
}

func (e *Engine) join(ctx context.Context) error {
	unlisten, err := notify.Listen(ctx, e.process.config.Pool, notify.Subscription{Channel: ledger.Channel, OnConnect: e.connected, OnNotice: e.noticed})
	if err != nil {
		return err
	}
	e.unlisten = unlisten
	steps := []func(context.Context) error{e.process.member.Renew, e.process.member.ReapPredecessors, e.process.dispatcher.ForgetDead, e.announce, e.recoverWork}
	if e.process.config.Serve {
		steps = append(steps, e.quota.ForgetHolders)
	}
	for _, step := range append(steps, e.process.dispatcher.Start) {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) announce(ctx context.Context) error {
	_, err := e.process.config.Pool.Exec(ctx, `SELECT pg_notify($1, $2)`, ledger.Channel, fleet.Joined)
	return err
}

// connected wakes every waiter after a new connection, since a notice may have been missed. A run that missed one finds
// out at its next checkpoint.
func (e *Engine) connected(ctx context.Context, conn *pgx.Conn) error {
	e.store.watchers.wakeAll()
	return e.process.member.Lock(ctx, conn)
}

func (e *Engine) noticed(ctx context.Context, payload string) {
	if payload == fleet.Joined {
		_, _ = e.process.member.Roster(ctx) // the next sweep reads it again
		return
	}
	change, err := ledger.ParseChange(payload)
	if err != nil {
		return
	}
	e.store.changed(change)
	if e.process.config.Serve && change.State.Ended() {
		e.background.Go(func() { e.Artifacts.publish(e.process.life, change.ID) })
	}
}

// Limits returns the owner's present bounds on a job.
func (e *Engine) Limits() crawl.Limits { return e.process.rules.limits() }

// DeleteSpace removes a space with its login, jobs, monitors and kept pages. The caller
// makes sure that nobody holds it.
func (e *Engine) DeleteSpace(ctx context.Context, name string) error {
	if name == "" {
		return errcode.Errorf(errcode.InvalidArguments, "name: say which space to delete")
	}
	jobs, err := ownedJobs{e.store.saved, name}.list(ctx)
	for _, job := range jobs {
		err = errors.Join(err, ignoreGone(e.store.saved.Delete(ctx, job.ID)))
	}
	if err := errors.Join(err, e.Monitors.store.DeleteAll(ctx, name)); err != nil {
		return err
	}
	e.Pages.private.ForgetScrapes(name)
	return e.process.config.Spaces.Delete(ctx, name)
}

// Stop checkpoints this process's jobs and hands them to the other processes.
// A server's undetached jobs are paused instead, with reason restart. What Stop
// cannot finish before ctx ends is recovered as after a crash.
func (e *Engine) Stop(ctx context.Context) (err error) {
	e.stopOnce.Do(func() {
		close(e.process.stopping)
		err = errors.Join(e.process.dispatcher.Stop(ctx), e.process.member.Resign(ctx), e.process.dispatcher.ForgetDead(ctx), e.recoverWork(ctx))
		e.close()
	})
	return err
}

func (e *Engine) close() {
	e.process.endLife()
	e.unlisten()
	e.background.Wait()
	e.process.dispatcher.Close()
	e.crawler.shared.Close()
}
