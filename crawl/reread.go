package crawl

import (
	"context"
	"encoding/json"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// ErrNotKept means that a page cannot be read again without asking its site.
var ErrNotKept = errcode.New(errcode.NotFound, "the page is not kept")

// A Rereader reads a job's kept pages one at a time, by the templates that the job learnt. It makes no request.
type Rereader struct{ job *job }

// NewRereader takes a job's spec with its Past, and an Env whose Before finds its pages.
func NewRereader(spec Spec, limits Limits, env load.Env) (*Rereader, error) {
	past := *spec.Past
	past.Replay, spec.Past, spec.Page.Formats = true, &past, nil
	plan, err := Compile(spec, limits)
	if err != nil {
		return nil, err
	}
	r := &Rereader{newJob(plan, Env{Env: env})}
	return r, r.use(past.Rules)
}

func (r *Rereader) use(rules json.RawMessage) error {
	j := r.job
	j.reader = j.Plan.reader
	if err := j.applyRules(rules); err != nil {
		return err
	}
	learnt := j.spec.Past.Templates
	j.templates.list.Store(nil)
	j.addTemplates(learnt)
	j.templates.learns, j.templates.inherited = len(learnt) > 0, len(learnt)
	return nil
}

// Options are the job's own.
func (r *Rereader) Options() PageOptions { return r.job.spec.Page }

// Shape is that of the job's data, or nil if it has none.
func (r *Rereader) Shape() *shape.Field { return r.job.reader.Shape() }

// Open calls use with a page's tree, and the reader that the page is read by. Neither may be kept.
func (r *Rereader) Open(ctx context.Context, url string, use func(*dom.Document, *schema.Reader) error) error {
	return r.open(ctx, &pageVisit{}, url, func(p *load.Content, doc *dom.Document) error {
		by := light{reader: r.job.reader}
		if page, past := r.job.looksOf(p), r.job.past[r.job.pageKey(url)]; page.layout != nil && past != nil {
			by, _ = r.job.knownLight(page, past)
		}
		return use(doc, by.reader)
	})
}

func (r *Rereader) open(ctx context.Context, v *pageVisit, url string, use func(*load.Content, *dom.Document) error) error {
	u, _ := scope.Split(url)
	page, err := r.job.findBefore(ctx, v, u.String())
	if err != nil {
		return err
	}
	p, err := r.job.loader.Replay(ctx, page, load.Request{URL: u, Address: url, Wants: load.TextBody})
	if p == nil {
		return ErrNotKept
	}
	defer p.Release()
	if err != nil {
		return err
	}
	doc, err := p.Document()
	if err != nil {
		return err
	}
	return use(p, doc)
}

// Teach makes the rereader read as a reextract with these examples would, and returns the report on them.
func (r *Rereader) Teach(ctx context.Context, examples []Example) (report json.RawMessage, err error) {
	if len(examples) == 0 {
		return nil, r.use(nil)
	}
	var pages []schema.Example
	for _, example := range pinned(examples, r.job.spec.Page.Examples) {
		err := r.open(ctx, &pageVisit{aside: true, pinned: example.Pinned}, example.URL, func(_ *load.Content, doc *dom.Document) error {
			pages = append(pages, schema.Example{Doc: doc, Data: example.Data, Pointed: example.Pointed})
			return nil
		})
		if err != nil {
			return nil, errcode.Errorf(errcode.Describe(err).Code, "The example %s cannot be read: %v.", example.URL, err)
		}
	}
	lesson, err := r.job.Plan.reader.LearnContext(ctx, pages)
	if err != nil {
		return nil, err
	}
	return lesson.Report, r.use(lesson.Rules)
}
