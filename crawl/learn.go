package crawl

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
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
		loaded, err := example.read(func(url string, pinned bool) (*dom.Document, error) { return j.loadAside(ctx, url, pinned) })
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

// read gets an example's trees from open. A peer only informs the choice of rule, so one that cannot be read is left out.
func (e Example) read(open func(url string, pinned bool) (*dom.Document, error)) (schema.Example, error) {
	doc, err := open(e.URL, e.Pinned)
	if err != nil {
		return schema.Example{}, err
	}
	example := schema.Example{Doc: doc, Data: e.Data, Pointed: e.Pointed}
	for _, url := range e.Peers {
		if peer, err := open(url, false); err == nil {
			example.Peers = append(example.Peers, peer)
		}
	}
	return example, nil
}

// loadAside keeps the tree but releases its parser slot, or the examples could deadlock waiting for slots.
func (j *job) loadAside(ctx context.Context, url string, pinned bool) (*dom.Document, error) {
	u, _ := scope.Split(url)
	v := pageVisit{aside: true, pinned: pinned}
	p, err := j.load(ctx, &v, load.Request{URL: u, Address: url, Wants: load.TextBody})
	defer j.keepPage(ctx, &v, u.String())
	defer p.Release()
	if err != nil {
		return nil, err
	}
	return p.Document()
}

func (j *job) applyRules(rules json.RawMessage) (err error) {
	if len(rules) > 0 {
		j.reader, err = j.reader.Taught(rules)
	}
	return err
}
