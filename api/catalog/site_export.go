package catalog

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/warc"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

type exportArgs struct {
	jobArgs
	Format string `json:"format" required:"true" enum:"jsonl,csv,xlsx,parquet,markdown,warc" help:"markdown is a ZIP of one file a page, and warc the kept pages"`
	exportChoice
}

// exportChoice narrows an export.
type exportChoice struct {
	recordArgs
	Incomplete *bool `json:"incomplete" help:"false leaves out incomplete and failed pages; true unless set"`
	Limit      int   `json:"limit" min:"1" help:"records wanted; all unless set"`
}

// Exported is the reply of site export.
type Exported struct {
	files.Entry
	Path string `json:"path"`
	export.Result
	// Released counts the rows that could no longer be read.
	Released int          `json:"released"`
	State    ledger.State `json:"state"`
}

func (c *Catalog) export(ctx context.Context, call *tool.Call, args exportArgs) (tool.Result, error) {
	write := c.exportRows
	if args.Format == "warc" {
		write = c.exportPages
	}
	done, status, err := write(ctx, call, args)
	if err != nil {
		return tool.Result{}, err
	}
	done.Path, done.State = call.Session.Files.Path(done.Name), status.State
	if !status.State.Ended() {
		done.Notes = append(done.Notes, fmt.Sprintf("The job is %s, so the file has only what it had read by then.", status.State))
	}
	text := fmt.Sprintf("%s\n%sWrote %d records to %q (%d bytes) among your files: %s", describeState(status), warningsNote(status), done.Records, done.Name, done.Bytes, done.Path)
	return tool.Result{Text: strings.Join(append([]string{text}, describeExport(done, args)...), "\n"), Data: done}, nil
}

func (c *Catalog) exportRows(ctx context.Context, call *tool.Call, args exportArgs) (done Exported, status queue.Status, err error) {
	q := args.query()
	q.Incomplete, q.Limit = args.Incomplete == nil || *args.Incomplete, args.Limit
	snapshot, err := c.Queue.Jobs.Snapshot(ctx, call.Session.Holder(), args.Job, &q)
	if err != nil {
		return done, status, err
	}
	if snapshot.TempDir, err = c.Files.TempDir(); err != nil {
		return done, status, err
	}
	snapshot.ByteOrderMark = true
	format := export.Format(args.Format)
	done.Entry, err = call.Session.Files.Write(snapshot.FileName(format), func(file io.Writer) (err error) {
		done.Result, err = export.Write(file, format, snapshot.Job)
		return err
	})
	if done.Released = snapshot.Status.FirstOffset; done.Released > 0 {
		done.Notes = append(done.Notes, fmt.Sprintf("The first %d rows were released, and are not in the file; a reextract gives them again.", done.Released))
	}
	if snapshot.Layout.Format == "" {
		done.Notes = append(done.Notes, "This private job's schema has made room for those of newer jobs, so the columns follow its values.")
	}
	return done, snapshot.Status, err
}

func (c *Catalog) exportPages(ctx context.Context, call *tool.Call, args exportArgs) (done Exported, status queue.Status, err error) {
	if args.narrows() {
		return done, status, tool.Invalid("format", "warc holds all the job's kept pages, and takes no argument that chooses or orders records")
	}
	if status, err = c.Queue.Jobs.Status(ctx, call.Session.Holder(), args.Job); err != nil {
		return done, status, err
	}
	pages, err := c.Queue.Jobs.KeptPages(ctx, call.Session.Holder(), args.Job)
	if err != nil {
		return done, status, err
	}
	done.Rows = status.RowCount
	done.Entry, err = call.Session.Files.Write(status.Job+".warc.gz", func(file io.Writer) (err error) {
		done.Records, err = warc.Write(file, pages, "Swarmtab/"+c.Version)
		return err
	})
	return done, status, err
}

func (a exportChoice) narrows() bool {
	return len(a.Select)+len(a.Where)+len(a.Sort)+len(a.Distinct)+len(a.Each) > 0 || a.Offset > 0 || a.Limit > 0 || a.Incomplete != nil && !*a.Incomplete
}

func describeExport(done Exported, args exportArgs) []string {
	var lines []string
	if done.Failed+done.Incomplete > 0 && args.Format != string(export.Markdown) {
		fate := "Their records have _error or _incomplete; incomplete: false leaves them out."
		if args.Incomplete != nil && !*args.Incomplete {
			fate = "They are left out."
		}
		lines = append(lines, fmt.Sprintf("Of the %d pages, %d failed and %d are incomplete. %s", done.Rows, done.Failed, done.Incomplete, fate))
	}
	if len(done.Unknown) > 0 {
		lines = append(lines, "The job has no field "+strings.Join(done.Unknown, ", ")+".")
	}
	return append(lines, done.Notes...)
}
