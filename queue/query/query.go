package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema"
)

const (
	defaultLimit = 20
	// maxTerms bounds each of select, where and sort.
	maxTerms = 200
)

// Query says which records are wanted.
type Query struct {
	// Select names fields, or objects for all their fields. Empty selects all.
	Select []string
	// Where holds conditions that must all hold.
	Where []Condition
	// Sort names fields, with a leading "-" for descending. Ties keep row order.
	Sort []string
	// Each names the list whose items are the records; see Flatten.
	Each string
	// Incomplete admits the records of incomplete envelopes.
	Incomplete bool
	// Limit is 20 when zero. The caller bounds it.
	Offset, Limit int
	// MaxBytes, unless zero, shortens a page whose JSON would be larger.
	MaxBytes int
}

// Result is one page of the records that match.
type Result struct {
	Rows       []Record `json:"rows"`
	Total      int      `json:"total"`
	NextOffset *int     `json:"next_offset"`
	// Columns names the selected fields of all the job's records, so that every
	// page has the same CSV header.
	Columns []string `json:"columns"`
	// Incomplete and Failed count the pages that were left out.
	Incomplete int `json:"incomplete_pages,omitempty"`
	Failed     int `json:"failed_pages,omitempty"`
	// Unknown lists the fields that the query names and no record has.
	Unknown []string `json:"unknown_fields,omitempty"`
}

// Scan answers a query from rows given one at a time. It holds little more
// than the records up to the end of the page.
type Scan struct {
	query   Query
	columns columnSet
	kept    []candidate
	result  Result
}

type candidate struct {
	record Record
	keys   []sortKey
}

// NewScan checks a query and starts to answer it.
func NewScan(q Query) (*Scan, error) {
	for arg, terms := range map[string]int{"select": len(q.Select), "where": len(q.Where), "sort": len(q.Sort)} {
		if terms > maxTerms {
			return nil, &schema.ArgError{Arg: arg, Problem: fmt.Sprintf("may have at most %d entries", maxTerms)}
		}
	}
	for i, condition := range q.Where {
		if problem := condition.problem(); problem != "" {
			return nil, &schema.ArgError{Arg: fmt.Sprintf("where[%d]", i), Problem: problem}
		}
	}
	switch {
	case q.Offset < 0:
		return nil, &schema.ArgError{Arg: "offset", Problem: "may not be negative"}
	case q.Limit < 0:
		return nil, &schema.ArgError{Arg: "limit", Problem: "may not be negative"}
	case slices.Contains(q.Select, ""):
		return nil, &schema.ArgError{Arg: "select", Problem: "holds an empty field name"}
	case slices.Contains(q.Sort, "") || slices.Contains(q.Sort, "-"):
		return nil, &schema.ArgError{Arg: "sort", Problem: "holds an empty field name"}
	}
	q.Limit = cmp.Or(q.Limit, defaultLimit)
	return &Scan{query: q}, nil
}

// Add takes the next row, as status gives it.
func (s *Scan) Add(rowJSON []byte) error {
	row := gjson.ParseBytes(rowJSON)
	if format := row.Get("format").Str; format != "json" {
		return &schema.ArgError{Arg: "job", Problem: fmt.Sprintf(
			"its rows are %s, not extracted records: read them with status, or run the job with a schema or fields", format)}
	}
	envelope := row.Get("text").Str
	switch {
	case row.Get("error").Exists():
		s.result.Failed++
	case isRemoved(row):
	case !s.query.Incomplete && !gjson.Get(envelope, "complete").Bool():
		s.result.Incomplete++
	default:
		for _, record := range withRowFields(row, Flatten(row.Get("url").Str, envelope, s.query.Each)) {
			s.consider(record)
		}
	}
	return nil
}

func (s *Scan) consider(record Record) {
	s.columns.add(record)
	for _, condition := range s.query.Where {
		if !condition.holds(record) {
			return
		}
	}
	place := s.result.Total
	s.result.Total++
	if len(s.query.Sort) == 0 && (place < s.query.Offset || place-s.query.Offset >= s.query.Limit) {
		return
	}
	c := candidate{record: s.project(record)}
	for _, term := range s.query.Sort {
		c.keys = append(c.keys, newSortKey(record.Get(strings.TrimPrefix(term, "-"))))
	}
	s.kept = append(s.kept, c)
	if len(s.kept)/2-s.query.Offset > s.query.Limit {
		s.sort()
		s.kept = s.kept[:s.query.Offset+s.query.Limit]
	}
}

func (s *Scan) project(record Record) Record {
	if len(s.query.Select) == 0 {
		return record
	}
	var chosen Record
	for _, name := range s.selected(Columns([]Record{record})) {
		if value := record.Get(name); value != nil {
			chosen = append(chosen, Field{name, value})
		}
	}
	return chosen
}

// selected returns the names that Select stands for among names, then those of the page.
func (s *Scan) selected(names []string) []string {
	var chosen []string
	ofPage := slices.DeleteFunc(slices.Clone(pageFields), func(name string) bool { return name != URLField && !slices.Contains(names, name) })
	for _, wanted := range slices.Concat(s.query.Select, ofPage) {
		matches := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !within(name, wanted) })
		if len(matches) == 0 {
			matches = []string{wanted}
		}
		for _, name := range matches {
			if !slices.Contains(chosen, name) {
				chosen = append(chosen, name)
			}
		}
	}
	return chosen
}

func (s *Scan) sort() {
	slices.SortStableFunc(s.kept, func(a, b candidate) int {
		for i, term := range s.query.Sort {
			if order := a.keys[i].compare(b.keys[i], term[0] == '-'); order != 0 {
				return order
			}
		}
		return 0
	})
}

// Result ends the scan.
func (s *Scan) Result() Result {
	page := s.kept
	if len(s.query.Sort) > 0 {
		s.sort()
		page = page[min(s.query.Offset, len(page)):]
	}
	result := s.result
	result.Rows = []Record{}
	bytes := 0
	for _, c := range page[:min(s.query.Limit, len(page))] {
		encoded, _ := c.record.MarshalJSON()
		if bytes += len(encoded) + 1; s.query.MaxBytes > 0 && bytes > s.query.MaxBytes && len(result.Rows) > 0 {
			break
		}
		result.Rows = append(result.Rows, c.record)
	}
	if next := s.query.Offset + len(result.Rows); next < result.Total {
		result.NextOffset = &next
	}
	result.Columns = s.columns.list()
	result.Unknown = s.unknown(result.Columns)
	if len(s.query.Select) > 0 {
		result.Columns = s.selected(result.Columns)
	}
	return result
}

func (s *Scan) unknown(columns []string) []string {
	if len(columns) == 0 {
		return nil
	}
	named := slices.Clone(s.query.Select)
	for _, condition := range s.query.Where {
		named = append(named, condition.Field)
	}
	for _, term := range s.query.Sort {
		named = append(named, strings.TrimPrefix(term, "-"))
	}
	slices.Sort(named)
	return slices.DeleteFunc(slices.Compact(named), func(field string) bool {
		return slices.ContainsFunc(columns, func(name string) bool { return within(name, field) })
	})
}
