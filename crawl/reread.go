package crawl

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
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

// tree is a page as an example reads it.
func (r *Rereader) tree(ctx context.Context, url string, pinned bool) (tree *dom.Document, err error) {
	err = r.open(ctx, &pageVisit{aside: true, pinned: pinned}, url, func(_ *load.Content, doc *dom.Document) error {
		tree = doc
		return nil
	})
	return tree, err
}

// Outdated reports whether the job has a newer and different page than the one that its example at this address was given for.
func (r *Rereader) Outdated(ctx context.Context, url string) bool {
	var markup [2]bytes.Buffer
	for i := range markup {
		doc, err := r.tree(ctx, url, i == 0)
		if err != nil || html.Render(&markup[i], doc.Root) != nil {
			return false
		}
	}
	return !bytes.Equal(markup[0].Bytes(), markup[1].Bytes())
}

// Peers chooses, of the pages that were visited just before and after one, those that are built like it.
func (r *Rereader) Peers(ctx context.Context, url string) (peers []string) {
	const maxTried = 12
	looksAt := func(url string) (page looks, ok bool) {
		err := r.open(ctx, &pageVisit{}, url, func(p *load.Content, doc *dom.Document) error {
			page, ok = looks{p.URL.Host, site.LayoutOf(doc)}, len(p.Body) <= fetch.LargeBytes
			return nil
		})
		return page, ok && err == nil
	}
	pages := slices.DeleteFunc(slices.Clone(r.job.spec.Past.Pages), func(p PastPage) bool { return !p.Had || p.Found == foundUnsafely })
	at := slices.IndexFunc(pages, func(p PastPage) bool { return p.URL == url })
	own, ok := looksAt(url)
	for step, tried := 1, 0; ok && step < len(pages) && tried < maxTried && len(peers) < maxPeers; step++ {
		for _, i := range []int{at + step, at - step} {
			if i < 0 || i >= len(pages) || len(peers) == maxPeers {
				continue
			}
			tried++
			if page, ok := looksAt(pages[i].URL); ok && page.resembles(own) {
				peers = append(peers, pages[i].URL)
			}
		}
	}
	return peers
}

// Teach makes the rereader read as a reextract with these examples would, and returns the report on them.
func (r *Rereader) Teach(ctx context.Context, examples []Example) (report json.RawMessage, err error) {
	if len(examples) == 0 {
		return nil, r.use(nil)
	}
	var pages []schema.Example
	for _, example := range pinned(examples, r.job.spec.Page.Examples) {
		page, err := example.read(func(url string, pinned bool) (*dom.Document, error) { return r.tree(ctx, url, pinned) })
		if err != nil {
			return nil, errcode.Errorf(errcode.Describe(err).Code, "The example %s cannot be read: %v.", example.URL, err)
		}
		pages = append(pages, page)
	}
	lesson, err := r.job.Plan.reader.LearnContext(ctx, pages)
	if err != nil {
		return nil, err
	}
	return lesson.Report, r.use(lesson.Rules)
}
