package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/review"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// Review says how far a job's extracted data can be trusted, and which pages to correct.
type Review struct {
	Job   string       `json:"job"`
	State ledger.State `json:"state"`
	// Pages counts the pages that gave data.
	Pages int `json:"pages"`
	review.Report
	// Note says what the review lacks.
	Note string `json:"note,omitempty"`

	caveat  string
	unrated bool
}

// Review reviews a job as of its last checkpoint.
func (js *Jobs) Review(ctx context.Context, a Agent, id string) (Review, error) {
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return Review{}, err
	}
	var rows *review.Recount
	var spec crawl.Spec
	err = dbretry.BrieflyDo(ctx, func() (err error) {
		if spec, err = js.store.ledgerOf(job).Spec(ctx, id); err != nil {
			return err
		}
		root, err := shapeOf(id, spec)
		if err != nil {
			return err
		}
		rows = review.NewRecount(root)
		return js.store.eachRow(ctx, job, func(row crawl.Row) {
			var envelope schema.Envelope
			if row.Index < job.Rows && json.Unmarshal([]byte(row.Text), &envelope) == nil { // a failed or removed page has none
				rows.Add(row.URL, &envelope)
			}
		})
	})
	if err != nil {
		return Review{}, js.process.explain(id, err)
	}
	var notes []string
	head := job.Head
	unrated := head.Review == nil || head.Review.Pages < rows.Tally.Pages
	if unrated {
		if head.Review = &rows.Tally; rows.Tally.Pages > 0 {
			notes = append(notes, "These rows were stored without confidences or alternatives; a reextract gives those.")
		}
	}
	r := Review{Job: id, State: job.State, Pages: head.Review.Pages, Report: head.Review.Report(head.Warnings(job.State == ledger.Done), rows)}
	if rows.Tally.Pages < r.Pages {
		notes = append(notes, fmt.Sprintf("Only %d of these pages have a retained row, so distinct may be too low.", rows.Tally.Pages))
	}
	r.caveat, r.unrated = strings.Join(notes, " "), unrated
	if spec.Page.Schema == nil {
		notes = append(notes, "This job has CSS fields, which take no examples: correct the selectors, and reextract with those.")
	}
	if r.Shortened {
		notes = append(notes, "In check, long data has only its first items and the values that fit, which is enough for an example.")
	}
	r.Note = strings.Join(notes, " ")
	return r, nil
}

func shapeOf(id string, spec crawl.Spec) (*shape.Field, error) {
	if spec.Page.Schema == nil && spec.Page.Fields == nil {
		return nil, errcode.Errorf(errcode.InvalidArguments, "job: %s read its pages as %s, and has no fields to review; give it a schema with reextract",
			id, cmp.Or(spec.Page.Format, schema.FormatMarkdown))
	}
	reader, err := schema.Compile(schema.Options{Schema: spec.Page.Schema, Fields: spec.Page.Fields, Items: spec.Page.Items})
	if err != nil {
		return nil, err
	}
	return reader.Shape(), nil
}
