package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/query"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

const queryHelp = "It reads the rows that the job holds now, also while it runs, and changes nothing."

func newRowsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rows JOB",
		Short:   "Query a saved job's records",
		Long:    "Prints the records of a saved job's complete pages, as JSON lines or CSV.\n" + queryHelp,
		Example: "  swarmtab rows j_k3x7q2mb --select name,price --where 'price<20' --sort -price --limit 10",
		Args:    cobra.ExactArgs(1),
	}
	flags := addQueryFlags(cmd, false)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error { return flags.export(cmd, ids[0], false) }
	return withRows(cmd)
}

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export JOB -o FILE",
		Short: "Write a saved job as a table, Markdown files or a WARC",
		Long: "Writes a saved job in the format of the file's ending: .jsonl, .csv, .xlsx, .parquet, .warc, .warc.gz, or .zip or / for Markdown files.\n" +
			"Every row is accounted for, unless the flags choose among them.\n" + queryHelp,
		Example: "  swarmtab export j_k3x7q2mb --distinct sku --sort name -o products.xlsx",
		Args:    cobra.ExactArgs(1),
	}
	flags := addQueryFlags(cmd, true)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error { return flags.export(cmd, ids[0], true) }
	return withRows(cmd)
}

// export writes a job's records. marked is whether a CSV file begins with a byte-order mark.
func (f *queryFlags) export(cmd *cobra.Command, id string, marked bool) error {
	toFile := f.output != "" && f.output != "-"
	format, err := f.chooseFormat(cmd, toFile)
	if err != nil {
		return err
	}
	job, err := savedJob(cmd, id)
	if err != nil {
		return err
	}
	if isWARC(f.output) {
		return exportPages(cmd, job, f.output)
	}
	work := export.Job{Rows: heldRows(cmd, job), Query: &f.query, ByteOrderMark: marked && toFile}
	if work.Layout, err = layoutOf(cmd, id, f.query.Each); err != nil {
		return err
	}
	if f.query.Where, err = f.conditions(work.Layout); err != nil {
		return err
	}
	var result export.Result
	if toFile {
		result, err = exportToFile(f.output, format, work)
	} else {
		result, err = exportToStream(cmd.OutOrStdout(), format, work)
	}
	if cmd.Context().Err() != nil && err != nil {
		return exitError{exitInterrupted, errors.New("interrupted")}
	} else if err != nil {
		return err
	}
	cmd.PrintErrf("%d rows read; %s written.%s\n", result.Rows, countWritten(format, result), f.omissions(job, result))
	printNotes(cmd, result)
	return nil
}

// chooseFormat refuses a --format that contradicts the file's name.
func (f *queryFlags) chooseFormat(cmd *cobra.Command, toFile bool) (export.Format, error) {
	named, asked := exportFormat(f.output), export.Format(strings.ToLower(f.format))
	switch endingOf(f.output) {
	case export.Markdown.Ending():
		named = export.Markdown
	case export.JSONL.Ending():
		named = export.JSONL
	}
	if isWARC(f.output) {
		if named = "warc"; f.chooses(cmd) {
			return "", errors.New("a WARC file holds all of a job's pages, so it takes no flag that chooses among records")
		}
	}
	switch {
	case asked == "" && named != "":
		return named, nil
	case asked == "" || asked == "json" && named == "":
		return export.JSONL, nil
	case named != "" && asked != named && (asked != "json" || named != export.JSONL):
		return "", fmt.Errorf("--format %s does not go with -o %s: leave it out", asked, f.output)
	case named != "":
		return named, nil
	case asked == "warc":
		return "", errors.New("--format warc needs -o NAME.warc.gz")
	case !toFile && asked != export.JSONL && asked != export.CSV:
		return "", errors.New("--format: only jsonl and csv can be printed; xlsx, parquet and markdown need -o FILE")
	}
	return asked, nil
}

func exportToFile(path string, format export.Format, work export.Job) (export.Result, error) {
	out, err := openExportFile(path, format)
	if err != nil {
		return export.Result{}, err
	}
	defer out.abandon()
	if err := out.write(work); err != nil {
		return export.Result{}, err
	}
	return *out.result, nil
}

func exportToStream(out io.Writer, format export.Format, work export.Job) (export.Result, error) {
	if !isTerminal(out) {
		return export.Write(out, format, work)
	}
	return export.Write(&terminalLines{out: out}, format, work)
}

// terminalLines takes the control characters out of each whole line.
type terminalLines struct {
	out  io.Writer
	rest string
}

func (t *terminalLines) Write(data []byte) (int, error) {
	text := t.rest + string(data)
	end := strings.LastIndexByte(text, '\n') + 1
	t.rest = text[end:]
	_, err := io.WriteString(t.out, printableLines(text[:end]))
	return len(data), err
}

func exportPages(cmd *cobra.Command, job *swarmtab.Status, path string) error {
	out, err := openWARCFile(path)
	if err != nil {
		return err
	}
	server, err := anyServer(cmd.Context(), cmd)
	if err == nil {
		err = out.lacksPages(cmd, server, job)
	}
	if err == nil {
		err = out.save(cmd, server, job.Job)
	}
	if err == nil {
		cmd.PrintErrf("%d pages written.\n", job.Visited)
	}
	return err
}

// heldRows reads the rows that the job had when its status was taken. It asks as the owner, so the space may be in use.
func heldRows(cmd *cobra.Command, job *swarmtab.Status) query.Source {
	return func(visit func([]byte) error) error {
		server, err := runningServer(cmd)
		for offset := job.FirstOffset; err == nil && offset < job.RowCount; {
			var page struct{ Rows []json.RawMessage }
			route := fmt.Sprintf("%s/rows?offset=%d&limit=%d", jobRoute(job.Job), offset, min(job.RowCount-offset, 1000))
			if err = server.Do(cmd.Context(), http.MethodGet, route, nil, &page); err == nil && len(page.Rows) == 0 {
				err = fmt.Errorf("the job no longer has its row %d", offset)
			}
			for i := 0; err == nil && i < len(page.Rows); i, offset = i+1, offset+1 {
				err = visit(page.Rows[i])
			}
		}
		return err
	}
}

// omissions has a line for each reason why the output may be less than expected.
func (f *queryFlags) omissions(job *swarmtab.Status, result export.Result) (text string) {
	if job.FirstOffset > 0 {
		text += fmt.Sprintf("\nThe first %d of the job's %d rows were released, and are missing; reextract gives them again.", job.FirstOffset, job.RowCount)
	}
	if job.State != "done" {
		text += fmt.Sprintf("\nThe job is %s, so these are its rows so far.", job.State)
	}
	if !f.query.Incomplete && result.Failed+result.Incomplete+result.Empty > 0 {
		text += fmt.Sprintf("\nLeft out: pages that failed (%d), are incomplete (%d) or have no value (%d); --incomplete takes them in.", result.Failed, result.Incomplete, result.Empty)
	}
	if len(result.Unknown) > 0 {
		text += line("warning: no record has the field " + strings.Join(result.Unknown, ", "))
	}
	return text
}
