// Package crawl runs crawls, batches, scrapes and maps as one ordered log.
//
// The frontier is a numbered list of URLs. A window of them is visited at once,
// but outcomes are committed in list order, and a page's links join the list
// only when it commits. A visit knows of other pages only what the log has
// settled for good. So the same site gives the same rows whatever the
// concurrency, the timing or the crashes.
package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// job is what the visits of one Run have in common.
type job struct {
	*Plan
	env       Env
	loader    *load.Loader
	reader    *schema.Reader  // the plan's, with what the examples taught
	learnt    json.RawMessage // the report on the examples; set only in the run that read them
	robots    robotsFiles
	links     linkCache
	outage    outageWatch
	closers   closers
	started   time.Time
	templates templates
	packer    *kept.Packer // nil if no page is kept
	// past indexes Spec.Past.Pages by pageKey, also under the page where each ended.
	past map[frontier.Key]*PastPage

	// Only the start page's visit and commit change the rest, and no other visit runs at the same time.

	// home is where the start URL led, and area is the crawl's scope around it.
	home scope.URL
	area scope.Area
	// login and startWorked are as in Head.
	login, startWorked bool
	// pastStart says that the start page is committed.
	pastStart bool
}

// pauseError ends a run with StopNetwork.
type pauseError struct {
	// note and retryAt are for the Head.
	note    string
	retryAt time.Time
}

func (e pauseError) Error() string { return e.note }

// ErrorCode implements errcode.Coded.
func (pauseError) ErrorCode() errcode.Code { return errcode.Network }

// Run does the job, or the rest of it. When ctx ends, it checkpoints what is
// committed and returns ctx's error. Any other error means that the log failed,
// or that the job could not begin: an example page, or the start of a map, failed.
func Run(ctx context.Context, plan *Plan, env Env, log Log) (Stop, error) {
	return newLoop(newJob(plan, env), log).runToStop(ctx)
}

func (l *loop) runToStop(ctx context.Context) (Stop, error) {
	if l.job.packer != nil {
		defer l.job.packer.Stop()
	}
	if err := l.restore(ctx); err != nil {
		return "", err
	}
	l.head.Login = l.head.Login || l.job.CarriesLogin(l.job.env.Identity)
	l.job.login, l.job.startWorked, l.job.pastStart = l.head.Login, l.head.StartWorked, l.head.Position > 0 || l.job.replays()
	l.job.closers.before = l.head.Closers
	l.endClosure()
	if l.job.learnt != nil { // learning may have taken minutes, and the first row may be long in coming
		if err := l.checkpointNow(ctx); err != nil {
			return "", err
		}
	}
	stop, err := l.run(ctx)
	l.head.Closers = l.job.closers.all()
	if pause, ok := errors.AsType[pauseError](err); ok {
		stop, err = StopNetwork, nil
		l.head.Note, l.head.RetryAt, l.head.StartWorked = pause.note, pause.retryAt, l.job.startWorked
	}
	if logErr := l.checkpointNow(ctx); logErr != nil {
		return "", logErr
	}
	return stop, err
}

func newJob(plan *Plan, env Env) *job {
	j := &job{Plan: plan, env: env, reader: plan.reader, started: time.Now(), past: plan.indexPast()}
	if env.Keeping != nil && env.Keeping() {
		j.packer = kept.NewPacker()
	}
	if env.Renderer != nil {
		env.Renderer = guardedRenderer{env.Renderer, j}
	}
	j.loader = load.New(env.Env, j.loadOptions())
	j.settle(plan.spec.URLs[0])
	return j
}

// settle sets the crawl's home URL and the scope around it.
func (j *job) settle(home string) {
	j.home, _ = scope.Split(home)
	j.area = scope.Around(j.home, j.spec.Scope)
}
