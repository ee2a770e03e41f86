package console

import (
	"fmt"
	"io"
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/export"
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
	snapshot, err := o.Queue.Jobs.Snapshot(c.Request.Context(), queue.Owner(), c.Param("job"), nil)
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
	if err := writeRows(reply, format, snapshot); err != nil {
		return nil, err
	}
	_, err = reply.Write(nil) // an empty file is a download too
	return nil, err
}

// writeRows gives JSON lines as the job has them, with their sources, and not as flat records.
func writeRows(w io.Writer, format export.Format, snapshot queue.Snapshot) error {
	if format == export.JSONL {
		return snapshot.Rows(func(row []byte) error {
			_, err := fmt.Fprintf(w, "%s\n", row)
			return err
		})
	}
	_, err := export.Write(w, format, snapshot.Job)
	return err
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
