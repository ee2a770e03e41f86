package firecrawl

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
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
	verdicts := f.judgeTyped(ctx, typed)
	bad := []string{}
	var firstProblem error
	for i, v := range verdicts {
		if v.Err == nil {
			at := len(job.spec.URLs)
			job.spec.URLs, verdicts[at] = append(job.spec.URLs, typed[i]), v
			continue
		}
		bad, firstProblem = append(bad, typed[i]), cmp.Or(firstProblem, invalid(fmt.Sprintf("urls[%d]", i), "%v", v.Err))
	}
	good := len(job.spec.URLs)
	if good == 0 || len(bad) > 0 && !lenient {
		return nil, firstProblem
	}
	if _, err := job.compile(limits); err != nil {
		return nil, err
	}
	job.stored.URLs = good
	reply, err := f.start(ctx, c, job, verdicts[:good])
	if lenient {
		reply.InvalidURLs = bad
	}
	return reply, err
}

// judgeTyped has a verdict for each URL as a client wrote it.
func (f *Front) judgeTyped(ctx context.Context, typed []string) []egress.Verdict {
	urls, problems := make([]string, len(typed)), make([]error, len(typed))
	for i, url := range typed {
		if urls[i], problems[i] = scope.Parse(url); scope.HoldsMask(url) {
			urls[i], problems[i] = "", scope.ErrMasked
		}
	}
	verdicts := f.Guard.JudgeAll(ctx, urls)
	for i, problem := range problems {
		verdicts[i].Err = cmp.Or(problem, verdicts[i].Err)
	}
	return verdicts
}
