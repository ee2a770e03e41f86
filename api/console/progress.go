package console

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/queue"
)

const (
	sampleInterval = time.Second
	// maxSamples is as many as a plot can show. Past it, a job's samples are thinned to every other one.
	maxSamples = 240
	// maxTraces bounds the jobs whose samples are kept after they stop. The oldest are dropped first.
	maxTraces = 500
)

// sample is how many pages a job had visited at some time.
type sample struct {
	At      time.Time `json:"at"`
	Visited int       `json:"visited"`
}

// trace is one job's samples. The last is always the newest, however soon it followed the one before.
type trace struct {
	samples []sample
	// gap is the least time between samples, apart from the last one.
	gap time.Duration
}

func (t *trace) add(next sample) {
	if n := len(t.samples); n >= 2 && t.samples[n-1].At.Sub(t.samples[n-2].At) < t.gap {
		t.samples = t.samples[:n-1]
	}
	if len(t.samples) == maxSamples {
		t.gap = 2 * t.samples[maxSamples-1].At.Sub(t.samples[0].At) / maxSamples
		for i := range maxSamples / 2 {
			t.samples[i] = t.samples[2*i]
		}
		t.samples = t.samples[:maxSamples/2]
	}
	t.samples = append(t.samples, next)
}

// progress records the speed of jobs on every worker, since this server started.
type progress struct {
	mu     sync.Mutex
	traces map[string]*trace
	order  []string
}

func newProgress() *progress { return &progress{traces: map[string]*trace{}} }

func (p *progress) follow(ctx context.Context, jobs *queue.Jobs) {
	ticker := time.NewTicker(sampleInterval)
	defer ticker.Stop()
	var before []queue.Status
	for lastLook := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		active, err := jobs.Active(ctx, queue.Owner())
		if err != nil {
			continue // a gap in a plot is not worth a line in the log
		}
		now := time.Now()
		for _, job := range active {
			if job.CreatedAt.After(lastLook) {
				p.add(job.Job, sample{At: job.CreatedAt})
			}
			p.add(job.Job, sample{now, job.Visited})
		}
		for _, job := range before {
			if slices.ContainsFunc(active, func(s queue.Status) bool { return s.Job == job.Job }) {
				continue
			}
			if stopped, err := jobs.Status(ctx, queue.Owner(), job.Job); err == nil {
				p.add(job.Job, sample{now, stopped.Visited})
			}
		}
		before, lastLook = active, now
	}
}

func (p *progress) add(job string, next sample) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.traces[job] == nil {
		p.traces[job], p.order = new(trace), append(p.order, job)
		if len(p.order) > maxTraces {
			delete(p.traces, p.order[0])
			p.order = p.order[1:]
		}
	}
	p.traces[job].add(next)
}

func (p *progress) of(job string) []sample {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.traces[job]; t != nil {
		return slices.Clone(t.samples)
	}
	return []sample{}
}
