package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

const (
	// replyRowBytes is half of a reply, less a margin: the text repeats the rows.
	replyRowBytes = 1900 << 10
	// previewChars is how much of a row the text shows when the row alone fills a reply.
	previewChars = 20_000
)

type jobArgs struct {
	Job string `json:"job" required:"true" help:"the job's ID"`
}

type statusArgs struct {
	jobArgs
	Offset *int `json:"offset" min:"0" help:"index of the first row wanted; rows come only with offset or limit"`
	Limit  int  `json:"limit" min:"1" max:"1000" help:"rows wanted; 10 unless set"`
	Wait   int  `json:"wait" min:"0" max:"50" doc:"Seconds" help:"seconds to wait for the job to stop"`
}

func (c *Catalog) status(ctx context.Context, call *tool.Call, args statusArgs) (tool.Result, error) {
	agent := call.Session.Holder()
	if args.Offset == nil && args.Limit == 0 {
		return statusResult(c.Queue.Jobs.Wait(ctx, agent, args.Job, time.Duration(args.Wait)*time.Second))
	}
	if args.Wait > 0 {
		if _, err := c.Queue.Jobs.Wait(ctx, agent, args.Job, time.Duration(args.Wait)*time.Second); err != nil {
			return tool.Result{}, err
		}
	}
	offset := cmp.Or(args.Offset, new(queue.FirstRetained))
	return c.rowsResult(ctx, agent, args.Job, *offset, args.Limit)
}

func statusResult(status queue.Status, err error) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: describeStatus(status), Data: status}, nil
}

func (c *Catalog) rowsResult(ctx context.Context, agent queue.Agent, job string, offset, limit int) (tool.Result, error) {
	page, err := c.Queue.Jobs.Rows(ctx, agent, job, offset, limit, replyRowBytes)
	if err != nil {
		return tool.Result{}, err
	}
	data := queue.RowPage{Status: page.Status, Rows: []json.RawMessage{}, NextOffset: page.NextOffset}
	var rows strings.Builder
	room := replyRowBytes
	for _, raw := range page.Rows {
		var row crawl.Row
		if err := json.Unmarshal(raw, &row); err != nil {
			return tool.Result{}, err
		}
		if room -= tool.EscapedSize(raw); room < 0 {
			if len(data.Rows) > 0 {
				data.NextOffset = &row.Index
				break
			}
			row.Text, _ = tool.Window(row.Text, 0, previewChars)
			row.Text += "\n[The rest of this row is in structuredContent only.]"
		}
		data.Rows = append(data.Rows, raw)
		fmt.Fprintf(&rows, "#%d [%s] %s\n", row.Index, strings.TrimSpace(fmt.Sprint(row.Status, " ", row.Change)), rowText(row))
		if row.Truncated {
			rows.WriteString("[This row is truncated.]\n")
		}
	}
	text := describeStatus(page.Status)
	if len(data.Rows) > 0 {
		text += "\n" + tool.Untrusted(strings.TrimSuffix(rows.String(), "\n"))
	}
	if data.NextOffset == nil {
		text += "\nNo rows are left."
	} else {
		text += fmt.Sprintf("\nNext offset: %d.", *data.NextOffset)
	}
	return tool.Result{Text: text, Data: data}, nil
}

// describeState warns first when the rows are not the whole site.
func describeState(s queue.Status) string {
	switch {
	case s.State == ledger.Queued || s.State == ledger.Running:
		return strings.TrimSpace(fmt.Sprintf("Unfinished: job %s is %s, and more rows will come. %s", s.Job, s.State, s.Note))
	case s.State == ledger.Paused:
		return fmt.Sprintf("Unfinished: job %s is paused (%s). %s", s.Job, reasonOf(s), cmp.Or(s.Note, "Continue it with resume."))
	case s.State == ledger.Done && reasonOf(s) == string(crawl.StopLimit):
		return strings.TrimSpace(fmt.Sprintf("Stopped at its limit: job %s is done, but the site has more pages; crawl with a higher limit for them. %s", s.Job, s.Note))
	case s.State == ledger.Done:
		return strings.TrimSpace(fmt.Sprintf("Job %s is done. %s", s.Job, s.Note))
	}
	return strings.TrimSpace(fmt.Sprintf("Unfinished for good: job %s is %s (%s). Its rows stay readable. %s", s.Job, s.State, reasonOf(s), s.Note))
}

func reasonOf(s queue.Status) string { return *cmp.Or(s.Reason, new("")) }

// describeStatus gives the warnings first, unless it must say first that the rows are not all.
func describeStatus(s queue.Status) string {
	text := describeState(s) + "\n" + warningsNote(s)
	if s.State == ledger.Done && reasonOf(s) != string(crawl.StopLimit) {
		text = warningsNote(s) + describeState(s) + "\n"
	}
	text += fmt.Sprintf("%d pages visited, %d pending; %d rows (%d complete, %d failed), %d bytes retained from offset %d.",
		s.Visited, s.Pending, s.RowCount, s.Complete, s.Failed, s.Bytes, s.FirstOffset)
	if s.Archived > 0 {
		text += fmt.Sprintf(" %d pages are kept.", s.Archived)
	}
	if s.From != "" && s.Changes == nil {
		text += " It reads the pages that " + s.From + " kept, and fetches only those that are gone."
	}
	if c := s.Changes; c != nil {
		text += fmt.Sprintf("\nChanges: %d new, %d changed, %d same, %d removed.", c.New, c.Changed, c.Same, c.Removed)
	}
	text += tool.Counts("Skipped URLs", s.Skipped) + tool.Counts("Rows with each field", s.Filled) + refusedNote(s.Refused) + learntNote(s.Learnt)
	text += tool.Counts("Rows that warn of unread content", s.Warned) + skippedNote(s.Skipped, s.SkippedURLs, s.KeepFailures) + webhookNote(s.Webhook)
	if !s.RetryAt.IsZero() {
		text += "\nretry_at: " + s.RetryAt.Format(time.RFC3339) + "."
	}
	if s.Artifact != nil {
		text += "\nAll retained rows: " + s.Artifact.URI
	}
	return text
}
