package swarmtab

import (
	"context"
	"encoding/json"
)

// Records is a page of the records that a query matches.
type Records struct {
	// Rows is nil, and CSV set, when the query's format is csv.
	Rows       []json.RawMessage `json:"rows"`
	CSV        string            `json:"csv,omitempty"`
	Columns    []string          `json:"columns"`
	Total      int               `json:"total"`
	NextOffset *int              `json:"next_offset"`
	// IncompletePages and FailedPages count the pages that were left out, and EmptyPages the others that gave no value.
	IncompletePages int `json:"incomplete_pages,omitempty"`
	FailedPages     int `json:"failed_pages,omitempty"`
	EmptyPages      int `json:"empty_pages,omitempty"`
	// Released counts the job's rows that could no longer be read.
	Released int `json:"released"`
	// UnknownFields are those that the query names and no record has.
	UnknownFields []string `json:"unknown_fields,omitempty"`
}

// Rows queries a job's records. args may hold "select", "where", "sort", "distinct", "offset", "limit" and more.
func (c *Client) Rows(ctx context.Context, job string, args Args) (*Records, error) {
	return siteData[Records](ctx, c, "rows", withArgs(args, Args{"job": job}))
}
