package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/api/firecrawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/migrations"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/render"
)

// stopTimeout is how long running jobs get to checkpoint at shutdown, also when the database is unreachable.
const stopTimeout = 8 * time.Second

// nodeFlags are the flags that serve and worker share.
type nodeFlags struct {
	databaseFlags
	chromium  string
	noSandbox bool
	workers   int
	logLevel  string
}

// registerNeeds adds the flags that say where Postgres and Chromium are.
func (f *nodeFlags) registerNeeds(flags *pflag.FlagSet) {
	f.registerURL(flags)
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

// connect opens the database and brings it to this release's format.
func (n *node) connect(ctx context.Context, url string) (err error) {
	if n.Pool, err = connectDatabase(ctx, url); err != nil {
		return err
	}
	n.onClose(n.Pool.Close)
	return migrations.Apply(ctx, n.Pool)
}

// open prepares everything but the engine, after connect.
func (n *node) open(ctx context.Context, flags nodeFlags, dir datadir.Dir, key *seal.Key) (err error) {
	go governMemory(ctx)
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
	n.Dialects = map[string]webhook.Dialect{firecrawl.DialectName: firecrawl.Dialect(n.Settings.Get)}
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
