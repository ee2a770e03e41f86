package crawl

import (
	"time"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

// Env is what a job runs with.
type Env struct {
	load.Env
	// Window is how many pages may be in progress or waiting to commit; zero is the default. A window of one identifies
	// a page that crashes the process.
	Window int
	// NoLookAhead keeps a row from waiting for later pages, so that the rows before such a page are saved. Rows may then differ.
	NoLookAhead bool
	// Unresumable says that nobody can resume the run, so a failure of the space's proxy is its error and not a pause.
	Unresumable bool
	// Keeping is asked at each checkpoint whether pages are still to be kept. With nil, none is.
	Keeping func() bool
	// OnChange, if set, is told of each changed page. Many goroutines call it.
	OnChange func(url string, was Earlier)
	// OnPanic, if set, is given the stack of a panic that failed one page.
	OnPanic func(stack []byte)
}

// loadOptions returns the plan's options for loading each page.
func (j *job) loadOptions() load.Options {
	page := j.spec.Page
	return load.Options{
		Timeout: j.limits.PageTimeout, MaxBodyBytes: j.limits.MaxBodyBytes,
		Concurrency: j.spec.Concurrency, Delay: j.delay, Awaited: j.spec.Kind == KindScrape, Extracts: j.format == formatJSON,
		Render: page.Render, Actions: page.Actions, Expand: page.expands(),
		Screenshot: j.takesPictures(), ReadsFiles: len(page.Formats) > 0,
		MaxAge: time.Duration(page.MaxAge) * time.Second,
	}
}

func (j *job) delay(u scope.URL) time.Duration {
	return max(time.Duration(j.spec.DelayMS)*time.Millisecond, j.robots.delay(u))
}
