package catalog

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxSampledPages keeps a collection within one call.
const maxSampledPages = 16

// collectSampled gathers a few pages as Markdown, has the client's model read
// them, and records the answers as a job that is already done.
func (c *Catalog) collectSampled(ctx context.Context, call *tool.Call, spec crawl.Spec, task *sampling) (tool.Result, error) {
	if len(spec.URLs) > maxSampledPages {
		return tool.Result{}, tool.Invalid("urls", "a sampled batch takes at most %d pages; leave out token_budget for more", maxSampledPages)
	}
	if spec.Limit > maxSampledPages {
		return tool.Result{}, tool.Invalid("limit", "a sampled crawl takes at most %d pages; leave out token_budget for more", maxSampledPages)
	}
	if spec.Kind == crawl.KindCrawl {
		spec.Limit = cmp.Or(spec.Limit, maxSampledPages)
	}
	maxChars := spec.Page.MaxChars
	spec.Page, spec.NoArchive = task.source(spec.Page), true
	ctx, cancel := context.WithTimeout(ctx, tool.SamplingTime)
	defer cancel()

	pages, reason, err := c.gather(ctx, call, spec)
	if err != nil {
		return tool.Result{}, err
	}
	rows, err := task.all(ctx, pages)
	if err != nil {
		return tool.Result{}, err
	}
	for i, row := range rows {
		if maxChars > 0 {
			cut, next := window(row, true, 0, maxChars)
			rows[i].Formats, rows[i].Truncated = cut.Formats, row.Truncated || next != nil
		}
	}
	agent := call.Session.Holder()
	status, err := c.Queue.Jobs.Record(ctx, agent, spec.Kind, spec.URLs[0], rows, reason)
	if err != nil {
		return tool.Result{}, err
	}
	return c.rowsResult(ctx, agent, status.Job, 0, maxSampledPages)
}

// gather runs a small job to its end and returns its rows, leaving no job behind.
func (c *Catalog) gather(ctx context.Context, call *tool.Call, spec crawl.Spec) (_ []crawl.Row, reason string, _ error) {
	status, err := c.submit(ctx, call, spec, termsArgs{})
	if err != nil {
		return nil, "", err
	}
	agent, job := call.Session.Holder(), status.Job
	defer func() { _ = c.Queue.Jobs.Delete(context.WithoutCancel(ctx), agent, job) }() // at worst it stays listed
	if status, err = c.Queue.Jobs.Wait(ctx, agent, job, tool.SamplingTime); err != nil {
		return nil, "", err
	}
	if status.State != ledger.Done {
		return nil, "", errcode.Errorf(errcode.Network, "The pages could not be collected, so nothing was sampled. %s", describeState(status))
	}
	page, err := c.Queue.Jobs.Rows(ctx, agent, job, 0, maxSampledPages, 0)
	if err != nil {
		return nil, "", err
	}
	rows := make([]crawl.Row, len(page.Rows))
	for i, raw := range page.Rows {
		if err := json.Unmarshal(raw, &rows[i]); err != nil {
			return nil, "", err
		}
	}
	return rows, reasonOf(status), nil
}
