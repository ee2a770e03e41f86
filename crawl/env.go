package crawl

import (
	"time"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

// Env is what a job runs with.
type Env struct {
	load.Env
	// Window is how many pages may be under way or waiting for their turn to
	// commit; zero is the default. A window of one shows which page kills the process.
	Window int
}

// loadOptions are the plan's terms for each of its pages.
func (j *job) loadOptions() load.Options {
	page := j.spec.Page
	return load.Options{
		Timeout: j.limits.PageTimeout, MaxBodyBytes: j.limits.MaxBodyBytes,
		Concurrency: j.spec.Concurrency, Delay: j.delay, Awaited: j.spec.Kind == KindScrape,
		Render: page.Render, Actions: page.Actions, Screenshot: j.format == formatScreenshot,
		// A crawl that has not asked for the cache would only push out what scrapes put there.
		Cache: page.MaxAge > 0 || !j.explores(), MaxAge: time.Duration(page.MaxAge) * time.Second,
	}
}

func (j *job) delay(u scope.URL) time.Duration {
	return max(time.Duration(j.spec.DelayMS)*time.Millisecond, j.robots.delay(u))
}
