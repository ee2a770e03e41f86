package query

import (
	"cmp"
	"fmt"

	"github.com/swarmtab/swarmtab/schema"
)

const defaultLimit = 20

// Result is one page of the records that match.
type Result struct {
	Rows       []Record `json:"rows"`
	Total      int      `json:"total"`
	NextOffset *int     `json:"next_offset"`
	// Columns names the selected fields of the schema and of all the job's records, so that every
	// page has the same CSV header.
	Columns []string `json:"columns"`
	// Incomplete and Failed count the pages that were left out, and Empty the others that gave no value.
	Incomplete int `json:"incomplete_pages,omitempty"`
	Failed     int `json:"failed_pages,omitempty"`
	Empty      int `json:"empty_pages,omitempty"`
	// Released counts the rows that could no longer be read.
	Released int `json:"released"`
	// Unknown lists the fields that the query names and no record has.
	Unknown []string `json:"unknown_fields,omitempty"`
}

// Scan answers a query from rows given one at a time. It holds little more
// than the records up to the end of the page.
type Scan struct {
	query   Query
	layout  Layout
	columns columnSet
	repeats func(rank) bool
	kept    []ranked[Record]
	result  Result
}

// NewScan checks a query and starts to answer it. The layout gives the result its columns.
func NewScan(q Query, layout Layout) (*Scan, error) {
	if err := q.Check(); err != nil {
		return nil, err
	}
	q.Limit = cmp.Or(q.Limit, defaultLimit)
	return &Scan{query: q, layout: layout, repeats: q.repeats()}, nil
}

// Add takes the next row, as status gives it.
func (s *Scan) Add(rowJSON []byte) error {
	row := ParseRow(rowJSON)
	switch {
	case row.Format != schema.FormatJSON:
		return &schema.ArgError{Arg: "job", Problem: fmt.Sprintf(
			"its rows are %s, not extracted records: read them with status or export, or run the job with a schema or fields", row.Format)}
	case row.Failed:
		s.result.Failed++
	case row.Removed():
	case row.Incomplete && !s.query.Incomplete:
		s.result.Incomplete++
	default:
		records := Flatten(row.URL, row.envelope, s.query.Each)
		if len(records) == 0 {
			if s.result.Empty++; s.query.Blanks {
				records = []Record{{text(URLField, row.URL)}}
			}
		}
		for _, record := range records {
			s.consider(append(record, row.remarks()...))
		}
	}
	return nil
}

func (s *Scan) consider(record Record) {
	q := s.query
	s.columns.add(record)
	if !q.admits(record) {
		return
	}
	r, place := q.rank(record), s.result.Total
	repeated := s.repeats(r)
	if !repeated {
		s.result.Total++
	}
	if len(q.Sort) == 0 && (repeated || !q.inWindow(place)) {
		return
	}
	s.kept = append(s.kept, ranked[Record]{r, s.project(record)})
	if len(s.kept)/2-q.Offset > q.Limit {
		s.kept = ordered(q, s.kept)
		s.kept = s.kept[:min(q.Offset+q.Limit, len(s.kept))]
	}
}

func (s *Scan) project(record Record) Record {
	if len(s.query.Select) == 0 {
		return record
	}
	var own columnSet
	own.add(record)
	var chosen Record
	for _, column := range selected(own.arrange(nil, nil), s.query.Select) {
		if value := record.Get(column.Name); value != nil {
			chosen = append(chosen, Field{column.Name, value})
		}
	}
	return chosen
}

// Result ends the scan.
func (s *Scan) Result() Result {
	page := s.kept
	if len(s.query.Sort) > 0 {
		page = ordered(s.query, page)
		page = page[min(s.query.Offset, len(page)):]
	}
	result := s.result
	result.Rows = []Record{}
	bytes := 0
	for _, c := range page[:min(s.query.Limit, len(page))] {
		encoded, _ := c.item.MarshalJSON()
		if bytes += len(encoded) + 1; s.query.MaxBytes > 0 && bytes > s.query.MaxBytes && len(result.Rows) > 0 {
			break
		}
		result.Rows = append(result.Rows, c.item)
	}
	if next := s.query.Offset + len(result.Rows); next < result.Total {
		result.NextOffset = &next
	}
	result.Columns = Names(selected(s.columns.arrange(s.layout.Columns, nil), s.query.Select))
	if len(s.columns.names) > 0 {
		result.Unknown = s.query.unknown(s.columns.names)
	}
	return result
}
