package queue

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema/review"
)

// PlacedReview is a review with the indexes of the rows to look at. A page whose row is not retained has none.
type PlacedReview struct {
	Review
	// Rows has the row of each page to check, by its URL.
	Rows map[string]int `json:"rows"`
	// Doubted has, for each field, the first of those rows in which it is missing or unsure.
	Doubted map[string]int `json:"doubted"`
	// Caveat is the part of the note that concerns the counts.
	Caveat string `json:"caveat,omitempty"`
	// Unrated says that the rows were stored without confidences, so that none counts as sure.
	Unrated bool `json:"unrated,omitempty"`
}

// PlaceReview reviews a job, and finds the rows of its pages to check.
func (js *Jobs) PlaceReview(ctx context.Context, a Agent, id string) (PlacedReview, error) {
	reviewed, err := js.Review(ctx, a, id)
	if err != nil {
		return PlacedReview{}, err
	}
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return PlacedReview{}, err
	}
	placed := PlacedReview{reviewed, map[string]int{}, map[string]int{}, reviewed.caveat, reviewed.unrated}
	err = dbretry.BrieflyDo(ctx, func() error {
		_, err := js.store.ledgerOf(job).Rows(ctx, id, FirstRetained, job.Rows, func(row []byte) bool {
			placed.add(query.ParseRow(row))
			return len(placed.Rows) < len(placed.Check)
		})
		return err
	})
	return placed, js.process.explain(id, err)
}

func (p *PlacedReview) add(row query.Row) {
	isRow := func(check review.Check) bool { return check.URL == row.URL }
	if _, found := p.Rows[row.URL]; found || row.Failed || row.Removed() || !slices.ContainsFunc(p.Check, isRow) {
		return
	}
	p.Rows[row.URL] = row.Index
	for pointer := range p.Fields {
		if _, found := p.Doubted[pointer]; !found && (row.Lacks(pointer) || row.IsUnsureOf(pointer)) {
			p.Doubted[pointer] = row.Index
		}
	}
}
