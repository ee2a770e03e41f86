package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue/export"
)

// exportFile is an output that is written from all the rows at once: a table, or Markdown files.
type exportFile struct {
	format export.Format
	// file is unused for a folder.
	file wholeFile
	// madeFolder says that the folder was not there before.
	madeFolder bool
	// result is set once the output has been written.
	result *export.Result
}

// openExportFile makes sure that path can be written. It makes a missing folder of Markdown files.
func openExportFile(path string, format export.Format) (f *exportFile, err error) {
	f = &exportFile{format: format, file: wholeFile{path, path}}
	if !isFolder(path) {
		f.file, err = openWholeFile(path)
		return f, err
	}
	_, missing := os.Stat(path)
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, fmt.Errorf("-o: %w", err)
	}
	f.madeFolder = missing != nil
	return f, nil
}

// replacesFile reports whether write would put a file in the place of an earlier one with all its rows.
func (f *exportFile) replacesFile() bool {
	info, err := os.Stat(f.file.path)
	return err == nil && info.Mode().IsRegular()
}

func (f *exportFile) write(job export.Job) (err error) {
	var result export.Result
	job.TempDir = filepath.Dir(f.file.path) // the system's may be in memory
	if isFolder(f.file.path) {
		result, err = export.WriteFolder(f.file.path, job)
	} else {
		err = f.file.replace(func(w io.Writer) (err error) {
			result, err = export.Write(w, f.format, job)
			return err
		})
	}
	if err == nil {
		f.result = &result
	}
	return err
}

// abandon removes a folder that was made for nothing.
func (f *exportFile) abandon() {
	if f.madeFolder && f.result == nil {
		_ = os.Remove(f.file.path) // it stays if it holds anything
	}
}

// countWritten is for the closing line. It names the unit unless there is one line for each row.
func countWritten(format export.Format, result export.Result) string {
	switch {
	case format == export.Markdown:
		return fmt.Sprintf("%d files", result.Records)
	case result.Records != result.Rows:
		return fmt.Sprintf("%d records", result.Records)
	}
	return fmt.Sprint(result.Records)
}

func printNotes(cmd *cobra.Command, result export.Result) {
	for _, note := range result.Notes {
		cmd.PrintErrln(printable(note))
	}
}
