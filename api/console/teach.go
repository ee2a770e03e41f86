package console

import (
	"context"
	"maps"
	"slices"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/point"
)

// lessonBody is what the owner has corrected of a job.
type lessonBody struct {
	// Corrections are by row index.
	Corrections map[int]point.Correction `json:"corrections"`
	// Forget has the addresses of the job's examples that are to be left out.
	Forget []string `json:"forget"`
}

func (o *Console) teachable(c *gin.Context) (*crawl.Rereader, error) {
	pages, err := o.Queue.Rereader(c.Request.Context(), queue.Owner(), c.Param("job"))
	if err == nil && pages.Options().Schema == nil {
		return nil, errcode.New(errcode.InvalidArguments, "Only a job with a schema can be taught.")
	}
	return pages, err
}

// examplesOf gives the job's examples with the corrections. The list is never nil, which would leave them as they were.
func (o *Console) examplesOf(ctx context.Context, job string, pages *crawl.Rereader, body lessonBody) (examples []crawl.Example, lesson point.Lesson, err error) {
	if len(body.Corrections) > schema.MaxExamples {
		return nil, lesson, tool.Invalid("corrections", "may be of at most %d pages", schema.MaxExamples)
	}
	if lesson, err = point.NewLesson(pages.Shape(), slices.Collect(maps.Values(body.Corrections))); err != nil {
		return nil, lesson, err
	}
	examples = slices.DeleteFunc(append([]crawl.Example{}, pages.Options().Examples...), func(e crawl.Example) bool { return slices.Contains(body.Forget, e.URL) })
	for i, earlier := range examples {
		examples[i].Data, examples[i].Pinned = lesson.Undoubted(earlier.Data, earlier.Pointed), true
	}
	for _, index := range slices.Sorted(maps.Keys(body.Corrections)) {
		row, err := o.rowAt(ctx, job, index)
		if err != nil {
			return nil, lesson, err
		}
		if row.envelope == nil {
			return nil, lesson, errcode.Errorf(errcode.InvalidArguments, "Row %d has no values to correct.", index+1)
		}
		i := slices.IndexFunc(examples, func(e crawl.Example) bool { return e.URL == row.URL })
		if i < 0 {
			i, examples = len(examples), append(examples, crawl.Example{URL: row.URL})
		} else if pages.Outdated(ctx, row.URL) {
			examples[i].Data = lesson.Renewed(examples[i].Data, row.envelope.Data)
		}
		examples[i].Peers, examples[i].Pinned = pages.Peers(ctx, row.URL), false
		examples[i].Pointed = lesson.Pointed(body.Corrections[index], examples[i].Pointed)
		examples[i].Data = lesson.Example(body.Corrections[index], examples[i].Data, row.envelope.Data)
	}
	if len(examples) > schema.MaxExamples {
		return nil, lesson, errcode.Errorf(errcode.InvalidArguments, "A job learns from at most %d pages, and these are %d. Leave one out.", schema.MaxExamples, len(examples))
	}
	return examples, lesson, nil
}

func (o *Console) reextract(c *gin.Context, body lessonBody) (any, error) {
	ctx, job := c.Request.Context(), c.Param("job")
	spec, err := o.Queue.Jobs.Reextraction(ctx, queue.Owner(), job)
	if err != nil {
		return nil, err
	}
	pages, err := o.teachable(c)
	if err != nil {
		return nil, err
	}
	examples, _, err := o.examplesOf(ctx, job, pages, body)
	if err != nil {
		return nil, err
	}
	spec.Amend(crawl.PageOptions{Examples: examples}, nil)
	return o.submitAfter(ctx, job, spec)
}
