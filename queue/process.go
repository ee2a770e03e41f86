package queue

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/fleet"
)

// process holds the state that this process's jobs, calls and monitors share, including its fleet membership.
type process struct {
	config     Config
	log        *slog.Logger
	rules      rules
	member     *fleet.Member
	dispatcher *dispatch.Dispatcher

	runs   runs
	pulse  pulse
	totals totals

	// announced has a value once this process may have stored webhook events.
	announced chan struct{}

	// stopping is closed when Stop begins, and life ends when it has finished or given up.
	stopping chan struct{}
	life     context.Context
	endLife  context.CancelFunc
}

func newProcess(ctx context.Context, config Config) *process {
	p := &process{
		config:    config,
		log:       cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		rules:     rules{config.Settings},
		announced: make(chan struct{}, 1),
		stopping:  make(chan struct{}),
		member: fleet.New(fleet.Config{
			Pool: config.Pool, Key: config.Key, Guard: config.Guard, Serves: config.Serve, Ports: config.OwnPorts, Lease: config.Lease,
		}),
	}
	p.life, p.endLife = context.WithCancel(context.WithoutCancel(ctx))
	return p
}

// deliverSoon never waits.
func (p *process) deliverSoon() {
	select {
	case p.announced <- struct{}{}:
	default:
	}
}

func (p *process) sweepInterval() time.Duration { return p.config.Lease / 5 }

func (p *process) lacksWorkers() bool { return p.config.Workers == 0 && p.member.Size() <= 1 }

// catchUp makes a worker reload the settings and the roster, which the server may have changed just
// before it issued a ticket.
func (p *process) catchUp(ctx context.Context) error {
	if p.config.Serve {
		return nil
	}
	_, err := dbretry.UntilCancelled(ctx, func() ([]string, error) {
		if err := p.config.Settings.Refresh(ctx); err != nil {
			return nil, err
		}
		return p.member.Roster(ctx)
	})
	return err
}
