package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue/query"
)

// queryFlags choose among a job's records, and say where they go.
type queryFlags struct {
	query          query.Query
	where          []string
	format, output string
}

// addQueryFlags takes the default of --incomplete.
func addQueryFlags(cmd *cobra.Command, incomplete bool) *queryFlags {
	f, flags := new(queryFlags), cmd.Flags()
	flags.StringSliceVar(&f.query.Select, "select", nil, "the `fields` wanted, with commas between; all unless set")
	flags.StringArrayVar(&f.where, "where", nil, "a `condition` such as 'price<20', with = != < <= > >= or ~ for contains; or a JSON file of [{field, op, value}] (repeatable)")
	flags.StringSliceVar(&f.query.Sort, "sort", nil, "`fields` to sort by; -name descends")
	flags.StringSliceVar(&f.query.Distinct, "distinct", nil, "take only the first of the records that agree in these `fields`")
	flags.StringVar(&f.query.Each, "each", "", "the `list` whose items are the records, where a page's data has several")
	flags.BoolVar(&f.query.Incomplete, "incomplete", incomplete, "also take the pages that failed, lack a required field or have no value")
	flags.IntVar(&f.query.Offset, "offset", 0, "records to skip")
	flags.IntVar(&f.query.Limit, "limit", 0, "records wanted; all unless set")
	flags.StringVar(&f.format, "format", "", "jsonl, csv, xlsx, parquet, markdown or warc; by the ending of -o, or else jsonl, unless set")
	addOutputFlag(cmd, &f.output)
	return f
}

func (*queryFlags) chooses(cmd *cobra.Command) bool {
	return slices.ContainsFunc([]string{"select", "where", "sort", "distinct", "each", "incomplete", "offset", "limit"}, cmd.Flags().Changed)
}

var comparison = regexp.MustCompile(`(?s)^([^=!<>~]+)(==|!=|<=|>=|[=<>~])(.*)$`)

func (f *queryFlags) conditions(layout query.Layout) (all []query.Condition, err error) {
	for _, typed := range f.where {
		if parts := comparison.FindStringSubmatch(typed); parts != nil {
			all = append(all, compare(layout, strings.TrimSpace(parts[1]), parts[2], strings.TrimSpace(parts[3])))
			continue
		}
		document, err := readSavedJSON("--where", typed)
		if err != nil {
			return nil, fmt.Errorf("%w; a condition is written as in 'price<20'", err)
		}
		var listed []query.Condition
		if err := json.Unmarshal(document, &listed); err != nil {
			return nil, fmt.Errorf("--where: %q must hold a list of {field, op, value}", typed)
		}
		all = append(all, listed...)
	}
	return all, nil
}

// compare reads the value as JSON if it is that, but keeps the digits of a text column as text.
func compare(layout query.Layout, field, sign, value string) query.Condition {
	op := map[string]string{"=": "eq", "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "~": "contains"}[sign]
	isText := op == "contains" || slices.ContainsFunc(layout.Columns, func(c query.Column) bool { return c.Name == field && c.Type == query.TypeString })
	encoded := json.RawMessage(value)
	if !json.Valid(encoded) || isText && !strings.HasPrefix(value, `"`) {
		encoded, _ = json.Marshal(value) // strings always encode
	}
	return query.Condition{Field: field, Op: op, Value: encoded}
}
