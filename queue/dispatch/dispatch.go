// Package dispatch hands work to processes through River. A River job is only
// a ticket: an ID and an epoch. The work's record lives elsewhere, so a lost
// ticket can be issued again and a stale one does nothing.
//
// Another application may use the same River tables, so every statement here
// is limited to Swarmtab's own tickets and queues.
package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const (
	// cooldown is the shortest that River allows. River wakes a queue at most once per cooldown, and a ticket inserted
	// sooner waits for the next poll, so Issue spaces its inserts by this much.
	cooldown = time.Millisecond
	// pollInterval matters only when a notification was lost.
	pollInterval = 2 * time.Second
	// connections is the size of River's own pool.
	connections = 4

	// Ranks is how many priorities River has. Rank 0 is worked first.
	Ranks = 4
)

// Ticket names one run of a piece of work.
type Ticket struct {
	ID    string `json:"id"`
	Epoch int64  `json:"epoch"`
}

// Kind implements river.JobArgs.
func (Ticket) Kind() string { return "swarmtab" }

// Lane is a River queue.
type Lane struct {
	Name string
	// Local tickets are worked only by the process that issued them.
	Local bool
	// Slots is how many tickets this process works at once. It may be zero.
	Slots int
	// Work runs a ticket. It is never retried.
	Work func(context.Context, Ticket)

	queue      string
	mu         sync.Mutex
	lastIssued time.Time
}

// Dispatcher is one process's River client.
type Dispatcher struct {
	pool    *pgxpool.Pool
	client  *river.Client[pgx.Tx]
	log     *slog.Logger
	lanes   map[string]*Lane // by queue
	working sync.Map         // of River's job IDs

	upkeep    sync.WaitGroup
	endUpkeep context.CancelFunc
}

// New prepares the lanes for the process of that ID. Tickets may be issued at
// once; none is worked before Start.
func New(ctx context.Context, database *pgxpool.Pool, process string, logger *slog.Logger, lanes ...*Lane) (*Dispatcher, error) {
	pool, err := ownPool(ctx, database)
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{pool: pool, log: logger, lanes: map[string]*Lane{}, endUpkeep: func() {}}
	queues := map[string]river.QueueConfig{}
	for _, lane := range lanes {
		if lane.queue = lane.Name; lane.Local {
			lane.queue += "-" + process
		}
		d.lanes[lane.queue] = lane
		if lane.Slots > 0 {
			queues[lane.queue] = river.QueueConfig{MaxWorkers: lane.Slots}
		}
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(d.work))
	d.client, err = river.NewClient(riverpgxv5.New(pool), &river.Config{
		ID: process, Logger: slog.New(warningsOnly{logger.Handler()}), Queues: queues, Workers: workers,
		FetchCooldown: cooldown, FetchPollInterval: pollInterval, JobTimeout: -1, MaxAttempts: 1,
		FetchOnlyKnownKinds: true, LeaderElectionDisabled: true,
	})
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("set up River: %w", err)
	}
	return d, nil
}

// ownPool gives River a separate pool, so that tickets do not wait behind checkpoints for a connection. Its commits are
// asynchronous, since a ticket that a crash loses is issued again.
func ownPool(ctx context.Context, database *pgxpool.Pool) (*pgxpool.Pool, error) {
	config := database.Config()
	config.MaxConns, config.MinConns = connections, 0
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET synchronous_commit = off; SET idle_in_transaction_session_timeout = '5s'`)
		return err
	}
	return pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
}

// warningsOnly drops River's routine reports.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

func (d *Dispatcher) work(ctx context.Context, job *river.Job[Ticket]) error {
	d.working.Store(job.ID, nil)
	defer d.working.Delete(job.ID)
	d.lanes[job.Queue].Work(ctx, job.Args)
	return nil
}

// Start begins to work tickets.
func (d *Dispatcher) Start(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	life, end := context.WithCancel(ctx)
	d.endUpkeep = end
	d.upkeep.Go(func() { d.keepUp(life) })
	return d.client.Start(ctx)
}

// Stop cancels the context of all work, and waits for it.
func (d *Dispatcher) Stop(ctx context.Context) error { return d.client.StopAndCancel(ctx) }

// Close ends the upkeep and frees the connections.
func (d *Dispatcher) Close() {
	d.endUpkeep()
	d.upkeep.Wait()
	d.pool.Close()
}

// Issue puts a ticket in a lane, behind those of its rank.
func (d *Dispatcher) Issue(ctx context.Context, lane *Lane, ticket Ticket, rank int) error {
	return d.insert(ctx, lane, ticket, river.InsertOpts{Priority: 1 + min(rank, Ranks-1)})
}

// Schedule puts a ticket in a lane at a later time.
func (d *Dispatcher) Schedule(ctx context.Context, lane *Lane, ticket Ticket, at time.Time) error {
	err := d.insert(ctx, lane, ticket, river.InsertOpts{ScheduledAt: at})
	if wait := time.Until(at); err != nil || wait <= 0 || wait >= upkeepInterval {
		return err
	}
	return d.advance(ctx) // the next round of upkeep might be too late for it
}

// Withdraw removes a ticket that is still waiting for its time.
func (d *Dispatcher) Withdraw(ctx context.Context, ticket Ticket) error {
	_, err := d.pool.Exec(ctx, `DELETE FROM river_job WHERE kind = $1 AND state = 'scheduled' AND args = $2::jsonb`, ticket.Kind(), ticket)
	return err
}

func (d *Dispatcher) insert(ctx context.Context, lane *Lane, ticket Ticket, opts river.InsertOpts) error {
	lane.mu.Lock()
	defer lane.mu.Unlock()
	time.Sleep(time.Until(lane.lastIssued.Add(cooldown)))
	opts.Queue = lane.queue
	_, err := d.client.Insert(ctx, ticket, &opts)
	lane.lastIssued = time.Now()
	return err
}
