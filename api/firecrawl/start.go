package firecrawl

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// stored is what the front keeps with a job.
type stored struct {
	shape
	// URLs counts a batch's.
	URLs   int     `json:"urls,omitempty"`
	Clamps []clamp `json:"clamps,omitempty"`
	// Key is the digest of the request's idempotency key.
	Key string `json:"key,omitempty"`
}

// clamp is a warning that holds once the job has skipped a URL for a reason.
type clamp struct {
	Reason  string `json:"reason"`
	Warning string `json:"warning"`
}

// jobOptions are what a crawl and a batch share.
type jobOptions struct {
	spec    crawl.Spec
	page    *pageOptions
	webhook webhookOptions
	stored  stored
}

func newJobOptions(r *request, kind string) *jobOptions {
	return &jobOptions{spec: crawl.Spec{Kind: kind}, page: newPageOptions(r), webhook: webhookOptions{request: r}}
}

func (j *jobOptions) options() options {
	return options{"maxConcurrency": count(&j.spec.Concurrency, 0), "webhook": j.webhook.take}
}

// compile checks the job, and returns its URLs in canonical form.
func (j *jobOptions) compile(limits crawl.Limits) (urls []string, err error) {
	if j.spec.Page, j.stored.shape, err = j.page.compile(limits); err != nil {
		return nil, err
	}
	j.spec.Concurrency, j.spec.PageTimeoutMS = min(j.spec.Concurrency, crawl.MaxConcurrency), j.page.timeoutMS
	// Site evidence holds a page back until others have come, and clients expect each document at once. Only typed
	// values gain enough from it.
	j.spec.Page.SiteEvidence = new(j.spec.Page.Schema != nil)
	plan, err := crawl.CompileGiven(j.spec, limits)
	if err != nil {
		return nil, inTheirWords(err)
	}
	return plan.URLs(), nil
}

type startReply struct {
	Success     bool     `json:"success"`
	ID          string   `json:"id"`
	URL         string   `json:"url"`
	InvalidURLs []string `json:"invalidURLs,omitzero"`
	Warning     string   `json:"warning,omitempty"`
}

// start submits a job once the front may reach its URLs and its webhook's.
func (f *Front) start(ctx context.Context, c call, job *jobOptions, verdicts []egress.Verdict) (startReply, error) {
	hook, err := job.webhook.hook(job.stored.shape)
	if err != nil {
		return startReply{}, err
	}
	if hook != nil {
		verdicts = append(verdicts, f.Guard.JudgeAll(ctx, []string{hook.URL})...)
	}
	agent, err := f.agentJudged(ctx, c, verdicts)
	if err != nil {
		return startReply{}, err
	}
	if key := c.http.GetHeader("X-Idempotency-Key"); key != "" {
		job.stored.Key = fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
		f.keyed.Lock()
		defer f.keyed.Unlock()
		if err := f.refuseRepeat(ctx, job.stored.Key); err != nil {
			return startReply{}, err
		}
	}
	front, err := json.Marshal(job.stored)
	if err != nil {
		return startReply{}, err
	}
	status, err := f.jobs.Submit(ctx, agent, job.spec, queue.Terms{Detach: true, Webhook: hook, Front: front})
	if errcode.Of(err) == errcode.TooLarge { // too many jobs are active
		err = statusError{http.StatusTooManyRequests, err}
	}
	if err != nil {
		return startReply{}, err
	}
	id := uuidOf(status.Job)
	return startReply{Success: true, ID: id, URL: f.address(c.http, c.http.Request.URL.Path+"/"+id), Warning: job.stored.Warning}, nil
}

func (f *Front) refuseRepeat(ctx context.Context, key string) error {
	jobs, err := f.jobs.List(ctx)
	if at := slices.IndexFunc(jobs, func(job queue.Status) bool { return gjson.GetBytes(job.Front, "key").Str == key }); at >= 0 {
		return statusError{http.StatusConflict, invalid("x-idempotency-key", "was already used, for the job %s", uuidOf(jobs[at].Job))}
	}
	return err
}
