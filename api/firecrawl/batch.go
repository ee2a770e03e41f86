package firecrawl

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

const batchRoute = "batch/scrape"

func (f *Front) batch(ctx context.Context, c call) (any, error) {
	job := newJobOptions(c.request, crawl.KindBatch)
	lenient := c.version == v2
	var typed []string
	addURL := func(name string, value gjson.Result) error {
		typed = append(typed, value.Str)
		return text(new(string))(name, value)
	}
	err := c.read("", c.body, job.page.options().with(job.options()).with(options{
		"urls": each(addURL), "ignoreInvalidURLs": flag(&lenient),
	}))
	if err != nil {
		return nil, err
	}
	limits := f.Queue.Limits()
	if len(typed) == 0 || len(typed) > limits.MaxPages {
		return nil, invalid("urls", "must hold 1 to %d URLs (the owner's max_crawl_pages), not %d", limits.MaxPages, len(typed))
	}
	urls, verdicts := f.judgeTyped(ctx, typed)
	bad := []string{}
	var firstProblem error
	for i, v := range verdicts {
		if v.err == nil {
			at := len(job.spec.URLs)
			job.spec.URLs, urls[at], verdicts[at] = append(job.spec.URLs, typed[i]), urls[i], v
			continue
		}
		bad, firstProblem = append(bad, typed[i]), cmp.Or(firstProblem, invalid(fmt.Sprintf("urls[%d]", i), "%v", v.err))
	}
	good := len(job.spec.URLs)
	if good == 0 || len(bad) > 0 && !lenient {
		return nil, firstProblem
	}
	if _, err := job.compile(limits); err != nil {
		return nil, err
	}
	job.stored.URLs = good
	reply, err := f.start(ctx, c, job, urls[:good], verdicts[:good])
	if lenient {
		reply.InvalidURLs = bad
	}
	return reply, err
}

// judgeTyped is judge for URLs as a client wrote them, and gives their canonical forms too.
func (f *Front) judgeTyped(ctx context.Context, typed []string) ([]string, []verdict) {
	urls, problems := make([]string, len(typed)), make([]error, len(typed))
	for i, url := range typed {
		urls[i], problems[i] = scope.Parse(url)
	}
	verdicts := f.judge(ctx, urls)
	for i, problem := range problems {
		verdicts[i].err = cmp.Or(problem, verdicts[i].err)
	}
	return urls, verdicts
}
