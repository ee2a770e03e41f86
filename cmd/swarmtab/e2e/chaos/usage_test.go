package chaos

import (
	"net/http"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// What a server may keep after its agents have gone: the goroutines of its
// periodic chores, a few connections, and maps and pools that have grown.
const (
	spareGoroutines  = 10
	spareDescriptors = 6
	spareHeapMiB     = 16
)

// usage is what a server holds.
type usage struct {
	// Descriptors leaves out the database's connections, which a pool bounds and keeps.
	Goroutines, Descriptors int
	HeapMiB, ResidentMiB    int
	// Renderers counts Chromium's own processes, in case it keeps a tab that the pool has forgotten.
	Sessions, Jobs, Contexts, Tabs, Renderers int
}

func (c *crowd) measure(db database) usage {
	http.DefaultClient.CloseIdleConnections()
	metrics := c.server.Metrics()
	of := func(name string) int { return int(metrics[name]) }
	return usage{
		Goroutines:  of("go_goroutines"),
		Descriptors: of("process_open_fds") - db.count("pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"),
		HeapMiB:     of("go_memstats_heap_alloc_bytes") >> 20,
		ResidentMiB: of("process_resident_memory_bytes") >> 20,
		Sessions:    of("swarmtab_sessions"),
		Jobs:        of(`swarmtab_jobs{state="queued"}`) + of(`swarmtab_jobs{state="running"}`),
		Contexts:    of("swarmtab_browser_contexts"),
		Tabs:        of("swarmtab_browser_tabs"),
		Renderers:   len(c.server.Children("--type=renderer")),
	}
}

func (u usage) idle() bool { return u.Sessions+u.Jobs+u.Contexts+u.Tabs+u.Renderers == 0 }

func (u usage) backTo(before usage) bool {
	return u.Goroutines <= before.Goroutines+spareGoroutines && u.Descriptors <= before.Descriptors+spareDescriptors && u.HeapMiB <= before.HeapMiB+spareHeapMiB
}

// settle returns the usage once the server is idle and that is acceptable.
func (c *crowd) settle(db database, acceptable func(usage) bool) usage {
	for deadline := time.Now().Add(rig.Patience); ; {
		time.Sleep(3 * time.Second) // the server gives memory back only when it is left alone
		now := c.measure(db)
		if now.idle() && acceptable(now) {
			return now
		}
		require.True(c.t, time.Now().Before(deadline), "the server still holds %+v", now)
	}
}
