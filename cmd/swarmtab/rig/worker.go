package rig

import (
	"slices"

	"github.com/swarmtab/swarmtab/deploy/datadir"
)

// Worker starts `swarmtab worker` for the server of a shared home, and waits
// until it is ready. As on another machine, it has a data folder of its own.
func (h *Home) Worker(flags ...string) *Process {
	h.t.Helper()
	elsewhere := &Home{Dir: h.t.TempDir(), Env: h.Env, t: h.t}
	worker := elsewhere.Start(slices.Concat([]string{"worker", "--key-file", datadir.Dir(h.Dir).Key()}, flags)...)
	worker.AwaitLog("worker ready")
	return worker
}
