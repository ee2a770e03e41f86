package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema"
)

// maxTerms bounds each of select, where, sort and distinct.
const maxTerms = 200

// Query says which records are wanted.
type Query struct {
	// Select names fields, or objects for all their fields. Empty selects all.
	Select []string
	// Where holds conditions that must all hold.
	Where []Condition
	// Sort names fields, with a leading "-" for descending. Ties keep row order.
	Sort []string
	// Distinct names fields, or objects. Of the records that agree in all of them, only the first in order is taken.
	Distinct []string
	// Each names the list whose items are the records; see Flatten.
	Each string
	// Incomplete admits the records of incomplete envelopes, and to a Table the lines of all other pages too.
	Incomplete bool
	// Blanks makes a Scan give a record to each page that it admits and that has no value.
	Blanks bool
	// A Limit of zero is 20 in a Scan, whose caller bounds it, and no limit in a Table.
	Offset, Limit int
	// MaxBytes, unless zero, shortens a page whose JSON would be larger.
	MaxBytes int
}

// Check reports what is wrong with the query, as a *schema.ArgError.
func (q Query) Check() error {
	for arg, terms := range map[string]int{"select": len(q.Select), "where": len(q.Where), "sort": len(q.Sort), "distinct": len(q.Distinct)} {
		if terms > maxTerms {
			return &schema.ArgError{Arg: arg, Problem: fmt.Sprintf("may have at most %d entries", maxTerms)}
		}
	}
	for i, condition := range q.Where {
		if problem := condition.problem(); problem != "" {
			return &schema.ArgError{Arg: fmt.Sprintf("where[%d]", i), Problem: problem}
		}
	}
	switch {
	case q.Offset < 0:
		return &schema.ArgError{Arg: "offset", Problem: "may not be negative"}
	case q.Limit < 0:
		return &schema.ArgError{Arg: "limit", Problem: "may not be negative"}
	case slices.Contains(q.Select, ""):
		return &schema.ArgError{Arg: "select", Problem: "holds an empty field name"}
	case slices.Contains(q.Sort, "") || slices.Contains(q.Sort, "-"):
		return &schema.ArgError{Arg: "sort", Problem: "holds an empty field name"}
	case slices.Contains(q.Distinct, ""):
		return &schema.ArgError{Arg: "distinct", Problem: "holds an empty field name"}
	}
	return nil
}

func (q Query) admits(record Record) bool {
	return !slices.ContainsFunc(q.Where, func(c Condition) bool { return !c.holds(record) })
}

// inWindow reports whether the record at a place among those that match lies within Offset and Limit.
func (q Query) inWindow(place int) bool {
	return place >= q.Offset && (q.Limit == 0 || place-q.Offset < q.Limit)
}

// unknown returns the fields that the query names and that are not among names.
func (q Query) unknown(names []string) []string {
	named := slices.Concat(q.Select, q.Distinct)
	for _, condition := range q.Where {
		named = append(named, condition.Field)
	}
	for _, term := range q.Sort {
		named = append(named, strings.TrimPrefix(term, "-"))
	}
	slices.Sort(named)
	return slices.DeleteFunc(slices.Compact(named), func(field string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return within(name, field) })
	})
}
