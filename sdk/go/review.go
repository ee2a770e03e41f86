package swarmtab

import (
	"context"
	"encoding/json"
)

// Review says how far a job's extracted data can be trusted, and which pages to correct.
type Review struct {
	Job   string `json:"job"`
	State string `json:"state"`
	// Pages counts the pages that gave data.
	Pages int `json:"pages"`
	// Fields are by JSON pointer, with "*" for any record of a list.
	Fields map[string]FieldReview `json:"fields"`
	// Check holds up to five pages, those that would teach most.
	Check    []PageToCheck `json:"check"`
	Warnings []Warning     `json:"warnings"`
	// Note says what the review lacks.
	Note string `json:"note,omitempty"`
}

// FieldReview says how one field fared.
type FieldReview struct {
	// Filled counts the values, and Of the pages, or the records, that could have one.
	Filled   int `json:"filled"`
	Of       int `json:"of"`
	Distinct int `json:"distinct"`
	// Sure counts the values whose confidence is 0.9 or more.
	Sure     int               `json:"sure"`
	Samples  []json.RawMessage `json:"samples"`
	Warnings []Warning         `json:"warnings"`
}

// PageToCheck is a page to compare with its Data. Once that is corrected, it is one of Reextract's "examples".
type PageToCheck struct {
	URL  string          `json:"url"`
	Data json.RawMessage `json:"data"`
	// Alternatives are other values that the page offered, by JSON pointer, best first.
	Alternatives map[string][]json.RawMessage `json:"alternatives"`
}

// Warning is a reason to doubt a field.
type Warning struct {
	// Field is a JSON pointer. It is empty for the pages as a whole.
	Field string `json:"field"`
	// Code is constant, duplicate, sparse, unsure, mixed or drift.
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Review reviews a job that has a schema, running or not.
func (c *Client) Review(ctx context.Context, job string) (*Review, error) {
	return siteData[Review](ctx, c, "review", Args{"job": job})
}
