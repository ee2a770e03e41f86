package catalog

import (
	"context"
	"fmt"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

type webhookArgs struct {
	Webhook *hookArgs `json:"webhook" doc:"events: job.paused, job.ended, monitor.changed; job.rows if named" help:"where to POST the job's or the monitor's events"`
}

type hookArgs struct {
	URL    string   `json:"url" required:"true" help:"the receiver"`
	Secret string   `json:"secret" help:"whsec_ and a key in base64, to sign as Standard Webhooks specifies"`
	Events []string `json:"events" help:"job.rows, job.paused, job.ended or monitor.changed; all but job.rows unless set"`
}

// hook returns nil unless a webhook was given.
func (a webhookArgs) hook() *webhook.Hook {
	if a.Webhook == nil {
		return nil
	}
	return &webhook.Hook{URL: a.Webhook.URL, Secret: a.Webhook.Secret, Events: a.Webhook.Events}
}

// prepareWithHook is prepare for work that may have a checked webhook, whose receiver is admitted as a page is.
func (c *Catalog) prepareWithHook(ctx context.Context, call *tool.Call, spec crawl.Spec, hook *webhook.Hook) error {
	if err := c.prepare(ctx, call, spec); err != nil || hook == nil {
		return err
	}
	return c.admit(ctx, call, hook.URL)
}

// webhookNote starts with a line break, unless it is empty.
func webhookNote(tally *webhook.Tally) string {
	if tally == nil {
		return ""
	}
	text := fmt.Sprintf("\nWebhook events: %d delivered, %d waiting", tally.Delivered, tally.Waiting)
	if tally.Dropped > 0 {
		text += fmt.Sprintf(", %d dropped", tally.Dropped)
	}
	if tally.LastError != "" {
		text += "; " + tally.LastError
	}
	return text + "."
}
