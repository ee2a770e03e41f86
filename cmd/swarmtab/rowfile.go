package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/query"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// spoolEnding follows the path of a table, or of a folder, which then holds the spool as a hidden file.
const spoolEnding = ".rows.jsonl"

// rowFile is where a job's rows go, one JSON record a line. A table or a folder is written only at the end, so its
// rows wait in a spool, which is also what a resume continues.
type rowFile struct {
	// path is what -o named; it is empty for standard output.
	path string
	sink io.Writer
	// file is the sink when that is a regular file, and otherwise nil.
	file    *os.File
	buffer  *bufio.Writer
	encoder *json.Encoder
	// claimed is set once the file's earlier content has been dealt with.
	claimed bool

	// export is set if the file is a spool. With the zero layout, the rows alone decide the columns.
	export *exportFile
	layout query.Layout
}

// openRowFile makes sure that path can be written, and changes nothing in it yet.
func openRowFile(cmd *cobra.Command, path string) (_ *rowFile, err error) {
	name := path
	var table *exportFile
	switch format := exportFormat(path); {
	case path == "" || path == "-":
		return newRowFile("", cmd.OutOrStdout()), nil
	case isWARC(path):
		return nil, fmt.Errorf("-o: %s writes rows, and cannot write a WARC file", cmd.Name())
	case endingOf(path) == export.Markdown.Ending():
		cmd.PrintErrf("warning: %s gets JSON lines. For Markdown files, end -o with a /; `swarmtab export` writes a ZIP of them.\n", path)
	case format != "":
		if table, err = openExportFile(path, format); err != nil {
			return nil, err
		}
		name += spoolEnding
	}
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if errors.Is(err, syscall.EISDIR) {
		return nil, fmt.Errorf("-o: %w; for a folder of Markdown files, end its name with a /", err)
	} else if err != nil {
		return nil, fmt.Errorf("-o: %w", err)
	}
	out := newRowFile(path, file)
	out.export = table
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		out.file = file
	}
	return out, nil
}

func newRowFile(path string, sink io.Writer) *rowFile {
	out := &rowFile{path: path, sink: sink, buffer: bufio.NewWriterSize(sink, 64<<10)}
	var lines io.Writer = out.buffer
	if isTerminal(sink) {
		lines = terminalJSON{lines}
	}
	out.encoder = json.NewEncoder(lines)
	out.encoder.SetEscapeHTML(false)
	return out
}

// lines yields each whole line of the file that is not blank, and where it ends.
func (f *rowFile) lines(yield func(line []byte, end int64) error) error {
	reader := bufio.NewReader(io.NewSectionReader(f.file, 0, 1<<62))
	for end := int64(0); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		end += int64(len(line))
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); err == nil && len(line) > 0 {
			err = yield(line, end)
		}
		if err != nil {
			return err
		}
	}
}

// lastRow returns the file's last whole row and where it ends, or nil if it has none.
func (f *rowFile) lastRow() (row *swarmtab.Row, end int64, err error) {
	if f.file == nil {
		return nil, 0, nil
	}
	var last []byte
	err = f.lines(func(line []byte, lineEnd int64) error {
		last, end = line, lineEnd
		return nil
	})
	if err != nil || last == nil {
		return nil, 0, err
	}
	if json.Unmarshal(last, &row) != nil || row == nil || row.URL == "" {
		return nil, 0, fmt.Errorf("%s does not end in a row that swarmtab wrote: name another file", f.file.Name())
	}
	return row, end, nil
}

// keep cuts the file to its first size bytes. New rows follow those.
func (f *rowFile) keep(size int64) error {
	f.claimed = true
	if f.file == nil {
		return nil
	}
	return f.file.Truncate(size)
}

func (f *rowFile) write(row swarmtab.Row) error { return f.encoder.Encode(export.Unpack(row)) }

func (f *rowFile) flush() error { return f.buffer.Flush() }

// sync writes the rows to disk, so that they survive a crash after the server releases them.
func (f *rowFile) sync() error {
	if err := f.flush(); err != nil || f.file == nil {
		return err
	}
	return f.file.Sync()
}

// finish ends the output. A spool stays if a resume will need it.
func (f *rowFile) finish(resumable bool) error {
	if err := f.sync(); err != nil || f.export == nil {
		return err
	}
	rows := func(visit func([]byte) error) error {
		return f.lines(func(line []byte, _ int64) error { return visit(line) })
	}
	if err := f.export.write(export.Job{Rows: rows, Layout: f.layout}); err != nil {
		return fmt.Errorf("%w (the rows are safe in %s)", err, f.file.Name())
	}
	if resumable {
		return nil
	}
	return os.Remove(f.file.Name())
}

// stop is finish for a job that was cut short. With no row, it leaves an earlier table as it is.
func (f *rowFile) stop(resumable bool) error {
	if err := f.sync(); err != nil || f.export != nil && f.isEmpty() {
		return err
	}
	return f.finish(resumable)
}

func (f *rowFile) isEmpty() bool {
	info, err := f.file.Stat()
	return err == nil && info.Size() == 0
}

// close removes an empty spool, and an empty file that was made for a job which never began.
func (f *rowFile) close() {
	if f.file == nil {
		return
	}
	if f.isEmpty() && (!f.claimed || f.export != nil) {
		_ = os.Remove(f.file.Name())
	}
	if f.file.Close(); f.export != nil {
		f.export.abandon()
	}
}
