package console

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/point"
)

func (o *Console) mountRow(owner gin.IRouter) {
	owner.GET("/jobs/:job/rows/:index", answer(o.showRow))
	owner.POST("/jobs/:job/rows/:index/value", answer(withBody(o.readPointed)))
	owner.POST("/jobs/:job/rows/:index/trial", answer(withBody(o.tryLesson)))
	owner.POST("/jobs/:job/reextract", answer(withBody(o.reextract)))
}

// A keptRow is a row with its envelope, which is nil if it has no values.
type keptRow struct {
	crawl.Row
	envelope *schema.Envelope
}

func (o *Console) rowAt(ctx context.Context, job string, index int) (row keptRow, err error) {
	page, err := o.Queue.Jobs.Rows(ctx, queue.Owner(), job, index, 1, 0)
	switch {
	case err != nil:
		return row, err
	case index < page.FirstOffset:
		return row, errcode.Errorf(errcode.InvalidArguments, "Row %d was released by its agent.", index+1)
	case len(page.Rows) == 0:
		return row, errcode.Errorf(errcode.InvalidArguments, "The job has no row %d, only %d rows.", index+1, page.RowCount)
	}
	if err = json.Unmarshal(page.Rows[0], &row.Row); err == nil && row.Format == schema.FormatJSON && row.Text != "" {
		err = json.Unmarshal([]byte(row.Text), &row.envelope)
	}
	return row, err
}

func (o *Console) askedRow(c *gin.Context) (keptRow, error) {
	index, err := strconv.Atoi(c.Param("index"))
	if err != nil || index < 0 {
		return keptRow{}, tool.Invalid("index", "must be a whole number from 0")
	}
	return o.rowAt(c.Request.Context(), c.Param("job"), index)
}

// A marking says where a page has its values.
type marking struct {
	Marks []point.Mark  `json:"marks"`
	Data  []point.Datum `json:"data"`
	// DataLeft counts the values that Data lacks.
	DataLeft int `json:"data_left,omitempty"`
}

func markPage(doc *dom.Document, reader *schema.Reader, envelope *schema.Envelope) (body *point.Node, m marking, err error) {
	if doc, err = reader.Scoped(doc); err != nil {
		return nil, m, err
	}
	sheet, err := point.NewSheet(doc)
	if err != nil {
		return nil, m, err
	}
	m.Marks = sheet.Marks(reader, envelope)
	m.Data, m.DataLeft = sheet.Data(m.Marks)
	return sheet.Body, m, nil
}

type shownRow struct {
	Row crawl.Row `json:"row"`
	// Page is nil for a row with no values, and if Note says why it cannot be shown.
	Page *shownPage `json:"page,omitempty"`
	Note string     `json:"note,omitempty"`
}

type shownPage struct {
	Body *point.Node `json:"body"`
	marking
	Slots []point.Slot `json:"slots"`
	// Teachable is false for CSS fields. Examples are the addresses of those that the job has.
	Teachable bool     `json:"teachable"`
	Examples  []string `json:"examples"`
}

func (o *Console) showRow(c *gin.Context) (any, error) {
	row, err := o.askedRow(c)
	if err != nil || row.envelope == nil {
		return shownRow{Row: row.Row}, err
	}
	page, err := o.pageOf(c.Request.Context(), c.Param("job"), row)
	switch {
	case errors.Is(err, crawl.ErrNotKept):
		return shownRow{Row: row.Row, Note: "This page is not kept, so it cannot be shown or corrected. A refresh keeps the pages anew."}, nil
	case err != nil:
		return shownRow{Row: row.Row, Note: "The kept page cannot be shown: " + errcode.Describe(err).Message}, nil
	}
	return shownRow{Row: row.Row, Page: page}, nil
}

func (o *Console) pageOf(ctx context.Context, job string, row keptRow) (*shownPage, error) {
	pages, err := o.Queue.Rereader(ctx, queue.Owner(), job)
	if err != nil {
		return nil, err
	}
	page := &shownPage{Teachable: pages.Options().Schema != nil, Examples: []string{}}
	for _, example := range pages.Options().Examples {
		page.Examples = append(page.Examples, example.URL)
	}
	return page, pages.Open(ctx, row.URL, func(doc *dom.Document, reader *schema.Reader) error {
		again, err := reader.Read(doc, 0)
		if err == nil {
			page.Slots = point.Slots(reader.Shape(), row.envelope, again.Notes)
			page.Body, page.marking, err = markPage(doc, reader, row.envelope)
		}
		return err
	})
}

func (o *Console) readPointed(c *gin.Context, pointed point.Choice) (any, error) {
	row, err := o.askedRow(c)
	if err != nil {
		return nil, err
	}
	pages, err := o.teachable(c)
	if err != nil {
		return nil, err
	}
	var v any
	err = pages.Open(c.Request.Context(), row.URL, func(doc *dom.Document, reader *schema.Reader) (err error) {
		v, err = point.Read(reader.Shape(), doc, pointed)
		return err
	})
	return gin.H{"value": v}, err
}
