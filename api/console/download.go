package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/query"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// releasedHeader gives the number of rows that a download lacks because they were released.
const releasedHeader = "Swarmtab-Released-Rows"

func (o *Console) downloadRows(c *gin.Context) (any, error) {
	format := export.Format(c.DefaultQuery("format", "jsonl"))
	if format == "warc" {
		return nil, o.downloadPages(c, c.Param("job"))
	}
	contentType, known := map[export.Format]string{
		export.JSONL: "application/jsonl", export.CSV: "text/csv; charset=utf-8", export.Markdown: "application/zip",
		export.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", export.Parquet: "application/vnd.apache.parquet",
	}[format]
	if !known {
		return nil, tool.Invalid("format", "must be jsonl, csv, xlsx, parquet, markdown or warc")
	}
	lines, each := c.Query("lines"), c.Query("each")
	write, err := writerOf(format, lines, each)
	if err != nil {
		return nil, err
	}
	snapshot, err := o.Queue.Jobs.Snapshot(c.Request.Context(), queue.Owner(), c.Param("job"), &query.Query{Each: each, Incomplete: true})
	if err != nil {
		return nil, err
	}
	if snapshot.TempDir, err = o.Files.TempDir(); err != nil {
		return nil, err
	}
	snapshot.ByteOrderMark = true
	reply := lateAttachment{c, func() {
		c.Header(releasedHeader, strconv.Itoa(snapshot.Status.FirstOffset))
		attach(c, snapshot.FileName(format), contentType)
	}}
	if err := write(reply, snapshot.Job); err != nil {
		return nil, err
	}
	_, err = reply.Write(nil) // an empty file is a download too
	return nil, err
}

// writerOf chooses how a download is written. lines says what each line of JSON is.
func writerOf(format export.Format, lines, each string) (func(io.Writer, export.Job) error, error) {
	if format != export.JSONL && lines != "" {
		return nil, tool.Invalid("lines", "needs the format jsonl")
	}
	if format != export.JSONL || lines == "records" {
		return func(w io.Writer, job export.Job) error {
			_, err := export.Write(w, format, job)
			return err
		}, nil
	}
	write, known := map[string]func(io.Writer, export.Job) error{"stored": writeStored, "unpacked": writeUnpacked}[cmp.Or(lines, "stored")]
	switch {
	case !known:
		return nil, tool.Invalid("lines", "must be stored, unpacked or records")
	case each != "":
		return nil, tool.Invalid("each", "needs a table, or lines=records")
	}
	return write, nil
}

func writeStored(w io.Writer, job export.Job) error {
	return job.Rows(func(row []byte) error {
		_, err := fmt.Fprintf(w, "%s\n", row)
		return err
	})
}

func writeUnpacked(w io.Writer, job export.Job) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return job.Rows(func(stored []byte) error {
		var row swarmtab.Row
		if err := json.Unmarshal(stored, &row); err != nil {
			return err
		}
		return encoder.Encode(export.Unpack(row))
	})
}

// lateAttachment begins its reply at the first write, so that an error before that can still be the answer.
type lateAttachment struct {
	c     *gin.Context
	begin func()
}

func (a lateAttachment) Write(content []byte) (int, error) {
	if !a.c.Writer.Written() {
		a.begin()
	}
	return a.c.Writer.Write(content)
}
