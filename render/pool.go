// Package render is the one Chromium pool, for jobs and interactive sessions
// alike. Chromium starts on first need and stops when idle. Each user gets an
// isolated Context whose only way out is its egress route.
package render

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/render/chrome"
)

const (
	// defaultIdleTimeout keeps Chromium between the calls of a working agent.
	defaultIdleTimeout = time.Minute
	// defaultHangTimeout is below a page's, so that a frozen browser is not taken for slow pages.
	defaultHangTimeout = 20 * time.Second
)

// ErrPoolClosed is the error of any use of a pool after Close.
var ErrPoolClosed = errors.New("the browser pool has shut down")

// Config is the owner's choices for a Pool. The zero value works.
type Config struct {
	// ExecPath names the browser. Empty means the one that chrome.Find finds.
	ExecPath string
	// ProfileDir holds the browsers' own folders; pages store nothing there.
	// The default is under the temporary folder.
	ProfileDir string
	// Headed is asked at each Open whether the context gets visible windows. Jobs never do.
	Headed func() bool
	// NoSandbox is for systems where Chromium's sandbox cannot start, such as most containers.
	NoSandbox bool
	// IdleTimeout is how long a browser with no context lives on. The default is a minute.
	IdleTimeout time.Duration
	// HangTimeout is how long a browser may stay silent before it is killed. The default is 20 seconds.
	HangTimeout time.Duration
	// JobTabs bounds the tabs of all jobs together. The default is three a core, from 4 to 16.
	JobTabs int
	Logger  *slog.Logger
}

// Stats counts what a pool has open.
type Stats struct {
	Browsers int `json:"browsers"`
	Contexts int `json:"contexts"`
	Tabs     int `json:"tabs"`
	// Launches counts every start of a browser so far.
	Launches int `json:"launches"`
}

// Pool shares Chromium. It is safe for concurrent use.
type Pool struct {
	config Config
	life   context.Context
	cancel context.CancelFunc
	// running counts the instances that have not finished stopping.
	running sync.WaitGroup
	closing atomic.Bool
	turns   *turns
	jobTabs jobTabs

	mu        sync.Mutex
	instances map[kind]*instance
	contexts  map[*Context]struct{}
	launches  int
}

// NewPool clears away the profiles of earlier runs, and starts nothing yet.
func NewPool(config Config) *Pool {
	config.ProfileDir = cmp.Or(config.ProfileDir, filepath.Join(os.TempDir(), "swarmtab-chromium-"+strconv.Itoa(os.Getuid())))
	config.IdleTimeout = cmp.Or(config.IdleTimeout, defaultIdleTimeout)
	config.HangTimeout = cmp.Or(config.HangTimeout, defaultHangTimeout)
	config.JobTabs = cmp.Or(config.JobTabs, min(max(3*runtime.GOMAXPROCS(0), 4), 16))
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	chrome.SweepProfiles(config.ProfileDir)
	p := &Pool{config: config, turns: newTurns(config.JobTabs), instances: map[kind]*instance{}, contexts: map[*Context]struct{}{}}
	p.life, p.cancel = context.WithCancel(context.Background())
	return p
}

// Stats returns the present counts.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	stats := Stats{Browsers: len(p.instances), Contexts: len(p.contexts), Launches: p.launches}
	for c := range p.contexts {
		stats.Tabs += len(c.Tabs())
	}
	return stats
}

// Close closes the contexts that are still open, so that their logins are
// saved, and returns once every browser has gone.
func (p *Pool) Close() {
	p.closing.Store(true)
	var closing sync.WaitGroup
	p.mu.Lock()
	for c := range p.contexts {
		closing.Go(c.Close)
	}
	p.mu.Unlock()
	closing.Wait()

	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.running.Wait()
}
