package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/queue/query"
)

// recordArgs choose and order a job's records.
type recordArgs struct {
	Select   []string        `json:"select" help:"the fields wanted; all unless set"`
	Where    []conditionArgs `json:"where" help:"conditions that must all hold"`
	Sort     []string        `json:"sort" doc:"Fields; -name descends"`
	Distinct []string        `json:"distinct" help:"fields; only the first record of each combination of their values is taken"`
	Each     string          `json:"each" help:"the list whose items are the records, where a page's data has several"`
	Offset   int             `json:"offset" min:"0" help:"records to skip"`
}

func (a recordArgs) query() query.Query {
	q := query.Query{Select: a.Select, Sort: a.Sort, Distinct: a.Distinct, Each: a.Each, Offset: a.Offset}
	for _, condition := range a.Where {
		q.Where = append(q.Where, query.Condition(condition))
	}
	return q
}

type rowsArgs struct {
	jobArgs
	recordArgs
	Incomplete bool   `json:"incomplete" doc:"Keep rows that lack a required field" help:"also take records from incomplete pages"`
	Limit      int    `json:"limit" min:"1" max:"10000" help:"records wanted; 20 unless set"`
	Format     string `json:"format" enum:"json,csv" help:"json unless set"`
}

type conditionArgs struct {
	Field string          `json:"field" required:"true"`
	Op    string          `json:"op" required:"true" enum:"eq,ne,lt,le,gt,ge,contains,exists"`
	Value json.RawMessage `json:"value"`
}

// csvRows is a query's result with csv in place of rows.
type csvRows struct {
	query.Result
	Rows *struct{} `json:"rows,omitempty"`
	CSV  string    `json:"csv"`
}

func (c *Catalog) rows(ctx context.Context, call *tool.Call, args rowsArgs) (tool.Result, error) {
	q := args.query()
	q.Incomplete, q.Limit = args.Incomplete, args.Limit
	q.Blanks = args.Incomplete && args.Format == "csv"
	q.MaxBytes = replyRowBytes * 3 / 4 // the text escapes them again
	found, status, err := c.Queue.Jobs.Query(ctx, call.Session.Holder(), args.Job, q)
	if err != nil {
		return tool.Result{}, err
	}
	var data any = found
	var records string
	if args.Format == "csv" {
		var table strings.Builder
		err = query.WriteCSV(&table, found.Columns, found.Rows)
		data, records = csvRows{Result: found, CSV: table.String()}, table.String()
	} else {
		records, err = jsonLines(found.Rows)
	}
	if err != nil {
		return tool.Result{}, err
	}
	text := describeState(status) + "\n" + warningsNote(status) + describeMatches(found)
	if len(found.Rows) > 0 {
		text += "\n" + tool.Untrusted(strings.TrimSpace(records))
	}
	return tool.Result{Text: text + tool.More(found.NextOffset), Data: data}, nil
}

func describeMatches(found query.Result) string {
	text := fmt.Sprintf("%d records match; %d are shown.", found.Total, len(found.Rows))
	if found.Incomplete > 0 {
		text += fmt.Sprintf(" %d incomplete pages are left out; incomplete: true takes them in.", found.Incomplete)
	}
	if found.Failed > 0 {
		text += fmt.Sprintf(" %d pages failed.", found.Failed)
	}
	if found.Empty > 0 {
		text += fmt.Sprintf(" %d pages gave no value.", found.Empty)
	}
	if found.Released > 0 {
		text += fmt.Sprintf(" The first %d rows were released, and are not searched.", found.Released)
	}
	if len(found.Unknown) > 0 {
		text += " No record has the field " + strings.Join(found.Unknown, ", ") + "."
	}
	return text
}

func jsonLines[T any](items []T) (string, error) {
	lines := make([]string, len(items))
	for i, item := range items {
		line, err := tool.JSON(item)
		if err != nil {
			return "", err
		}
		lines[i] = string(line)
	}
	return strings.Join(lines, "\n"), nil
}
