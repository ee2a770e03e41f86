package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/migrations"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/render"
)

const (
	// poolConnections covers River, the listeners and checkpoints at once, and
	// lets several processes share Postgres's default of 100.
	poolConnections = 16
	connectTimeout  = 10 * time.Second
	// stopTimeout is how long running jobs get to checkpoint at shutdown, also when the database is unreachable.
	stopTimeout = 8 * time.Second
)

// nodeFlags are the flags that serve and worker share.
type nodeFlags struct {
	databaseURL string
	chromium    string
	noSandbox   bool
	workers     int
	logLevel    string
}

// registerNeeds adds the flags that say where Postgres and Chromium are.
func (f *nodeFlags) registerNeeds(flags *pflag.FlagSet) {
	flags.StringVar(&f.databaseURL, "database-url", "", "Postgres connection `URL`")
	flags.StringVar(&f.chromium, "chromium", "", "`path` of the browser (default: the installed Chromium or Chrome)")
	flags.BoolVar(&f.noSandbox, "no-sandbox", false, "run Chromium without its sandbox, where the system cannot give it one")
}

func (f *nodeFlags) register(flags *pflag.FlagSet) {
	f.registerNeeds(flags)
	flags.IntVar(&f.workers, "workers", queue.DefaultWorkers, "saved-space jobs that this process runs at once")
	flags.StringVar(&f.logLevel, "log-level", "info", "debug, info, warn or error")
}

func (f *nodeFlags) logger() (*slog.Logger, error) {
	var level slog.Level
	if err := level.UnmarshalText([]byte(f.logLevel)); err != nil {
		return nil, fmt.Errorf("--log-level: %q is not debug, info, warn or error", f.logLevel)
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})), nil
}

// node is what a process needs to run jobs. It fills in a queue.Config step by
// step, and close undoes the steps that were taken.
type node struct {
	queue.Config
	queue    *queue.Engine
	stopJobs func()
	cleanups []func()
}

func (n *node) onClose(cleanup func()) { n.cleanups = append(n.cleanups, cleanup) }

func (n *node) close() {
	for i := len(n.cleanups) - 1; i >= 0; i-- {
		n.cleanups[i]()
	}
}

// open connects to the database and prepares everything but the engine.
func (n *node) open(ctx context.Context, flags nodeFlags, dir datadir.Dir, key *seal.Key) (err error) {
	go governMemory(ctx)
	if n.Pool, err = connectDatabase(ctx, flags.databaseURL); err != nil {
		return err
	}
	n.onClose(n.Pool.Close)
	if err := migrations.Apply(ctx, n.Pool); err != nil {
		return err
	}
	if n.Settings, err = settings.Open(ctx, n.Pool, key); err != nil {
		return err
	}
	n.onClose(n.Settings.Close)
	n.Browsers = render.NewPool(render.Config{
		ExecPath:   flags.chromium,
		ProfileDir: dir.Profiles(),
		NoSandbox:  flags.noSandbox,
		Headed:     func() bool { return n.Settings.Get().Headed },
		Logger:     n.Logger,
	})
	n.onClose(n.Browsers.Close)
	n.Key, n.Spaces, n.Guard = key, space.NewStore(n.Pool, key), egress.NewGuard()
	n.CacheDir, n.Workers = dir.Cache(), flags.workers
	return nil
}

func (n *node) startJobs(ctx context.Context) (err error) {
	if n.queue, err = queue.Start(ctx, n.Config); err != nil {
		return err
	}
	n.stopJobs = sync.OnceFunc(func() {
		ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
		defer cancel()
		if err := n.queue.Stop(ctx); err != nil {
			n.Logger.Warn("jobs did not stop cleanly; they go on from their last checkpoint", "error", err)
		}
	})
	n.onClose(n.stopJobs)
	return nil
}

func connectDatabase(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("--database-url: %w", err)
	}
	config.MaxConns = max(config.MaxConns, poolConnections)
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("the database does not answer: %w", err)
	}
	return pool, nil
}
