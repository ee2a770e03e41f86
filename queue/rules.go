package queue

import (
	"sync/atomic"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/settings"
)

// rules reads what the owner's settings allow, afresh at each call.
type rules struct{ settings *settings.Store }

func (r rules) limits() crawl.Limits {
	s := r.settings.Get()
	return crawl.Limits{MaxPages: s.MaxCrawlPages, MaxDepth: s.MaxCrawlDepth, MaxBodyBytes: int64(s.MaxBodyMiB) << 20, PageTimeout: s.PageTimeout()}
}

// limitsSince keeps the page and depth limits that a job was accepted with, since they decide its rows. The other
// limits come from the current settings.
func (r rules) limitsSince(accepted crawl.Limits) crawl.Limits {
	limits := r.limits()
	limits.MaxPages, limits.MaxDepth = accepted.MaxPages, accepted.MaxDepth
	return limits
}

func (r rules) bounds() ledger.Bounds {
	s := r.settings.Get()
	return ledger.Bounds{Job: int64(s.JobRetentionMiB) << 20, Agent: int64(s.AgentRetentionMiB) << 20}
}

func (r rules) boundsOf(job ledger.Job) ledger.Bounds {
	if job.Front == nil {
		return r.bounds()
	}
	all := int64(r.settings.Get().FirecrawlRetentionMiB) << 20
	return ledger.Bounds{Job: all, Agent: all}
}

func (r rules) archiveBytes() int64 { return int64(r.settings.Get().ArchiveMiB) << 20 }

// withStanding returns what remains of an agent's or a job's own grants, with what is open to every agent now.
func (r rules) withStanding(own egress.Grants) egress.Grants {
	return r.settings.Permissions().Reach(own)
}

// standingOf is withStanding for a route, which asks at every read. A batch may have thousands of origins, so the
// answer is kept until the settings change.
func (r rules) standingOf(own egress.Grants) func() egress.Grants {
	type answer struct {
		revision int64
		mode     string
		grants   egress.Grants
	}
	var last atomic.Pointer[answer]
	return func() egress.Grants {
		now, known := r.settings.Permissions(), last.Load()
		if mode := string(now.Gate(settings.GateAllowLocal)); known == nil || known.revision != now.Revision || known.mode != mode {
			known = &answer{now.Revision, mode, now.Reach(own)}
			last.Store(known)
		}
		return known.grants
	}
}
