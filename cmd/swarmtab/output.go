package main

import (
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
func openJobOutput(cmd *cobra.Command, path string) (jobOutput, error) {
	if isWARC(path) {
		warc, err := openWARCFile(path)
		return jobOutput{path, newRowFile("", io.Discard), warc}, err
	}
	rows, err := openRowFile(cmd, path)
	if err != nil {
		return jobOutput{}, err
	}
	return jobOutput{rows.path, rows, nil}, nil
}

// hopeless says why following the job any further could not fill the output.
func (o jobOutput) hopeless(cmd *cobra.Command, job *swarmtab.Status) error {
	if o.warc == nil {
		return nil
	}
	return o.warc.lacksPages(cmd, job)
}
