// Package queue runs jobs on River and keeps their rows. No row that a status
// has shown is lost or doubled, whichever process dies.
//
// A job's record is in a ledger, and its runs are numbered by an epoch. Pausing,
// cancelling and taking over all raise the epoch, which shuts out the run
// before. Every process sweeps for the jobs that a dead one left.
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
	"github.com/swarmtab/swarmtab/render"
)

const (
	// DefaultWorkers lets every agent of a full server run a job at once. A job
	// mostly waits for its site; parsing is bounded by the cores, not by this.
	DefaultWorkers = 64

	// callSlots covers every call that a full server's sessions may have pending.
	callSlots = 512
	// monitorSlots is how many monitors one process checks at once.
	monitorSlots = 16

	// defaultLease puts a takeover within ten seconds of a death.
	defaultLease = 8 * time.Second
	// stopTime bounds a Stop that finds the database gone.
	stopTime = 8 * time.Second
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
	// DiskFull, if set, is asked about the disk of a database that does not answer.
	DiskFull func() bool
	Logger   *slog.Logger
	// Lease is how long a silent process keeps its jobs; zero is 8 s. Much less
	// takes a busy process for dead, which costs its jobs some refetching.
	Lease time.Duration
}

// Engine is one process's share of the work. It is safe for concurrent use.
type Engine struct {
	config    Config
	log       *slog.Logger
	shared    *load.Shared
	member    *fleet.Member
	saved     *ledger.Postgres
	private   *ledger.Memory
	artifacts *artifact.Store
	monitors  *monitor.Store

	dispatcher *dispatch.Dispatcher
	lanes      struct{ saved, private, calls, monitors dispatch.Lane }

	seats    seats
	runs     runs
	watchers watchers
	calls    sync.Map // ticket ID → *call
	totals   totals
	pulse    pulse

	// life ends when Stop has finished or given up.
	life       context.Context
	endLife    context.CancelFunc
	stopping   chan struct{}
	unlisten   func()
	background sync.WaitGroup
	stopOnce   sync.Once
}

// Start joins the processes on a migrated database. When it returns, the jobs
// that a dead predecessor left have been paused or queued again.
func Start(ctx context.Context, config Config) (*Engine, error) {
	if config.Workers < 0 || !config.Serve && config.Workers == 0 {
		return nil, errors.New("workers: a worker needs at least 1, and a server at least 0")
	}
	config.Lease = cmp.Or(config.Lease, defaultLease)
	e := newEngine(config)
	e.life, e.endLife = context.WithCancel(context.WithoutCancel(ctx))
	var err error
	e.dispatcher, err = dispatch.New(ctx, config.Pool, e.member.ID, e.log, &e.lanes.saved, &e.lanes.private, &e.lanes.calls, &e.lanes.monitors)
	if err != nil {
		return nil, err
	}
	if err := e.join(ctx); err != nil {
		e.close()
		return nil, fmt.Errorf("start the job engine: %w", err)
	}
	e.background.Go(e.keepSweeping)
	e.background.Go(e.keepBeating)
	if config.Serve {
		e.background.Go(e.keepTidying)
	}
	return e, nil
}

func newEngine(config Config) *Engine {
	e := &Engine{
		config:   config,
		log:      cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		saved:    ledger.NewPostgres(config.Pool, config.Key),
		monitors: monitor.NewStore(config.Pool, config.Key),
		stopping: make(chan struct{}),
		unlisten: func() {},
		member: fleet.New(fleet.Config{
			Pool: config.Pool, Key: config.Key, Guard: config.Guard, Serves: config.Serve, Ports: config.OwnPorts, Lease: config.Lease,
		}),
	}
	e.private = ledger.NewMemory(e.saved, e.changed)
	e.artifacts = artifact.NewStore(config.Pool, e.saved, config.ArtifactDir)
	e.shared = load.NewShared(load.SharedConfig{CacheDir: config.CacheDir, Peers: e.member})
	e.lanes.saved = dispatch.Lane{Name: "saved", Slots: config.Workers, Work: e.jobWorker(e.saved)}
	e.lanes.monitors = dispatch.Lane{Name: "monitors", Slots: min(config.Workers, monitorSlots), Work: e.workMonitor}
	e.lanes.private = dispatch.Lane{Name: "private", Local: true, Work: e.jobWorker(e.private)}
	e.lanes.calls = dispatch.Lane{Name: "calls", Local: true, Work: e.workCall}
	if config.Serve {
		e.lanes.private.Slots, e.lanes.calls.Slots = max(config.Workers, DefaultWorkers), callSlots
	}
	return e
}

func (e *Engine) join(ctx context.Context) error {
	unlisten, err := notify.Listen(ctx, e.config.Pool, notify.Subscription{Channel: ledger.Channel, OnConnect: e.connected, OnNotice: e.noticed})
	if err != nil {
		return err
	}
	e.unlisten = unlisten
	steps := []func(context.Context) error{e.member.Renew, e.member.ReapPredecessors, e.dispatcher.ForgetDead, e.announce, e.recoverWork}
	if e.config.Serve {
		steps = append(steps, e.saved.ForgetHolders)
	}
	for _, step := range append(steps, e.dispatcher.Start) {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) announce(ctx context.Context) error {
	_, err := e.config.Pool.Exec(ctx, `SELECT pg_notify($1, $2)`, ledger.Channel, fleet.Joined)
	return err
}

// connected makes waiters look again, since they may have missed a notice. A
// run that missed one learns of it from its next checkpoint.
func (e *Engine) connected(ctx context.Context, conn *pgx.Conn) error {
	e.watchers.wakeAll()
	return e.member.Lock(ctx, conn)
}

func (e *Engine) noticed(ctx context.Context, payload string) {
	if payload == fleet.Joined {
		_, _ = e.member.Roster(ctx) // the next sweep reads it again
		return
	}
	change, err := ledger.ParseChange(payload)
	if err != nil {
		return
	}
	e.changed(change)
	if e.config.Serve && change.State.Ended() {
		e.background.Go(func() { e.publish(e.life, change.ID) })
	}
}

func (e *Engine) changed(change ledger.Change) {
	e.runs.supersede(change)
	e.watchers.wake(change.ID)
}

// Stop checkpoints this process's jobs and hands them to the other processes.
// A server's undetached jobs are paused instead, with reason restart. What Stop
// cannot finish in time is recovered as after a crash.
func (e *Engine) Stop(ctx context.Context) (err error) {
	e.stopOnce.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, stopTime)
		defer cancel()
		close(e.stopping)
		err = errors.Join(e.dispatcher.Stop(ctx), e.member.Resign(ctx), e.dispatcher.ForgetDead(ctx), e.recoverWork(ctx))
		e.close()
	})
	return err
}

func (e *Engine) close() {
	e.endLife()
	e.unlisten()
	e.background.Wait()
	e.dispatcher.Close()
	e.shared.Close()
}
