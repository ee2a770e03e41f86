package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

type scrapeArgs struct {
	URL string `json:"url" required:"true" help:"the page"`
	pageArgs
	Offset int `json:"offset" min:"0" help:"characters of text to skip"`
}

// scrapedRow is a row cut to a window.
type scrapedRow struct {
	crawl.Row
	NextOffset *int `json:"next_offset"`
}

// scrapedEnvelope is the envelope together with its row's facts about the page.
type scrapedEnvelope struct {
	schema.Envelope
	URL      string          `json:"url"`
	FinalURL string          `json:"final_url,omitempty"`
	Status   int             `json:"status"`
	Rendered bool            `json:"rendered,omitempty"`
	Warnings []crawl.Warning `json:"warnings,omitempty"`
	Error    *errcode.Error  `json:"error,omitempty"`
	Refused  []string        `json:"refused,omitempty"`
	Cached   bool            `json:"cached,omitempty"`
	Learnt   json.RawMessage `json:"learnt,omitempty"`
	// Formats are as in a row, and NextOffset is set if one of them has more.
	Formats    map[string]json.RawMessage `json:"formats,omitempty"`
	NextOffset *int                       `json:"next_offset,omitempty"`
}

func (c *Catalog) scrape(ctx context.Context, call *tool.Call, args scrapeArgs) (tool.Result, error) {
	spec := crawl.Spec{Kind: crawl.KindScrape, URLs: []string{args.URL}, Page: args.options()}
	task, err := newSampling(call, spec.Page.Options, args.TokenBudget, args.MaxChars)
	if err != nil {
		return tool.Result{}, err
	}
	if task != nil {
		spec.Page = task.source(spec.Page)
	}
	spec.Page.MaxChars = 0 // the reply is a window on the whole text
	if err := c.prepare(ctx, call, spec); err != nil {
		return tool.Result{}, err
	}
	row, err := c.Queue.Calls.Scrape(ctx, call.Session.Agent(ctx), spec)
	if err != nil {
		return tool.Result{}, err
	}
	if task != nil && row.Error == nil {
		row.Text, _ = tool.Window(row.Text, args.Offset, len(row.Text)+1)
		if row, err = task.one(ctx, row); err != nil {
			return tool.Result{}, err
		}
	}
	return scrapeResult(row, args.Offset, args.MaxChars)
}

func scrapeResult(row crawl.Row, offset, maxChars int) (tool.Result, error) {
	row, next := window(row, row.Format == formatSummary, offset, maxChars)
	result := tool.Result{Text: describePage(row) + tool.More(next)}
	if row.Truncated && next == nil && !schema.IsJSON(row.Format) {
		result.Text += "\nThe page goes on past what was read. A selector reaches the rest of a long one, and expand stops at its limits and at a control that may act."
	}
	row.Truncated = row.Truncated || next != nil
	if row.Screenshot != nil {
		result.Image = &tool.Image{MIMEType: http.DetectContentType(row.Screenshot), Bytes: row.Screenshot}
		row.Screenshot = nil
	}
	if row.Format != schema.FormatJSON {
		result.Data = scrapedRow{row, next}
		return result, nil
	}
	data := scrapedEnvelope{
		URL: row.URL, FinalURL: row.FinalURL, Status: row.Status, Rendered: row.Rendered, Warnings: row.Warnings,
		Error: row.Error, Refused: row.Refused, Cached: row.Cached, Learnt: row.Learnt, Formats: row.Formats, NextOffset: next,
	}
	data.Missing, data.Sources = []string{}, map[string]schema.Source{}
	if row.Text != "" {
		if err := json.Unmarshal([]byte(row.Text), &data.Envelope); err != nil {
			return tool.Result{}, err
		}
	}
	data.Truncated = data.Truncated || row.Truncated && row.Formats != nil
	result.Data = data
	return result, nil
}

func describePage(row crawl.Row) string {
	heading := "No reply"
	if row.Status != 0 {
		heading = fmt.Sprintf("HTTP %d", row.Status)
	}
	return heading + refusedNote(row.Refused) + "\n" + tool.Untrusted(rowText(row)) + learntNote(row.Learnt)
}

// rowText formats a row for a model. All of it is untrusted, including the final URL.
func rowText(row crawl.Row) string {
	text := row.URL
	if row.FinalURL != "" {
		text += " -> " + row.FinalURL
	}
	if row.Error != nil {
		text += fmt.Sprintf("\nFailed, %s: %s", row.Error.Code, row.Error.Message)
	}
	return strings.TrimRight(text+rowWarnings(row.Warnings)+"\n"+row.Text, "\n") + formatsText(row)
}

func rowWarnings(warnings []crawl.Warning) (lines string) {
	for _, warning := range warnings {
		lines += "\nWarning: " + warning.Message
	}
	return lines
}

func refusedNote(origins []string) string {
	if len(origins) == 0 {
		return ""
	}
	return "\nRefused for lack of an allow_local grant: " + strings.Join(origins, ", ") + ". Name such an origin in a call to ask the owner for it."
}

func learntNote(report json.RawMessage) string {
	if len(report) == 0 {
		return ""
	}
	return "\nLearnt from the examples:\n" + tool.Untrusted(string(report))
}
