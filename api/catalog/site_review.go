package catalog

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/review"
)

// maxWarningsShown keeps a status short for a schema of hundreds of fields.
const maxWarningsShown = 12

func (c *Catalog) review(ctx context.Context, call *tool.Call, args jobArgs) (tool.Result, error) {
	r, err := c.Queue.Jobs.Review(ctx, call.Session.Holder(), args.Job)
	if err != nil {
		return tool.Result{}, err
	}
	var fields strings.Builder
	for _, pointer := range r.Order {
		f := r.Fields[pointer]
		samples, err := tool.JSON(f.Samples)
		if err != nil {
			return tool.Result{}, err
		}
		fmt.Fprintf(&fields, "%s: %d of %d filled, %d sure, %d distinct; %s\n", fieldName(pointer), f.Filled, f.Of, f.Sure, f.Distinct, samples)
	}
	text := warningLines(r.Warnings, len(r.Warnings)) + strings.TrimSpace(fmt.Sprintf("Job %s is %s, and %d pages gave data. %s", r.Job, r.State, r.Pages, r.Note))
	if len(r.Check) == 0 {
		return tool.Result{Text: text, Data: r}, nil
	}
	pages, err := jsonLines(r.Check)
	text += "\n" + tool.Untrusted(fields.String()+"\nPages to check:\n"+pages) +
		"\nCompare each page to check with its data, also where nothing warns: scrape with max_age reads a kept page. If any value is wrong or missing, " +
		"give all of these pages, corrected, as examples to reextract. Copy values as the page shows them, and give null where it has none. " +
		"Of a long list, the first few items will do."
	return tool.Result{Text: text, Data: r}, err
}

func fieldName(pointer string) string { return cmp.Or(pointer, "(all)") }

func warningLines(warnings []review.Warning, most int) (text string) {
	for _, w := range warnings[:min(len(warnings), most)] {
		text += fmt.Sprintf("Warning, %s %s: %s\n", fieldName(w.Field), w.Code, w.Message)
	}
	if len(warnings) > most {
		text += fmt.Sprintf("There are %d more warnings.\n", len(warnings)-most)
	}
	return text
}

func warningsNote(s queue.Status) string {
	text := warningLines(s.Warnings, maxWarningsShown)
	if text != "" && s.Filled != nil {
		text += "review gives the pages to correct.\n"
	}
	return text
}
