// Package export writes a job's rows as a file: a table, or Markdown pages. It reads the rows several times and holds
// none of them, and what a format cannot hold as it is goes into the result's notes.
package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"

	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
)

// Format is a kind of file.
type Format string

// The formats that Write takes.
const (
	// JSONL has a flat record on each line.
	JSONL   Format = "jsonl"
	CSV     Format = "csv"
	XLSX    Format = "xlsx"
	Parquet Format = "parquet"
	// Markdown is a ZIP of one file a page.
	Markdown Format = "markdown"
)

// Ending returns the end of the name of a file in the format, with its dot.
func (f Format) Ending() string {
	if f == Markdown {
		return ".zip"
	}
	return "." + string(f)
}

// Job is what to export.
type Job struct {
	Rows   query.Source
	Layout query.Layout
	// Query, if nil, takes every row. Its Each must be the one that Layout was made with.
	Query *query.Query
	// ByteOrderMark begins CSV with one, by which spreadsheets know that it is UTF-8.
	ByteOrderMark bool
	// TempDir is where a sort and a large workbook keep their data meanwhile. Empty is the system's.
	TempDir string
}

// Result says what was written. Records counts a table's lines without its header, or Markdown files.
type Result struct {
	query.Counts
	// Notes are sentences for whoever gets the file.
	Notes []string `json:"notes,omitempty"`
}

// Write writes the job to w. It has read every row once before it writes a byte, so most errors leave w untouched.
func Write(w io.Writer, format Format, job Job) (Result, error) {
	out := bufio.NewWriterSize(w, 64<<10)
	var page func(query.Row) (query.Record, error)
	var write func(*query.Table) ([]string, error)
	switch format {
	case JSONL:
		write = func(t *query.Table) ([]string, error) { return nil, writeJSONL(out, t) }
	case CSV:
		write = func(t *query.Table) ([]string, error) { return nil, writeCSV(out, t, job.ByteOrderMark) }
	case XLSX:
		write = func(t *query.Table) ([]string, error) { return writeXLSX(out, t, job.TempDir, excelize.TotalRows) }
	case Parquet:
		write = func(t *query.Table) ([]string, error) { return writeParquet(out, t) }
	case Markdown:
		if err := CheckMarkdown(job.Layout); err != nil {
			return Result{}, err
		}
		page, write = markdownPage, func(t *query.Table) ([]string, error) { return writeZIP(out, t) }
	default:
		return Result{}, &schema.ArgError{Arg: "format", Problem: fmt.Sprintf("%q is not jsonl, csv, xlsx, parquet or markdown", format)}
	}
	result, err := job.run(page, write)
	if err != nil {
		return Result{}, err
	}
	return result, out.Flush()
}

func (j Job) run(page func(query.Row) (query.Record, error), write func(*query.Table) (notes []string, err error)) (Result, error) {
	options := query.TableOptions{Layout: j.Layout, Query: query.Query{Incomplete: true}, Page: page, TempDir: j.TempDir}
	if j.Query != nil {
		options.Query = *j.Query
	}
	table, err := query.NewTable(j.Rows, options)
	if err != nil {
		return Result{}, err
	}
	defer table.Close()
	notes, err := write(table)
	return Result{table.Counts, notes}, err
}

func writeJSONL(w io.Writer, table *query.Table) error {
	var record query.Record
	return table.Lines(func(line []json.RawMessage) error {
		record = record[:0]
		for i, value := range line {
			if value != nil {
				record = append(record, query.Field{Name: table.Columns[i].Name, Value: value})
			}
		}
		encoded, _ := record.MarshalJSON()
		_, err := w.Write(append(encoded, '\n'))
		return err
	})
}

func writeCSV(w io.Writer, table *query.Table, marked bool) error {
	if marked {
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
	}
	out, err := query.NewCSV(w, query.Names(table.Columns))
	if err != nil {
		return err
	}
	if err := table.Lines(out.Write); err != nil {
		return err
	}
	return out.Flush()
}
