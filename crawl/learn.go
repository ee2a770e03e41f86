package crawl

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// learn reads the example pages, once, before the job's first page.
func (j *job) learn(ctx context.Context) (rules, report json.RawMessage, err error) {
	if len(j.spec.Page.Examples) == 0 {
		return nil, nil, nil
	}
	if past := j.spec.Past; past != nil && past.Rules != nil {
		return past.Rules, past.Learnt, nil
	}
	var examples []schema.Example
	for i, example := range j.spec.Page.Examples {
		loaded, err := j.loadExample(ctx, example)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if err != nil {
			return nil, nil, errcode.Errorf(errcode.Describe(err).Code, "examples[%d].url could not be read: %v", i, err)
		}
		examples = append(examples, loaded)
	}
	lesson, err := j.learnInTime(ctx, examples)
	j.learnt = lesson.Report
	return lesson.Rules, lesson.Report, err
}

// learnInTime gives a scrape, whose caller is waiting, the time of one page. A job has no limit, or the load on the
// machine would decide whether it runs.
func (j *job) learnInTime(ctx context.Context, examples []schema.Example) (schema.Lesson, error) {
	if j.spec.Kind != KindScrape {
		return j.reader.LearnContext(ctx, examples)
	}
	timed, cancel := context.WithTimeout(ctx, j.limits.PageTimeout)
	defer cancel()
	lesson, err := j.reader.LearnContext(timed, examples)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = errcode.New(errcode.Timeout,
			"learning from the examples took too long; use batch, which has no such limit, or smaller examples, or the owner can raise page_seconds")
	}
	return lesson, err
}

// loadExample keeps the tree but releases its parser slot, or the examples could deadlock waiting for slots.
func (j *job) loadExample(ctx context.Context, example Example) (schema.Example, error) {
	u, _ := scope.Split(example.URL)
	v := pageVisit{aside: true, pinned: example.Pinned}
	p, err := j.load(ctx, &v, load.Request{URL: u, Address: example.URL, Wants: load.TextBody})
	defer j.keepPage(ctx, &v, u.String())
	defer p.Release()
	if err != nil {
		return schema.Example{}, err
	}
	doc, err := p.Document()
	return schema.Example{Doc: doc, Data: example.Data, Pointed: example.Pointed}, err
}

func (j *job) applyRules(rules json.RawMessage) (err error) {
	if len(rules) > 0 {
		j.reader, err = j.reader.Taught(rules)
	}
	return err
}
