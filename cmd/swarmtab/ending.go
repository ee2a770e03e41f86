package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue/export"
)

const (
	endingChoices = "Name a file that ends in .jsonl, .csv, .xlsx, .parquet, .warc or .warc.gz, or a folder of Markdown files, as in pages/"
	// writesRows is the annotation of the commands whose -o takes a table or a folder.
	writesRows = "writes-rows"
)

func endingOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isFolder(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

func isWARC(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".warc")
}

// exportFormat is what a path asks for if that can be written only once all rows are known, and otherwise "".
func exportFormat(path string) export.Format {
	if isFolder(path) {
		return export.Markdown
	}
	for _, format := range []export.Format{export.CSV, export.XLSX, export.Parquet} {
		if endingOf(path) == format.Ending() {
			return format
		}
	}
	return ""
}

// checkEnding runs before every command, and refuses an -o whose name promises what the command cannot write.
func checkEnding(cmd *cobra.Command, _ []string) error {
	flag := cmd.Flag("output")
	if flag == nil {
		return nil
	}
	path := flag.Value.String()
	refused := slices.Contains([]string{".sqlite", ".db", ".xls", ".ods"}, endingOf(path))
	switch format, hasRows := exportFormat(path), cmd.Annotations[writesRows] != ""; {
	case refused && hasRows:
		return fmt.Errorf("-o: swarmtab writes no %s files. %s", endingOf(path), endingChoices)
	case !hasRows && (refused || isWARC(path) || format != "" && format != export.CSV): // a list of lines can pass as CSV
		return fmt.Errorf("-o: %s gives plain text or JSON, and cannot write %s. Name a file such as out.txt or out.json; "+
			"crawl and batch write .jsonl, .csv, .xlsx, .parquet, .warc.gz and folders of Markdown files", cmd.Name(), path)
	}
	return nil
}

// withRows marks the commands whose -o takes a table or a folder.
func withRows(cmd *cobra.Command) *cobra.Command {
	cmd.Annotations = map[string]string{writesRows: "true"}
	cmd.Flag("output").Usage = "write to this `file`: its ending chooses .csv, .xlsx, .parquet or JSON lines, and a last / a folder of Markdown files"
	return cmd
}
