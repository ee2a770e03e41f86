package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// jobOutput is where -o sends a job: its rows, or else its kept pages.
type jobOutput struct {
	// path is empty for standard output.
	path string
	// rows discards them if warc is set.
	rows *rowFile
	warc *warcFile
}

// openJobOutput makes sure that path can be written, and changes nothing in it yet.
func openJobOutput(cmd *cobra.Command, a *agent, path string) (jobOutput, error) {
	if isWARC(path) {
		warc, err := openWARCFile(path)
		if err == nil {
			if err = a.hold.KeepAllPages(cmd.Context()); isNotFound(err) { // a server of an earlier release keeps what fits
				err = nil
			}
		}
		return jobOutput{path, newRowFile("", io.Discard), warc}, err
	}
	rows, err := openRowFile(cmd, path)
	if err != nil {
		return jobOutput{}, err
	}
	return jobOutput{rows.path, rows, nil}, nil
}

// layOut gives a table the job's columns.
func (o jobOutput) layOut(cmd *cobra.Command, job string) (err error) {
	if o.rows.export != nil {
		o.rows.layout, err = layoutOf(cmd, job, "")
	}
	return err
}

// hopeless says why following the job any further could not fill the output.
func (o jobOutput) hopeless(cmd *cobra.Command, a *agent, job *swarmtab.Status) error {
	if o.warc == nil {
		return nil
	}
	return o.warc.lacksPages(cmd, a.hold.Client, job)
}

// outcome tells what the output holds after a job was cut short, in which that many rows came.
func (o jobOutput) outcome(rows int) string {
	switch table := o.rows.export; {
	case o.warc != nil || table != nil && table.result == nil:
		return o.path + " was not written."
	case table != nil && table.result.Records != table.result.Rows:
		return fmt.Sprintf("%d rows were written, as %s.", table.result.Rows, countWritten(table.format, *table.result))
	case table != nil:
		rows = table.result.Rows
	}
	return fmt.Sprintf("%d rows were written.", rows)
}
