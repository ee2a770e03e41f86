package firecrawl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// A page of a job's documents has at most pageDocuments. It has fewer to keep its rows within pageBytes, but at least one.
const pageDocuments, pageBytes = 100, 8 << 20

// The states of a job.
const (
	scraping  = "scraping"
	completed = "completed"
	failed    = "failed"
	cancelled = "cancelled"
)

var errNoJob = statusError{http.StatusNotFound, errcode.New(errcode.NotFound,
	"There is no such job. Results are kept for 24 hours, or less when newer ones need their room.")}

// job is one of the front's as of one moment.
type job struct {
	queue.Status
	stored stored
	gaps   []gap
}

func (j job) documents() int { return j.RowCount - len(j.gaps) }

func stateOf(s queue.Status) string {
	return cmp.Or(map[ledger.State]string{ledger.Done: completed, ledger.Failed: failed, ledger.Cancelled: cancelled}[s.State], scraping)
}

// failureOf says why a job ended without completing, or is "".
func failureOf(s queue.Status) string {
	switch s.State {
	case ledger.Cancelled:
		return "The job was cancelled."
	case ledger.Failed:
		return cmp.Or(s.Note, *cmp.Or(s.Reason, new("The job failed.")))
	}
	return ""
}

// find takes a job's UUID. A crawl's and a batch's routes both find either, since the v1 watcher knows only the first.
func (f *Front) find(ctx context.Context, id string) (j job, err error) {
	own, ok := jobOf(id)
	if !ok {
		return j, errNoJob
	}
	if j.Status, err = f.jobs.Status(ctx, own); err == nil {
		j.gaps, err = f.indexes.of(own).gapsOf(ctx, f.Queue.Jobs, j.Status)
	}
	if err != nil {
		return j, readingError(err)
	}
	return j, json.Unmarshal(j.Front, &j.stored)
}

// readingError gives no 5xx for what will never pass, since the JS client would poll for ever.
func readingError(err error) error {
	switch errcode.Of(err) {
	case errcode.NotFound:
		return errNoJob
	case errcode.CheckpointInvalid:
		return statusError{http.StatusConflict, err}
	}
	return err
}

// page returns up to limit documents, after the first skip.
func (f *Front) page(ctx context.Context, j job, skip, limit int) ([]document, error) {
	count := min(limit, pageDocuments, j.documents()-skip)
	if count <= 0 {
		return []document{}, nil
	}
	from, last := rowOfDocument(j.gaps, skip), rowOfDocument(j.gaps, skip+count-1)
	rows, err := f.Queue.Jobs.Rows(ctx, queue.Owner(), j.Job, from, last-from+1, pageBytes)
	if err != nil {
		return nil, readingError(err)
	}
	return j.stored.documentsOf(rows.Rows)
}

type statusReply struct {
	Success     bool       `json:"success"`
	Status      string     `json:"status"`
	Completed   int        `json:"completed"`
	Total       int        `json:"total"`
	CreditsUsed int        `json:"creditsUsed"`
	ExpiresAt   string     `json:"expiresAt"`
	Next        string     `json:"next,omitempty"`
	Error       string     `json:"error,omitempty"`
	Warning     string     `json:"warning,omitempty"`
	Data        []document `json:"data"`
}

func (j job) reply(docs []document) statusReply {
	reply := statusReply{
		Success: true, Status: stateOf(j.Status), Completed: j.documents(), Total: j.documents(), CreditsUsed: j.documents(),
		ExpiresAt: queue.FrontExpiry(j.Status, time.Now()).UTC().Format("2006-01-02T15:04:05.000Z"), Warning: j.warning(), Data: docs,
	}
	switch reply.Status {
	case scraping:
		reply.Total = max(j.RowCount+j.Pending, j.stored.URLs) - len(j.gaps)
	case failed:
		reply.Error = failureOf(j.Status)
	}
	return reply
}

func (j job) warning() string {
	warnings := []string{j.stored.Warning}
	for _, clamp := range j.stored.Clamps {
		if j.Skipped[clamp.Reason] > 0 {
			warnings = append(warnings, clamp.Warning)
		}
	}
	if len(j.gaps) > 0 {
		warnings = append(warnings, fmt.Sprintf("Pages that gave no document are listed under errors: %d.", len(j.gaps)))
	}
	switch j.State {
	case ledger.Paused:
		warnings = append(warnings, "The job is held up.", queue.FrontHoldUp(j.Status))
	case ledger.Queued, ledger.Done:
		warnings = append(warnings, j.Note)
	}
	return sentences(warnings...)
}

func (f *Front) status(c *gin.Context) (any, error) {
	skip, skipErr := queryNumber(c, "skip", 0, 0)
	limit, limitErr := queryNumber(c, "limit", 1, pageDocuments)
	if err := cmp.Or(skipErr, limitErr); err != nil {
		return nil, err
	}
	j, err := f.find(c.Request.Context(), c.Param("id"))
	if err != nil {
		return nil, err
	}
	docs, err := f.page(c.Request.Context(), j, skip, limit)
	reply := j.reply(docs)
	if next := skip + len(docs); next < j.documents() {
		if reply.Next = f.address(c, fmt.Sprintf("%s?skip=%d", c.Request.URL.Path, next)); limit < pageDocuments {
			reply.Next += "&limit=" + strconv.Itoa(limit)
		}
	}
	return reply, err
}

func queryNumber(c *gin.Context, name string, least, standard int) (int, error) {
	if c.Query(name) == "" {
		return standard, nil
	}
	number, err := strconv.Atoi(c.Query(name))
	if err != nil || number < least {
		return 0, invalid(name, "must be a whole number, at least %d", least)
	}
	return number, nil
}
